"""The result that every method returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from cedl_core.tree import Tree

UNPLACED = -1
_LEAST_STEP = 1.1
"""A level nearer than this ratio looks the same."""


@dataclass(frozen=True)
class Cluster:
    """`phrases` (at most five) add to the label; `runners_up` could replace it."""

    number: int
    label: str
    phrases: tuple[str, ...] = ()
    runners_up: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Placement:
    """Where some documents belong. Every array has one entry a document."""

    assignments: NDArray[np.int64]
    """The main cluster's number, or `UNPLACED`."""
    scores: NDArray[np.float64]
    """How surely it belongs: 0.5 is a tie with the runner-up, and 1 leaves no doubt."""
    runners_up: NDArray[np.int64]
    """The next best cluster, or `UNPLACED` where there is none."""
    also_in: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """Further clusters, for the rows that have any."""
    reasons: Mapping[int, str] = field(default_factory=dict)
    """Why each unplaced row is unplaced."""

    def take(self, rows: NDArray[np.int64]) -> "Placement":
        def moved(by_row: Mapping[int, Any]) -> dict[int, Any]:
            places = np.flatnonzero(np.isin(rows, np.fromiter(by_row, np.int64)))
            values = map(by_row.__getitem__, rows[places].tolist())
            return dict(zip(places.tolist(), values, strict=True))

        arrays = self.assignments[rows], self.scores[rows], self.runners_up[rows]
        return Placement(*arrays, moved(self.also_in), moved(self.reasons))

    def followed_by(self, more: "Placement") -> "Placement":
        shift = len(self.assignments)
        return Placement(
            np.concatenate([self.assignments, more.assignments]),
            np.concatenate([self.scores, more.scores]),
            np.concatenate([self.runners_up, more.runners_up]),
            {**self.also_in, **{shift + row: each for row, each in more.also_in.items()}},
            {**self.reasons, **{shift + row: each for row, each in more.reasons.items()}},
        )


def memberships(
    also_in: Mapping[int, tuple[int, ...]],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Further clusters as rows and clusters, one entry a membership."""
    counts = np.fromiter(map(len, also_in.values()), int)
    rows = np.repeat(np.fromiter(also_in, int), counts)
    return rows, np.fromiter(chain.from_iterable(also_in.values()), int)


class Model(Protocol):
    """Places any text in the clusters of a fit, whatever is sent with it."""

    def place(self, texts: Sequence[str]) -> Placement: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering(Placement):
    """A placement of every input row, in input order, with the clusters that it names.

    At the fit, clusters are numbered from 0 by falling size.
    """

    clusters: tuple[Cluster, ...]
    subtopics: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """For a hierarchy: each row's labels below its cluster, broadest first."""
    notes: tuple[str, ...] = ()
    """What the user should know, in plain sentences: why there are fewer clusters, say."""
    resolved: Mapping[str, Any] = field(default_factory=dict)
    """The values that automatic settings took."""
    other_ks: tuple[int, ...] = ()
    """Other good numbers of clusters, rising."""
    tree: Tree | None = field(default=None, repr=False)
    """The hierarchy that the clusters were cut from, if the method builds one."""
    themes: tuple[Cluster, ...] = ()
    """Where clusters are many, the groups of a broader cut of the tree, from left to right."""
    theme_labels: Mapping[int, str] = field(default_factory=dict)
    """By cluster number, the theme above it, for the clusters that share one with others."""
    colours: tuple[int, ...] = field(default=(), repr=False)
    """For `cluster_colour`: by cluster number, a place in the palette, kept from run to run."""
    model: Model | None = field(default=None, repr=False)
    trace: Any = field(default=None, repr=False)
    """What only this method has: similarities, funnels, fitness curves."""

    @property
    def kind(self) -> str:
        """What a reader calls one of its clusters."""
        return "cluster"

    @cached_property
    def labels(self) -> dict[int, str]:
        return {cluster.number: cluster.label for cluster in self.clusters}

    @cached_property
    def sizes(self) -> dict[int, int]:
        """How many rows have each cluster as their main one."""
        placed = self.assignments[self.assignments != UNPLACED]
        counts = np.bincount(placed, minlength=max(self.labels, default=0) + 1)
        return {number: int(counts[number]) for number in self.labels}

    def theme_of(self, number: int) -> str:
        """A cluster that is under no theme is its own."""
        return self.theme_labels.get(number, self.labels[number])

    def cluster(self, number: int) -> Cluster:
        return {cluster.number: cluster for cluster in self.clusters}[number]

    def rows_of(self, number: int) -> NDArray[np.int64]:
        """The rows whose main cluster this is, most typical first."""
        rows = np.flatnonzero(self.assignments == number)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    def home_of(self, rows: NDArray[np.int64]) -> int | None:
        """The cluster that holds most of these rows, if any holds one."""
        found = self.assignments[rows]
        found = found[found != UNPLACED]
        return int(np.bincount(found).argmax()) if len(found) else None

    def row_labels(self) -> list[str]:
        """Each row's label; an unplaced row has the reason instead."""
        return [
            self.reasons[row] if number == UNPLACED else self.labels[number]
            for row, number in enumerate(self.assignments.tolist())
        ]

    @property
    def distinct_ks(self) -> list[int]:
        """Those of `other_ks` that are worth going to from here."""
        low, high = min(self.resolved["k"], len(self.clusters)), self.resolved["k"]
        return [k for k in self.other_ks if k * _LEAST_STEP <= low or k >= high * _LEAST_STEP]

    @property
    def broader_k(self) -> int | None:
        return max((k for k in self.distinct_ks if k < self.resolved["k"]), default=None)

    @property
    def finer_k(self) -> int | None:
        return min((k for k in self.distinct_ks if k > self.resolved["k"]), default=None)
