"""For the pages that look inside CEDL, whatever method made the current run."""

import streamlit as st

from cedl_core.cedl.trace import CedlTrace
from cedl_core.dashboard.runtime.state import change_settings
from cedl_core.dashboard.widgets.page import empty_state
from cedl_core.study import Study


def cedl_trace(study: Study, missing: str) -> CedlTrace:
    """For another method, say what is `missing`, offer CEDL and end the page."""
    trace = study.clustering.trace
    if not isinstance(trace, CedlTrace):
        empty_state("This run was made by another method", missing)
        st.button("Cluster with CEDL", on_click=change_settings, kwargs={"method": "cedl"})
        st.stop()
    return trace
