"""What did you read from my files?"""

import streamlit as st

from cedl_core.dashboard.corpus.intake import show_intake, show_welcome
from cedl_core.dashboard.corpus.loading import finish_loading, forget_failure
from cedl_core.dashboard.page import heading
from cedl_core.dashboard.state import current_desk

desk = current_desk()
study = desk.opened
heading(
    "Corpus",
    "What was read from your files?" if study else "Bring documents, get labelled clusters.",
)
reading = st.container()
if study:
    show_intake()
else:
    show_welcome()

# These bring in pandas and the methods, which the first paint above should not wait for.
from cedl_core.dashboard.corpus import choices, layout_form, preview, studies  # noqa: E402

with reading:
    if failed := finish_loading(desk):
        with st.container(horizontal=True):
            if failed.files:
                with st.expander("Say how to read it", icon=":material/tune:"):
                    layout_form.layout_form(
                        "retry", failed.files, failed.options, None, failed.corrects
                    )
            st.button("Dismiss", on_click=forget_failure)
if study:
    studies.show_open_study(desk, study)
    preview.show_counts(desk, study.corpus)
    preview.show_notes(study.corpus)
    choices.choose_columns(desk, study.corpus)
    choices.choose_rows(desk)
    preview.show_rows(study.corpus)
    choices.choose_layout(desk)
studies.show_studies(desk)
