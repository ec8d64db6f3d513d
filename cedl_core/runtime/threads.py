"""Array work on several cores. NumPy and SciPy let go of the interpreter's lock while they work."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_THREADS = 8
_lock, _limit, _users = Lock(), ExitStack(), 0
_libraries = cache(ThreadpoolController)


def in_turn(work: Callable[[Part], Result], parts: Collection[Part]) -> list[Result]:
    """On one core, for steps so small that waking another would take longer."""
    with _one_blas_thread():
        return [work(part) for part in parts]


def side_by_side(work: Callable[[Part], Result], parts: Collection[Part]) -> list[Result]:
    """The result for each part, in order. The parts must not depend on each other."""
    if (threads := min(len(parts), os.cpu_count() or 1, _MOST_THREADS)) < 2:
        return [work(part) for part in parts]
    with _one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))


def in_blocks(work: Callable[[slice], Result], rows: int, size: int = 256) -> list[Result]:
    """The same for runs of rows. What is made for one stays in the processor's cache."""
    return side_by_side(work, [slice(start, start + size) for start in range(0, rows or 1, size)])


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the last of several visitors lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
