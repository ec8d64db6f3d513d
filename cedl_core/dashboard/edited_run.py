"""A change of setting makes a new run beside an edited one. This says so, and leads back."""

from typing import TYPE_CHECKING

import streamlit as st

from cedl_core.dashboard.safe_text import md
from cedl_core.dashboard.state import current_desk

if TYPE_CHECKING:
    from cedl_core.study import Study

_LAST, _DISMISSED = "last-edited-run", "dismissed-edited-run"


def offer_edited_run(study: "Study") -> None:
    memo = current_desk().memo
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
