"""What does my codebook make of these, and how sure is it?"""

import streamlit as st

from cedl_core.dashboard.codes.asking import show_check, show_review
from cedl_core.dashboard.codes.codebook import show_codes, show_others, show_summary
from cedl_core.dashboard.codes.start import is_working, offer_coded_run, show_start
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import begin_page
from cedl_core.study import assess

study = begin_page("Codes", "What does my codebook make of these, and how sure is it?")
with st.container():
    if is_working():
        st.stop()
if assessment := assess(study):
    show_summary(study, assessment)
    codes, review, check, others = view_state.tabs(
        "tab", ["Codebook", "Review", "Accuracy", "Other"]
    )
    if codes.open:
        with codes:
            show_codes(study, assessment)
    elif review.open:
        with review:
            show_review(study)
    elif check.open:
        with check:
            show_check(study, assessment)
    else:
        with others:
            show_others(study)
else:
    offer_coded_run(study)
    show_start(study)
