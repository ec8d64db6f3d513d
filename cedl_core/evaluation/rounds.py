"""Progress for work that is many runs long."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeVar

from cedl_core.progress import Progress, Step

Item = TypeVar("Item")


def rounds_of(
    items: Sequence[Item], title: str, progress: Progress
) -> Iterator[tuple[Item, Progress]]:
    """Each item, with a listener that reports its round and so lets it be stopped midway."""
    for done, item in enumerate(items):
        step = Step(f"{title}: {done + 1} of {len(items)}", done / len(items))
        progress(step)
        yield item, partial(_report, progress, step)


def _report(progress: Progress, step: Step, inner: Step) -> None:
    progress(step)
