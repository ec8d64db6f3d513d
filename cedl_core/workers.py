"""Runs one function on many parts of the work."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cedl_core.progress import Progress, Step, silent

Part = TypeVar("Part")
Result = TypeVar("Result")


def spread(
    work: Callable[[Part], Result],
    parts: Sequence[Part],
    progress: Progress = silent,
    title: str = "",
) -> list[Result]:
    """The result for each part, in order."""
    results = []
    for part in parts:
        progress(Step(title, len(results) / len(parts)))
        results.append(work(part))
    return results
