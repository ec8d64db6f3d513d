"""Gives back the memory of visitors who have left."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

from cedl_core.dashboard.runtime.sessions import SESSIONS, Key

GRACE = 90.0
"""Seconds: enough for a dropped connection to return, and under Streamlit's own two minutes."""


@asynccontextmanager
async def clearing_up() -> AsyncIterator[None]:
    task = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        task.cancel()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(GRACE / 10)
        tabs, sessions = SESSIONS.unattended(_is_in_use, GRACE)
        for tab in tabs:
            _close(tab)
        if tabs or sessions:
            await asyncio.to_thread(_clear, sessions)


def _session(tab: str) -> AppSession | None:
    found = runtime.get_instance()._session_mgr.get_session_info(tab)
    return found.session if found else None


def _is_in_use(tab: str) -> bool:
    """Connected, or still drawing: a download button drawn after the close would never go."""
    session = _session(tab)
    return runtime.get_instance().is_active_session(tab) or bool(session and session._scriptrunner)


def _close(tab: str) -> None:
    """Its callbacks hold the study, and Streamlit's loop holds on to the last session it served."""
    server, session = runtime.get_instance(), _session(tab)
    server.close_session(tab)
    server.media_file_mgr.remove_orphaned_files()  # A download goes only at the second asking.
    if session:
        session._session_state = SessionState()
        session._fragment_storage.clear()


def _clear(sessions: list[Key]) -> None:
    for key in sessions:
        SESSIONS.clear(key)
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):  # The tables' text is in its pool.
        arrow.default_memory_pool().release_unused()
