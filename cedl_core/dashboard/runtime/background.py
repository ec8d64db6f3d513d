"""A page's own long work: start it, show how it is going, and get its result.

Keeps the ticks of a polling fragment from acting on a page that is no longer there.

A browser ticks whatever the server is doing, and each tick repeats the page, the address and the
widget values as the browser last saw them. Streamlit takes all that as news. A late tick then
turns back to the last page, draws where there is no container, or undoes a widget's new value.

No public hook sees a request before it is acted on, so this uses Streamlit's internals.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.fragment import FragmentStorage
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cedl_core.dashboard.runtime.jobs import HEAVY, LIGHT, Job, Result
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.progress import Progress

_request_rerun = AppSession.request_rerun
_drawn_after: WeakKeyDictionary[FragmentStorage, int] = WeakKeyDictionary()
MOMENT = 0.8
"""Seconds. Work that ends this soon is drawn in the rerun that started it."""
_POLL = 0.4


def ignore_stale_ticks() -> None:
    """For every session of this server."""
    AppSession.request_rerun = _request_if_current  # type: ignore[method-assign]


@contextmanager
def whole_page() -> Iterator[None]:
    """Only the fragments drawn inside stay in use. After `st.stop`, Streamlit keeps older ones."""
    context = get_script_run_ctx()
    assert context
    _drawn_after[context.fragment_storage] = context.fragment_storage.registration_sequence()
    yield
    # Drawing ends a rerun that has been overtaken, before it can clear the newer one's fragments.
    st.empty()


def _request_if_current(self: AppSession, client_state: ClientState | None) -> None:
    if client_state and client_state.fragment_id:
        is_busy = self._scriptrunner is not None
        fragments = self._fragment_storage
        drawn = fragments.ids_registered_after(_drawn_after.get(fragments, 0))
        if not is_busy and client_state.fragment_id not in drawn:
            return
        if client_state.is_auto_rerun:
            if is_busy:  # The next tick will do.
                return
            client_state.page_script_hash = self._client_state.page_script_hash
            client_state.query_string = self._client_state.query_string
            client_state.ClearField("widget_states")
    _request_rerun(self, client_state)


def start_job(
    name: str, work: Callable[[Progress], Result], key: Hashable = None, heavy: bool = True
) -> Job[Result]:
    """Start `work`, in place of this study's last job of that name."""
    if earlier := find_job(name):
        earlier.cancel()
    job = current_session().jobs[name] = Job(work, HEAVY if heavy else LIGHT, key)
    return job


def find_job(name: str) -> Job[Any] | None:
    """Jobs outlast reruns, page switches and a refresh."""
    return current_session().jobs.get(name)


def started_early(name: str, key: Hashable, work: Callable[[Progress], Result]) -> Job[Result]:
    """Work that the user is about to ask for, begun while they read the dialog."""
    job = find_job(name)
    is_of_use = job and job.key == key and not (job.cancelled or job.error)
    return job if job and is_of_use else start_job(name, work, key)


def computed(
    name: str,
    key: Hashable,
    work: Callable[[Progress], Result],
    heavy: bool = True,
    patience: float = MOMENT,
) -> Result | None:
    """The result of `work`, done once for each new `key`. Until then None, with progress shown."""
    job = find_job(name)
    if job is None or job.key != key:
        job = start_job(name, work, key, heavy)
        job.wait(patience)
    result = follow(name, job)
    if (job.cancelled or job.error) and st.button("Try again", key=f"retry-{name}"):
        del current_session().jobs[name]
        st.rerun()
    return result


def follow(
    name: str,
    job: Job[Result],
    live: Callable[[Any], object] | None = None,
    stop: str = "Cancel",
) -> Result | None:
    """Show progress, or the error. `live` draws the latest `Step.detail` while the job runs."""
    if job.running:
        show_progress(name, job, job.cancel, live, stop)
        return None
    if job.error:
        st.error(md(job.error), icon=":material/error:")
    return job.result


@st.fragment(run_every=_POLL)
def show_progress(
    name: str,
    job: Job[Any],
    cancel: Callable[[], None],
    live: Callable[[Any], object] | None = None,
    stop: str = "Cancel",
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
    if live and job.detail is not None:
        live(job.detail)
