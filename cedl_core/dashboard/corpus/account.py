"""What was clustered and what was left out, for the page where the user lands."""

import streamlit as st

from cedl_core.corpus.account import text_account
from cedl_core.dashboard.page import CORPUS_PAGE
from cedl_core.dashboard.safe_text import md
from cedl_core.study import DUPLICATE, Study

_NOTES_SHOWN = 3


def show_account(study: Study) -> None:
    """Files that were left out are the first of the notes, so they are the first shown."""
    corpus = study.corpus
    lines = [f":material/info: {md(note)}" for note in corpus.notes[:_NOTES_SHOWN]]
    if sentences := text_account(corpus, len(study.clustering.rows_marked(DUPLICATE))):
        lines.insert(0, f":material/table_view: {md(' '.join(sentences))}")
    if not lines:
        return
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("  \n".join(lines), width="stretch")
        if more := corpus.notes[_NOTES_SHOWN:]:
            st.popover(f"More notes: {len(more):,}", type="tertiary").text("\n".join(more))
        if corpus.notes or corpus.unused_questions:
            st.page_link(CORPUS_PAGE, label="Change", icon=":material/tune:")
