"""The ways to start a study: files, pasted lines and samples.

This is the first screen, so it does not import the readers or pandas until they are needed.
"""

import streamlit as st

from cedl_core.dashboard.runtime.connection import open_sample
from cedl_core.dashboard.runtime.security import serves_others
from cedl_core.dashboard.runtime.server import offered_samples
from cedl_core.dashboard.widgets.page import EXPLORE_PAGE, Files, file_drop, md
from cedl_core.samples import Sample

_FORMATS = (
    "Tables (CSV, Excel, SPSS, Stata, JSON), references (RIS, BibTeX, PubMed, Web of Science, "
    "Scopus), news (Nexis, Factiva), mail, chats and transcripts, documents (PDF, Word, HTML, "
    "text), REFI-QDA projects, zips of any of these, or a saved study (.cedl)."
)
_UPLOAD = "Upload a corpus or a study"
_CARDS_A_ROW = 3


def show_welcome() -> None:
    """For a visitor with nothing open."""
    files, lines = st.columns([3, 2])
    with files, st.container(border=True, height="stretch"):
        st.subheader("Upload files", anchor=False)
        file_drop(_UPLOAD, "corpus-welcome", _load_files)
        where = "the server that runs this page" if serves_others() else "this machine"
        st.caption(f"{_FORMATS} Your documents stay on {where}.")
    with lines, st.container(border=True, height="stretch"):
        st.subheader("Or paste lines", anchor=False)
        _paste_box()
    st.subheader("Or try a sample", anchor=False)
    samples = list(offered_samples().values())
    for first in range(0, len(samples), _CARDS_A_ROW):
        row = samples[first : first + _CARDS_A_ROW]
        for column, sample in zip(st.columns(_CARDS_A_ROW), row, strict=False):
            with column, st.container(border=True, height="stretch"):
                _sample(sample)


def show_start_bar() -> None:
    """The same in one line, above a corpus that is open."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Start another study")
        file_drop(_UPLOAD, "corpus-another", _load_files)
        with st.popover("Paste lines", icon=":material/content_paste:"), st.container(width=420):
            _paste_box()
        with st.popover("Samples", icon=":material/library_books:"), st.container(width=420):
            for sample in offered_samples().values():
                _sample(sample)


def _load_files(files: Files) -> None:
    from cedl_core.dashboard.corpus.loading import load_files

    load_files(files, {})


def _load_pasted() -> None:
    from cedl_core.dashboard.corpus.loading import load_lines

    load_lines(st.session_state["pasted"])


def _paste_box() -> None:
    with st.form("paste", border=False):
        st.text_area(
            "Documents",
            placeholder="One document a line",
            key="pasted",
            label_visibility="collapsed",
        )
        st.form_submit_button("Cluster these lines", on_click=_load_pasted)


def _sample(sample: Sample) -> None:
    with st.container(gap="xsmall"):
        picked = st.button(
            md(sample.title), key=f"sample-{sample.key}", icon=":material/play_arrow:"
        )
        unsaid = sample.model_written and "model-written" not in sample.description.lower()
        mark = "Model-written. " if unsaid else ""
        st.caption(mark + md(sample.description))
    if picked:
        with st.spinner("Reading the sample…"):
            open_sample(sample)
        st.switch_page(EXPLORE_PAGE)
