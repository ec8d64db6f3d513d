"""The open study, adding a file to it, and the list of saved studies."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.corpus import Corpus, read_uploads
from cedl_core.corpus.model import quoted
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.address import write_address
from cedl_core.dashboard.runtime.connection import (
    current_session,
    delete_study,
    is_owner,
    reopen_study,
    study_store,
)
from cedl_core.dashboard.runtime.security import serves_others
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.widgets.page import EXPLORE_PAGE, Files, file_drop, md, undo_buttons
from cedl_core.dashboard.widgets.progress import MOMENT, find_job, follow, forget_job, start_job
from cedl_core.dashboard.widgets.tables import file_name, offer_file
from cedl_core.runtime.errors import CedlError, TextColumnError
from cedl_core.runtime.progress import Progress, Step
from cedl_core.study import SUFFIX, Study, StudyInfo, add_documents, study_bytes
from cedl_core.study.additions.growth import addition_report, known_note, known_rows, with_text_like

_A_PAGE = 8
ADDING = "adding"
_Outcome = Callable[[], None]
"""Draws what came of adding a file: a question for the user, or a report."""


def show_open_study(session: Session, study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(md(study.name), anchor=False)
        with st.popover("Rename", icon=":material/edit:"):
            bound = view_state.bound("study-name", study.name, study.rename)
            st.text_input("Name of the study", study.name, **bound)
        # A new key closes it after an upload, so that it does not cover the answer.
        key, icon = f"add-{id(session.jobs.get(ADDING))}", ":material/playlist_add:"
        with st.popover("Add a file", icon=icon, disabled=not session.study, key=key):
            st.caption("New rows join the present clusters. Names, edits and old rows hold.")
            file_drop("Add files to the study", "more", partial(add_files, study), width=420)
        undo_buttons(study)
        name = file_name(study.name, "study", SUFFIX)
        offer_file("Download study", partial(study_bytes, study), name, icon=":material/download:")
        if st.button("See the clusters", type="primary", icon=":material/arrow_forward:"):
            st.switch_page(EXPLORE_PAGE)
    with st.container():
        if (job := find_job(ADDING)) and (show_outcome := follow(ADDING, job)):
            show_outcome()


def show_studies(session: Session) -> None:
    if not (is_owner() or serves_others()):
        st.info(
            "This browser is a visitor, with studies of its own. If you started CEDL, open the "
            "link that it printed in the terminal to see yours.",
            icon=":material/key:",
        )
    store = study_store()
    listed = store.list()
    if not listed:
        return
    st.subheader("Your studies", anchor=False)
    where = f"in {md(store.folder)}" if is_owner() else "for this browser alone"
    st.caption(f"Each is saved as you work, {where}. Upload a downloaded one like any other file.")
    rows, pages = st.container(gap="xsmall"), -(-len(listed) // _A_PAGE)
    page = st.pagination(pages, key="studies-page") if pages > 1 else 1
    for info in listed[(page - 1) * _A_PAGE : page * _A_PAGE]:
        with rows.container(
            border=True, horizontal=True, vertical_alignment="center", gap="xsmall"
        ):
            _describe(info, info.id == session.id)
            if st.button("Open", key=f"open-{info.id}", disabled=bool(info.problem)):
                reopen_study(info.id)
                st.switch_page(EXPLORE_PAGE)
            offer_file(
                "Download",
                lambda id=info.id: study_bytes(store.open(id)),  # type: ignore[misc]
                file_name(info.name, "study", SUFFIX),
                key=f"download-{info.id}",
                disabled=bool(info.problem),
            )
            with st.popover("Delete", key=f"ask-{info.id}"):
                st.markdown("Its documents, runs and edits will be gone.")
                key = f"delete-{info.id}"
                st.button("Delete for good", key, on_click=_delete, args=(info.id,), type="primary")


def _describe(info: StudyInfo, is_open: bool) -> None:
    counts = {"row": info.rows, "run": info.runs, "edit": info.edits}
    facts = [md(quoted(info.text_columns, 3))]
    facts += [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items()]
    facts += [f"{info.size / 1e6:,.1f} MB", f"saved {info.saved:%d %b %Y, %H:%M}"]
    with st.container(gap=None):
        st.markdown(f"**{md(info.name)}**" + " :blue-badge[open]" * is_open)
        st.caption(f":red[{md(info.problem)}]" if info.problem else " · ".join(facts))


def _delete(id: str) -> None:
    if id == current_session().id:
        write_address({})
    delete_study(id)


def add_files(study: Study, files: Files) -> None:
    def work(progress: Progress) -> _Outcome:
        progress(Step("Reading your documents"))
        return _checked(study, _read_like(study.corpus, files), progress)

    start_job(ADDING, work).wait(MOMENT)


def _read_like(corpus: Corpus, files: Files) -> Corpus:
    """More rows for a corpus: split as it was, and from its text columns if they have them."""
    read = partial(read_uploads, files, split_at=corpus.layout.split_at)
    try:
        return read(text=corpus.text_columns)
    except CedlError:
        return read()


def _checked(study: Study, more: Corpus, progress: Progress) -> _Outcome:
    try:
        more = with_text_like(study.corpus, more)
    except TextColumnError as error:
        return partial(_ask_column, study, more, str(error))
    known = known_rows(study.corpus, more)
    return partial(_ask_rows, study, more, known) if len(known) else _added(study, more, progress)


def _added(study: Study, more: Corpus, progress: Progress) -> _Outcome:
    report, grown = addition_report(study, add_documents(study, more, progress)), study.corpus

    def show_report() -> None:
        if study.corpus is grown:  # Not after an undo.
            st.success(report, icon=":material/check:")

    return show_report


def _ask_column(study: Study, more: Corpus, problem: str) -> None:
    def work(progress: Progress) -> _Outcome:
        return _checked(study, more.with_columns(text=str(column)), progress)

    def go_on() -> None:
        start_job(ADDING, work).wait(MOMENT)

    with st.container(border=True):
        st.markdown(f"**Nothing has been added yet.** {md(problem)}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            column = st.selectbox(
                "Column to add", list(more.table), None, placeholder="Choose a column",
                key="added-column",
            )  # fmt: skip
            st.button("Add it", "add-column", on_click=go_on, type="primary", disabled=not column)
            st.button("Cancel", "add-nothing", on_click=forget_job, args=(ADDING,))


def _ask_rows(study: Study, more: Corpus, known: Indices) -> None:
    def add(rows: Indices) -> None:
        start_job(ADDING, partial(_added, study, more.select(rows))).wait(MOMENT)

    every = np.arange(len(more))
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**Nothing has been added yet.** {md(known_note(known, more))}", width="stretch"
        )
        if len(new := np.setdiff1d(every, known)):
            label = f"Add the other {len(new):,}"
            st.button(label, "add-new", on_click=add, args=(new,), type="primary")
        st.button(f"Add all {len(more):,}", "add-all", on_click=add, args=(every,))
        st.button("Cancel", "add-nothing", on_click=forget_job, args=(ADDING,))
