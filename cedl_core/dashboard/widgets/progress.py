"""Starts a page's long work as a job, shows its progress and returns its result."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.runtime.jobs import HEAVY, LIGHT, Job, Result, Work
from cedl_core.dashboard.widgets.page import md, show_error

MOMENT = 0.8
"""Seconds. Work that ends this soon is drawn in the rerun that started it."""
_POLL = 0.4
_ASKED = "run"


def start_job(
    name: str, work: Work[Result], key: Hashable = None, heavy: bool = True
) -> Job[Result]:
    """Start `work`, in place of this study's last job of that name."""
    if earlier := find_job(name):
        earlier.cancel()
    job = current_session().jobs[name] = Job(work, HEAVY if heavy else LIGHT, key)
    return job


def find_job(name: str) -> Job[Any] | None:
    """Jobs live through reruns, page switches and reloads."""
    return current_session().jobs.get(name)


def forget_job(name: str) -> None:
    current_session().jobs.pop(name, None)


def started_early(name: str, key: Hashable, work: Work[Result]) -> Job[Result]:
    """Start work that the user is about to ask for, unless it is already under way."""
    job = find_job(name)
    is_of_use = job and job.key == key and not (job.cancelled or job.error)
    return job if job and is_of_use else start_job(name, work, key)


def computed(
    name: str, key: Hashable, work: Work[Result], heavy: bool = False, patience: float = MOMENT
) -> Result | None:
    """The result of `work`, done once for each new `key`. Until then None, with progress shown."""
    job = find_job(name)
    if job is None or job.key != key:
        job = start_job(name, work, key, heavy)
        job.wait(patience)
    result = follow(name, job)
    if (job.cancelled or job.error) and st.button("Try again", key=f"retry-{name}"):
        forget_job(name)
        st.rerun()
    return result


def follow(name: str, job: Job[Result], stop: str = "Cancel") -> Result | None:
    """Show the job's progress or its error, and return its result once it has one."""
    if job.running:
        show_progress(name, job, job.cancel, stop)
        return None
    if job.error:
        show_error(job.error)
    return job.result


@st.fragment(run_every=_POLL)
def show_progress(
    name: str, job: Job[Any], cancel: Callable[[], None], stop: str = "Cancel"
) -> None:
    """Redraws itself alone, and the whole page once the job is over."""
    if not job.running:
        st.rerun()
    step, place = job.step, job.place
    waiting = f"The server is busy. You are number {place} in the queue."
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(min(max(float(step.done), 0), 1), waiting if place else f"{md(step.stage)}…")
        if st.button(stop, key=f"cancel-{name}", icon=":material/stop_circle:"):
            cancel()
            st.rerun()


def on_request(
    name: str, key: Hashable, work: Work[Result], bar: DeltaGenerator, label: str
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
