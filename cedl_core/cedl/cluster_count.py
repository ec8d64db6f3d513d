"""Chooses k, and a few other good values."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, centred
from cedl_core.cedl.merging import EVEN, UNEVEN, merges
from cedl_core.cedl.partition import TINY, Landscape, by_meaning, merit
from cedl_core.cedl.refinement import refine
from cedl_core.validity import silhouettes

FINE_COUNTS = (3, 5, 8, 12, 18, 27, 40, 60, 90, 135)
_TRIED = {*range(2, 11), 12, 14, 16, 18, 20, 23, 27, 31, 35, 40, 46, 53, 60, 70, 80, 90}
_FURTHEST_MERGE = 2.3
_LANDMARKS_A_FINE_CLUSTER = 6
_STEP_BETWEEN_LEVELS = 1.5


class Costs(NamedTuple):
    """What is taken off a partition's silhouette."""

    misfits: float
    """For the share of documents that lie nearer another cluster."""
    broad: float
    fine: float
    crowding: float
    clear: float
    """Below this best silhouette every k has many misfits, so fine levels are not held to it."""

    def of(self, landscape: Landscape, groups: Indices, k: int, best: float) -> float:
        misfits = (silhouettes(landscape.meanings, groups) < 0).mean()
        too_many = self.fine * np.log(k) + self.crowding * k / np.sqrt(len(landscape))
        strictness = min(1, best / self.clear) ** 2
        return strictness * (self.misfits * misfits + too_many) + self.broad / k**2


FOR_ENCODINGS = Costs(0.5, 0.41, 0.018, 0.008, 0.12)
FOR_LSA = Costs(0.68, 0.54, 0.0, 0.19, 0.01)
"""LSA gives each small knot of documents an axis, so its silhouette keeps rising with k."""


@dataclass(frozen=True)
class Counts:
    """How well each k that was tried suits the corpus. Only the order means anything."""

    scores: dict[int, float]

    @property
    def levels(self) -> list[int]:
        """The best k, then the best of those far enough from any already listed."""
        levels: list[int] = []
        for k in sorted(self.scores, key=lambda k: -self.scores[k]):
            if all(max(k, other) >= _STEP_BETWEEN_LEVELS * min(k, other) for other in levels):
                levels.append(k)
        return levels or [1]


def score_counts(landscape: Landscape, seed: int, costs: Costs) -> Counts:
    is_tiny = len(landscape) < TINY
    partitions = _tiny_partitions(landscape) if is_tiny else _best(landscape, seed)
    spread_out, weights = centred(landscape.meanings), landscape.weights
    tightness = {
        k: float(np.average(silhouettes(spread_out, groups, weights), weights=weights))
        for k, groups in partitions.items()
    }
    if is_tiny:
        return Counts(tightness)
    best = max([0.01, *(value for k, value in tightness.items() if k > 2)])
    return Counts(
        {k: tightness[k] - costs.of(landscape, groups, k, best) for k, groups in partitions.items()}
    )


def _tiny_partitions(landscape: Landscape) -> dict[int, Indices]:
    found = (by_meaning(landscape, k) for k in range(2, len(landscape) + 1))
    return {int(groups.max()) + 1: groups for groups in found if groups.any()}


def _best(landscape: Landscape, seed: int) -> dict[int, Indices]:
    best: dict[int, tuple[float, Indices]] = {}
    for groups in _proposals(landscape, seed):
        if (k := int(groups.max()) + 1) in _TRIED:
            value = merit(landscape, *refine(landscape.discriminant, groups, rounds=0))
            if k not in best or value > best[k][0]:
                best[k] = value, groups
    return {k: groups for k, (_, groups) in best.items()}


def _proposals(landscape: Landscape, seed: int) -> Iterator[Indices]:
    most = max(8, len(landscape) / _LANDMARKS_A_FINE_CLUSTER)
    for count in takewhile(lambda count: count <= most, FINE_COUNTS):
        fine, fewest = landscape.fine(count, seed), int(count / _FURTHEST_MERGE)
        yield fine
        for cost in (EVEN, UNEVEN):
            path = merges(fine, landscape.meanings, landscape.view(count), cost)
            yield from islice(path, max(int(fine.max()) + 1 - fewest, 0))
