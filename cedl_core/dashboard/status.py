"""The strip above every page that tells how the run is going."""

import streamlit as st

from cedl_core.dashboard.background import show_progress
from cedl_core.dashboard.desk import Desk
from cedl_core.dashboard.edited_run import offer_edited_run
from cedl_core.dashboard.safe_text import md
from cedl_core.errors import CedlError, EncoderUnavailableError


def show_status(desk: Desk) -> None:
    if desk.job:
        show_progress("run", desk.job, desk.cancel)
    elif desk.error:
        _show_failure(desk, desk.error)
    elif desk.stopped:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown("The run was cancelled.", width="stretch")
            st.button("Cluster now", on_click=desk.change, type="primary")
    elif desk.study:
        from cedl_core.dashboard.corpus.passage_offer import offer_passages

        offer_passages(desk.study)
        offer_edited_run(desk.study)


def _show_failure(desk: Desk, error: CedlError) -> None:
    kept = " **The last result is still shown.**" if desk.study else ""
    st.error(md(error) + kept, icon=":material/error:")
    with st.container(horizontal=True):
        if isinstance(error, EncoderUnavailableError):
            words_only = {"words_only": True}
            st.button("Use words only", on_click=desk.change, kwargs=words_only, type="primary")
        st.button("Try again", on_click=desk.change)
        if desk.study:
            st.button("Back to the last settings", on_click=desk.cancel)
