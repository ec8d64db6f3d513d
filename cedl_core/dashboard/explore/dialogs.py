"""How a dialog opens, takes its input and applies its edit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from cedl_core.dashboard.explore.view import current_view
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.progress import MOMENT, find_job, follow, show_progress, start_job
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, Step
from cedl_core.study import Edit, MakeCluster, Merge, Study

_MOST_PARTS = 50
_MOST_SUGGESTIONS = 10
_JOB = "edit"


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


def confirm(study: Study, edit: Edit, with_repeats: bool = True) -> None:
    """In a dialog: close it once the edit is made, or else say what is wrong."""
    view = current_view()
    try:
        _require_run(study, view.run)
        made = study.apply(edit, with_repeats)
    except CedlError as error:
        st.error(md(error), icon=":material/error:")
        return
    view.messages.append(made.description)
    if isinstance(made, Merge):
        view.show(made.clusters[0])
    elif isinstance(made, MakeCluster):
        view.unpick()
        view.show(max(study.clustering.labels))
    _close_dialog()


def confirm_slowly(study: Study, make: Callable[[Progress], Edit]) -> None:
    """For a split, which has to be worked out first. It ends on the first of the parts."""
    view = current_view()
    seen = view.run

    def work(progress: Progress) -> str:
        _require_run(study, seen)
        edit = make(progress)
        progress(Step("Saving", 1))
        _require_run(study, seen)
        first = study.clustering.next_number
        made = study.apply(edit)
        view.parts = tuple(range(first, study.clustering.next_number))
        return made.description

    start_change(work)


def start_change(work: Callable[[Progress], str]) -> None:
    """`work` changes the study, and says how."""
    if (earlier := find_job(_JOB)) and earlier.running:
        st.error("The last change is still being made. Wait for it, or cancel it.")
        return
    start_job(_JOB, work).wait(MOMENT)
    _close_dialog()


def _close_dialog() -> None:
    current_view().ask(None)
    st.rerun()


def show_changes() -> None:
    messages = current_view().messages
    if (job := find_job(_JOB)) and job.running:
        show_progress(_JOB, job, job.cancel)
    elif job:
        messages += filter(None, [follow(_JOB, job)])
        current_session().jobs.pop(_JOB, None)
    while messages:
        st.toast(md(messages.pop(0)), icon=":material/check:")


def _require_run(study: Study, seen: str) -> None:
    if study.current.id != seen:
        raise CedlError("Another run has taken the place of this one, so nothing was changed.")
