"""What did you read from my files?"""

import streamlit as st

from cedl_core.dashboard.corpus.intake import show_intake, show_welcome
from cedl_core.dashboard.corpus.loading import finish_loading, forget_failure
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.dashboard.widgets.page import heading

session = current_session()
study = session.opened
heading(
    "Corpus",
    "What was read from your files?" if study else "Bring documents, get labelled clusters.",
)
reading = st.container()
if study:
    show_intake()
else:
    show_welcome()

# ruff: noqa: E402
# These bring in pandas and the methods, which the first paint above should not wait for.
from cedl_core.dashboard.corpus import choices, layout_form, preview, studies

with reading:
    if failed := finish_loading(session):
        with st.container(horizontal=True):
            if failed.files:
                with st.expander("Say how to read it", icon=":material/tune:"):
                    layout_form.layout_form(
                        "retry", failed.files, failed.options, None, failed.corrects
                    )
            st.button("Dismiss", on_click=forget_failure)
if study:
    studies.show_open_study(session, study)
    preview.show_counts(session, study.corpus)
    preview.show_notes(study.corpus)
    choices.choose_columns(session, study.corpus)
    choices.choose_rows(session)
    preview.show_rows(study.corpus)
    choices.choose_layout(session)
studies.show_studies(session)
