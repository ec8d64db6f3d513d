"""Gives back the memory of visitors who have left."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import runtime

from cedl_core.dashboard.desks import DESKS, Key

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
        server = runtime.get_instance()
        tabs, desks = DESKS.unattended(server.is_active_session, GRACE)
        for tab in tabs:
            # Its callbacks hold the study, and Streamlit drops it only when another tab leaves.
            server.close_session(tab)
        if tabs or desks:
            await asyncio.to_thread(_clear, desks)


def _clear(desks: list[Key]) -> None:
    for key in desks:
        DESKS.clear(key)
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):  # The tables' text is in its pool.
        arrow.default_memory_pool().release_unused()
