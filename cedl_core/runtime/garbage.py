"""Pauses the garbage collector for work that makes many objects and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Looking for cycles takes a twentieth of a run's time."""
    if not gc.isenabled():  # Whoever paused it, on any thread, also resumes it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
