"""The strip above every page: how the run is going, and what it has left behind."""

from typing import TYPE_CHECKING

import streamlit as st

from cedl_core.dashboard.runtime.background import show_progress
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.errors import CedlError, EncoderUnavailableError

if TYPE_CHECKING:
    from cedl_core.study import Study

_LAST, _DISMISSED = "last-edited-run", "dismissed-edited-run"


def offer_edited_run(study: "Study") -> None:
    memo = current_session().memo
    edited = {each.id: each for each in study.runs if each.edits and not each.is_draft}
    if study.current.id in edited:
        memo |= {_LAST: study.current.id, _DISMISSED: False}
    if not edited or not study.current.is_draft or memo.get(_DISMISSED):
        return
    left = edited.get(memo.get(_LAST, ""), [*edited.values()][-1])
    title = md(left.title)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="left-run"):
        st.markdown(f"**This run is unedited.** Your edits are kept in {title}.", width="stretch")
        st.button(
            f"Back to {title}", "back-to-edits", on_click=study.make_current, args=(left,),
            icon=":material/undo:", size="small",
        )  # fmt: skip
        st.button(
            "Dismiss", "dismiss-edits", on_click=memo.update, args=({_DISMISSED: True},),
            type="tertiary", size="small",
        )  # fmt: skip


def show_status(session: Session) -> None:
    if session.job:
        show_progress("run", session.job, session.cancel)
    elif session.error:
        _show_failure(session, session.error)
    elif session.stopped:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown("The run was cancelled.", width="stretch")
            st.button("Cluster now", on_click=session.change, type="primary")
    elif session.study:
        from cedl_core.dashboard.corpus.passage_offer import offer_passages

        offer_passages(session.study)
        offer_edited_run(session.study)


def _show_failure(session: Session, error: CedlError) -> None:
    kept = " **The last result is still shown.**" if session.study else ""
    st.error(md(error) + kept, icon=":material/error:")
    with st.container(horizontal=True):
        if isinstance(error, EncoderUnavailableError):
            words_only = {"words_only": True}
            st.button("Use words only", on_click=session.change, kwargs=words_only, type="primary")
        st.button("Try again", on_click=session.change)
        if session.study:
            st.button("Back to the last settings", on_click=session.cancel)
