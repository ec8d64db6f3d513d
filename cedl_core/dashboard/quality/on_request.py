"""Work that is too long to start unasked."""

from collections.abc import Callable, Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.background import find_job, follow, start_job
from cedl_core.dashboard.runtime.jobs import Result
from cedl_core.runtime.progress import Progress

_ASKED = "run"


def on_request(
    name: str, key: Hashable, work: Callable[[Progress], Result], bar: DeltaGenerator, label: str
) -> Result | None:
    """Puts a button in `bar`. The result is given for as long as `key` stays the same.

    The view remembers the press, so a link to a result leads to that result.
    """
    job = find_job(name)
    if job is None and name in view_state.get_all(_ASKED):
        job = start_job(name, work, key)
    if job and job.key != key:
        job.cancel()
        job = None
    if bar.button(
        label,
        key=f"start-{name}",
        type="secondary" if job and job.result else "primary",
        icon=":material/play_arrow:",
        disabled=bool(job and job.running),
    ):
        start_job(name, work, key)
        st.rerun()
    if job and (job.running or job.result):
        view_state.put(_ASKED, name)
    else:
        view_state.forget(_ASKED)
    return follow(name, job) if job else None
