"""The open study's name and growth, and the list of saved ones."""

import re
from functools import partial

import streamlit as st

from cedl_core.corpus.model import quoted
from cedl_core.dashboard.corpus.adding import ADDING, add_files, show_addition
from cedl_core.dashboard.runtime import saving, view_state
from cedl_core.dashboard.runtime.address import forget_address
from cedl_core.dashboard.runtime.hosting import serves_others
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.runtime.state import current_session, is_owner
from cedl_core.dashboard.widgets.page import EXPLORE_PAGE
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.dashboard.widgets.undo import undo_buttons
from cedl_core.dashboard.widgets.uploads import file_drop
from cedl_core.study import SUFFIX, Study, StudyInfo, study_bytes

_A_PAGE = 8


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
        st.download_button(
            "Download study",
            partial(study_bytes, study),
            _file_name(study.name),
            icon=":material/download:",
            on_click="ignore",
        )
        if st.button("See the clusters", type="primary", icon=":material/arrow_forward:"):
            st.switch_page(EXPLORE_PAGE)
    with st.container():
        show_addition(study)


def show_studies(session: Session) -> None:
    if not (is_owner() or serves_others()):
        st.info(
            "This browser is a visitor, with studies of its own. If you started CEDL, open the "
            "link that it printed in the terminal to see yours.",
            icon=":material/key:",
        )
    store = saving.store()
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
                saving.reopen(info.id)
                st.switch_page(EXPLORE_PAGE)
            st.download_button(
                "Download",
                lambda id=info.id: study_bytes(store.open(id)),  # type: ignore[misc]
                _file_name(info.name),
                key=f"download-{info.id}",
                disabled=bool(info.problem),
                on_click="ignore",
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


def _file_name(name: str) -> str:
    return (re.sub(r"[^\w -]+", "_", name)[:100].strip() or "study") + SUFFIX


def _delete(id: str) -> None:
    if id == current_session().id:
        forget_address()
    saving.delete(id)
