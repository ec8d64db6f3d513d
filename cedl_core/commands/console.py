"""What the commands say while they work. It all goes to standard error."""

import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cedl_core.runtime.progress import Progress, Step, silent

if TYPE_CHECKING:
    from cedl_core.clustering import Clustering

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LISTED_CLUSTERS = 30
_REPORTS_A_STAGE = 5


def plain(text: str) -> str:
    """One line, without the codes by which a user's text could steer the terminal."""
    return _CONTROLS.sub(" ", text)


def say(line: str) -> None:
    print(plain(line), file=sys.stderr, flush=True)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"Note: {note}")


def say_clusters(clustering: "Clustering") -> None:
    rows, sizes = len(clustering.assignments), clustering.sizes
    filled = [cluster for cluster in clustering.clusters if sizes[cluster.number]]
    say(f"Rows: {rows:,}. Clusters: {len(filled):,}.")
    listed = [(each.number, sizes[each.number], each.label) for each in filled[:_LISTED_CLUSTERS]]
    unplaced = Counter(clustering.reasons.values())
    for number, size, label in [*listed, *((-1, n, reason) for reason, n in unplaced.items())]:
        say(f"{number:>5} {size:>9,} {size / rows:>6.1%}  {label}")
    if len(filled) > _LISTED_CLUSTERS:
        say(f"The other {len(filled) - _LISTED_CLUSTERS:,} clusters are in the output.")


def listener(arguments: Namespace) -> Progress:
    return silent if arguments.quiet else _ProgressLines()


class _ProgressLines:
    """A line when a stage begins and a few as it goes on, which suits a terminal and a log."""

    def __init__(self) -> None:
        self._last: tuple[str, int] | None = None

    def __call__(self, step: Step) -> None:
        part = int(step.done * _REPORTS_A_STAGE)
        if (step.stage, part) != self._last and part < _REPORTS_A_STAGE:
            self._last = step.stage, part
            say(f"{step.stage}: {step.done:.0%}" if part else f"{step.stage}...")
