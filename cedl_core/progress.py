"""How long work reports where it is, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass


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
