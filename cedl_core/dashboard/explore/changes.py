"""Makes the changes that the user asks for, and says what came of them."""

from collections.abc import Callable

import streamlit as st

from cedl_core.dashboard.explore.view import current_view
from cedl_core.dashboard.runtime.background import (
    MOMENT,
    find_job,
    follow,
    show_progress,
    start_job,
)
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, Step
from cedl_core.study import Edit, MakeCluster, Merge, Study

_JOB = "edit"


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
