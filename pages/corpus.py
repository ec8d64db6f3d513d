"""What did you read from my files?"""

import streamlit as st

from cedl_core.dashboard.corpus.start import show_start_bar, show_welcome
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import heading

session = current_session()
study = session.opened
heading(
    "Corpus",
    "What was read from your files?" if study else "Bring documents, get labelled clusters.",
)
reading = st.container()
if study:
    show_start_bar()
else:
    show_welcome()

# ruff: noqa: E402
# These bring in pandas and the methods, which the first paint above should not wait for.
from cedl_core.dashboard.corpus import preview, studies
from cedl_core.dashboard.corpus.loading import READING, finish_loading
from cedl_core.dashboard.widgets.progress import forget_job

with reading:
    if failed := finish_loading(session):
        with st.container(horizontal=True):
            if failed.files:
                with st.expander("Say how to read it", icon=":material/tune:"):
                    preview.layout_form(
                        "retry", failed.files, failed.options, None, failed.corrects
                    )
            st.button("Dismiss", on_click=forget_job, args=(READING,))
if study:
    studies.show_open_study(session, study)
    preview.show_counts(session, study.corpus.counted)
    preview.show_notes(study.corpus)
    preview.choose_columns(session, study)
    preview.choose_rows(session)
    preview.show_rows(study.corpus.counted)
    preview.choose_layout(session)
studies.show_studies(session)
