"""How every page begins."""

from typing import TYPE_CHECKING

import streamlit as st

from cedl_core.app_folder import APP_FOLDER
from cedl_core.dashboard.runtime.state import current_session

if TYPE_CHECKING:
    from cedl_core.study import Study

CORPUS_PAGE = APP_FOLDER / "pages" / "corpus.py"
EXPLORE_PAGE = APP_FOLDER / "pages" / "explore.py"


def heading(title: str, answers: str = "") -> None:
    """The title, and beside it the question that the page answers. Both are Markdown."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        st.title(title, anchor=False, width="content")
        if answers:
            st.caption(answers)


def begin_page(title: str, answers: str = "") -> "Study":
    """Draw the heading and give the study. Without one, say what to do and end the page."""
    heading(title, answers)
    session = current_session()
    if session.corpus is None:
        empty_state("No documents yet", "Upload a file, paste some lines or pick a sample.")
        st.page_link(CORPUS_PAGE, label="Choose a corpus", icon=":material/upload_file:")
    elif session.job and not session.study:
        rows = f"{len(session.corpus):,} {session.corpus.noun}s"
        st.caption(f"Clustering {rows}. The result will appear here.")
        st.skeleton(height=320)
    return session.study or st.stop()


def empty_state(title: str, advice: str) -> None:
    """For a page or panel with nothing to show. Both are Markdown."""
    st.info(f"**{title}.** {advice}", icon=":material/info:")
