"""How long work reports where it is, and how it is stopped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Step:
    """One report. `detail` is for a listener that draws the work live."""

    stage: str
    done: float = 0.0
    detail: object = None


Progress = Callable[[Step], None]


class Cancelled(Exception):
    """Raised by a listener to stop the work that reports to it."""


def silent(step: Step) -> None:
    """The listener that ignores every report."""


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
