"""Which method or setting is better here?"""

import streamlit as st

from cedl_core.dashboard import compare
from cedl_core.dashboard.widgets.page import begin_page, empty_state

study = begin_page("Compare", "Which method or setting is better here?")
with st.container():
    compare.show_controls(study)
with st.container():
    compare.show_measures(study)
if len(study.runs) == 1:
    empty_state(
        "One run so far",
        "Add the other methods, or name this run and change a setting in the sidebar.",
    )
    st.stop()

st.subheader("Settings that differ", anchor=False)
compare.show_differences(study)

st.subheader("Labels", anchor=False)
compare.show_labels(study)

st.subheader("Where the documents moved", anchor=False)
compare.show_moves(study)
