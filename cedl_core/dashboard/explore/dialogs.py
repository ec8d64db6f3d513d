"""What the dialogs of the Explore page share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from cedl_core.dashboard.explore.view import current_view
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.study import Study

_MOST_PARTS = 50
_MOST_SUGGESTIONS = 10


def dialog(title: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Turns a dialog's body into a callback that opens it."""

    def opener(body: Callable[..., None]) -> Callable[..., None]:
        framed = st.dialog(title, on_dismiss=lambda: current_view().ask(None))(body)
        return lambda *args: current_view().ask(partial(framed, *args))

    return opener


def cluster_options(study: Study, leaving_out: Iterable[int] = ()) -> dict[str, Any]:
    """The arguments of a selectbox or multiselect of clusters."""
    labels = study.clustering.labels
    names = {number: f"{number} {label}" for number, label in labels.items()}
    return {"options": sorted(set(labels) - set(leaving_out)), "format_func": names.get}


def confirmed_name(
    first: str, suggestions: Sequence[str], key: str, verb: str, label: str = "Name"
) -> str | None:
    """A text box, with suggestions that fill it. None until Enter or the button is pressed."""

    def adopt() -> None:
        st.session_state[key] = st.session_state[f"{key}-pick"] or st.session_state[key]

    st.session_state.setdefault(key, first)
    with (
        st.form(f"{key}-form", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(label, key=key)
        done = st.form_submit_button(verb, type="primary", key="confirm")
    if offered := suggestions[:_MOST_SUGGESTIONS]:
        st.pills("Or pick one", offered, format_func=md, key=f"{key}-pick", on_change=adopt)
    return name if done else None


def parts_input(label: str, hint: str = "As many as fit") -> int | None:
    # With limits of its own, the box would drop a wrong number and the edit would go ahead.
    count = st.number_input(label, value=None, step=1, placeholder=hint, key="parts")
    if count is not None and not 2 <= count <= _MOST_PARTS:
        st.error(f"Give a number from 2 to {_MOST_PARTS}, or none.", icon=":material/error:")
        st.stop()
    return count


def confirmed(label: str) -> bool:
    """Never disabled: a click must also take in text that is still being typed."""
    return st.button(label, type="primary", key="confirm")


def action_menu(
    label: str, actions: Mapping[str, Callable[[], None]], key: str, **more: Any
) -> None:
    st.menu_button(
        label, list(actions), key=key, on_click=lambda: actions[st.session_state[key]](), **more
    )
