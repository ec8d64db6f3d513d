"""Undo and Redo, for any page that changes the study."""

from collections.abc import Callable

import streamlit as st

from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.study import Study
from cedl_core.study.history import Action


def undo_buttons(study: Study) -> None:
    for name, step, action, said in (
        ("Undo", study.undo, study.next_undo, "Undone"),
        ("Redo", study.redo, study.next_redo, "Done again"),
    ):
        st.button(
            name,
            name.lower(),
            help=md(action.description) if action else None,
            on_click=_take,
            args=(step, said),
            icon=f":material/{name.lower()}:",
            disabled=not action,
        )


def _take(step: Callable[[], Action | None], said: str) -> None:
    if action := step():
        st.toast(md(f"{said}: {action.description}"), icon=":material/check:")
