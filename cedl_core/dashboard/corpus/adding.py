"""Adding a file to the open study. Where anything is in doubt, the user is asked first."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.corpus import Corpus
from cedl_core.dashboard.corpus.origin import Files, read_like
from cedl_core.dashboard.runtime.background import MOMENT, find_job, follow, start_job
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.errors import TextColumnError
from cedl_core.runtime.progress import Progress, Step
from cedl_core.study import Study, add_documents
from cedl_core.study.additions.growth import addition_report
from cedl_core.study.additions.incoming import known_note, known_rows, with_text_like

ADDING = "adding"


@dataclass(frozen=True)
class _WhichColumn:
    more: Corpus
    problem: str


@dataclass(frozen=True)
class _WhichRows:
    more: Corpus
    known: Indices


@dataclass(frozen=True)
class _Added:
    report: str
    corpus: Corpus


def add_files(study: Study, files: Files) -> None:
    def work(progress: Progress) -> _WhichColumn | _WhichRows | _Added:
        progress(Step("Reading your documents"))
        return _checked(study, read_like(study.corpus, files), progress)

    start_job(ADDING, work).wait(MOMENT)


def show_addition(study: Study) -> None:
    match (job := find_job(ADDING)) and follow(ADDING, job):
        case _WhichColumn(more, problem):
            _ask_column(study, more, problem)
        case _WhichRows(more, known):
            _ask_rows(study, more, known)
        case _Added(report, corpus) if corpus is study.corpus:
            st.success(report, icon=":material/check:")


def _checked(study: Study, more: Corpus, progress: Progress) -> _WhichColumn | _WhichRows | _Added:
    try:
        more = with_text_like(study.corpus, more)
    except TextColumnError as error:
        return _WhichColumn(more, str(error))
    known = known_rows(study.corpus, more)
    return _WhichRows(more, known) if len(known) else _added(study, more, progress)


def _added(study: Study, more: Corpus, progress: Progress) -> _Added:
    rows = add_documents(study, more, progress)
    return _Added(addition_report(study, rows), study.corpus)


def _ask_column(study: Study, more: Corpus, problem: str) -> None:
    def go_on() -> None:
        start_job(ADDING, lambda p: _checked(study, more.with_columns(text=str(column)), p)).wait(
            MOMENT
        )

    with st.container(border=True):
        st.markdown(f"**Nothing has been added yet.** {md(problem)}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            column = st.selectbox(
                "Column to add", list(more.table), None, placeholder="Choose a column",
                key="added-column",
            )  # fmt: skip
            st.button("Add it", "add-column", on_click=go_on, type="primary", disabled=not column)
            st.button("Cancel", "add-nothing", on_click=_cancel)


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
        st.button("Cancel", "add-nothing", on_click=_cancel)


def _cancel() -> None:
    current_session().jobs.pop(ADDING, None)
