"""Keeps the ticks of a polling fragment from acting on a page that is no longer there.

A browser ticks whatever the server is doing, and each tick repeats the page, the address and the
widget values as the browser last saw them. Streamlit takes all that as news. A late tick then
turns back to the last page, draws where there is no container, or undoes a widget's new value.

No public hook sees a request before it is acted on, so this uses Streamlit's internals.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.fragment import FragmentStorage
from streamlit.runtime.scriptrunner import get_script_run_ctx

_request_rerun = AppSession.request_rerun
_drawn_after: WeakKeyDictionary[FragmentStorage, int] = WeakKeyDictionary()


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
