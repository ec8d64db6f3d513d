"""Where a codebook comes from: a file, typed names, the clusters, or a column of codes."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cedl_core.coding.codebook import Code, typed_codebook
from cedl_core.coding.coder import answer_corpus
from cedl_core.coding.files import codebook_from_bytes, codebook_table
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import Files, file_drop, md, show_error
from cedl_core.dashboard.widgets.progress import MOMENT, find_job, follow, forget_job, start_job
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress
from cedl_core.study import Study, code, codebook_of, is_statements
from cedl_core.study.edits.recode import Recode

_JOB, _FILE = "coding", "codebook-file"
_SOURCES = ("A file", "Typed names", "The clusters", "Only a column")
_TYPING = (
    "Late flight: delayed, or a missed connection\nLost luggage\nOn board > Food\nOn board > Seats"
)


def start_work(work: Callable[[Progress], object]) -> None:
    start_job(_JOB, work).wait(MOMENT)


def is_working() -> bool:
    """Shows the progress of long work on the codes, or why it failed."""
    if job := find_job(_JOB):
        is_running = job.running
        follow(_JOB, job)
        if is_running:
            return True
        forget_job(_JOB)
    return False


def offer_coded_run(study: Study) -> None:
    """A changed setting makes a run of clusters, and leaves the coded one behind."""
    if coded := [run for run in study.runs if any(isinstance(e, Recode) for e in run.edits[:1])]:
        back = partial(study.make_current, coded[-1])
        st.button(
            f"Back to {md(coded[-1].title)}", "back-to-codes", on_click=back, icon=":material/undo:"
        )


def show_start(study: Study) -> None:
    source = view_state.choice(st.segmented_control, "source", "Take the codes from", _SOURCES)
    try:
        ask = dict(zip(_SOURCES, (_from_file, _typed, _from_clusters, _from_column), strict=True))
        codebook = ask[source or _SOURCES[0]](study)
    except CedlError as error:
        show_error(error)
        codebook = ()
    corpus = answer_corpus(study.corpus)
    columns = [name for name in corpus.table if name not in corpus.text_columns]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        coded = view_state.choice(
            st.selectbox, "coded", "Rows coded beforehand", columns, optional=True,
            placeholder="No column", width=300,
            help="A column of codes that a person gave, with ; between several. They are kept and "
            "learnt from, and its blank rows are coded.",
        )  # fmt: skip
        work = partial(code, study, codebook, coded, None, None, current_session().cache)
        st.button(
            f"Code {len(corpus):,} rows", "code-rows", type="primary", icon=":material/sell:",
            disabled=not (codebook or coded), on_click=_start, args=(work,),
        )  # fmt: skip
    if is_statements(study.corpus):
        st.caption("The answers are cut into statements, so each can get several codes.")
    else:
        st.caption(
            "Each row gets one code. For several, first cut the answers into statements, on the "
            "Corpus page."
        )


def _start(work: Callable[[Progress], object]) -> None:
    view_state.forget("tab")
    start_work(work)


def _from_file(_: Study) -> tuple[Code, ...]:
    kept = current_session().page_data

    def take(files: Files) -> None:
        kept[_FILE] = files[0]

    file_drop("Upload a codebook", "codebook", take, max_upload_size=200)
    if _FILE not in kept:
        st.caption(
            "A table with the column **name**, and if you like **description**, **examples** and "
            "**parent**; a workbook from CEDL; or a REFI-QDA codebook or project (.qdc, .qdpx)."
        )
        return ()
    codebook = codebook_from_bytes(*kept[_FILE])
    st.caption(f"Codes in {md(kept[_FILE][0])}: {len(codebook):,}")
    table = codebook_table(codebook)
    st.dataframe(
        table.loc[:, (table != "").any()],
        hide_index=True,
        height="content" if len(table) < 11 else 300,
    )
    return codebook


def _typed(_: Study) -> tuple[Code, ...]:
    typed = view_state.text(
        st.text_area, "typed", "One code a line", private=True, placeholder=_TYPING, height=220,
        help="Write a name, or “name: description”. For two levels, “heading > name”.",
    )  # fmt: skip
    return typed_codebook(typed)


def _from_clusters(study: Study) -> tuple[Code, ...]:
    labels = study.clustering.labels
    chosen = view_state.choices(
        st.multiselect, "kept", "Clusters to keep as codes", labels, list(labels)
    )
    st.caption(
        "Each brings its name, its definition and some of its texts. Rename and merge them in "
        "Explore first, if you wish."
    )
    return codebook_of(study, chosen)


def _from_column(_: Study) -> tuple[Code, ...]:
    st.caption("The codes are those that occur in the column that you choose below.")
    return ()
