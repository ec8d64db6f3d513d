"""Word lists and seeds are typed by hand, so whatever drops some can be taken back.

A cancelled run does, and so does a turn to another run.
"""

import streamlit as st

from cedl_core.dashboard.desk import Desk
from cedl_core.settings import DECLARATIONS

TYPED = {name: each.title for name, each in DECLARATIONS.items() if each.kind is tuple} | {
    "seeds": "Seeds"
}
_MEMO = "typed-entries"


def offer_typed_entries(desk: Desk) -> None:
    known = desk.memo.setdefault(_MEMO, {})
    for name, title in TYPED.items():
        entries = getattr(desk.settings, name)
        known[name] = tuple(dict.fromkeys([*known.get(name, ()), *entries]))
        if lost := len(known[name]) - len(set(entries)):
            st.button(
                f"Restore {title.lower()} ({lost:,})",
                icon=":material/history:",
                help="Add again what you typed and this run does not have.",
                on_click=desk.change,
                kwargs={name: known[name]},
            )


def accept_entries(desk: Desk, name: str) -> None:
    """What the user has deleted from the box itself is not offered again."""
    desk.memo.get(_MEMO, {}).pop(name, None)
