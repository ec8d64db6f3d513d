"""The choice of k, and of a few other good values."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, centred
from cedl_core.assignment.placement import TINY
from cedl_core.cedl.partition.objective import ClusterStatistics, low_separation, separation
from cedl_core.cedl.partition.refinement import SearchData
from cedl_core.cedl.partition.search import EVEN, UNEVEN, by_average_linkage, merges
from cedl_core.validity import silhouettes

FINE_COUNTS = (3, 5, 8, 12, 18, 27, 40, 60, 90, 135)
_TRIED = {*range(2, 11), 12, 14, 16, 18, 20, 23, 27, 31, 35, 40, 46, 53, 60, 70, 80, 90}
_FURTHEST_MERGE = 2.3
_LANDMARKS_A_FINE_CLUSTER = 6
_STEP_BETWEEN_LEVELS = 1.5
_LARGE, _BROAD_IF_LARGE = 9000, 6.0
"""In a large corpus, a handful of clusters with thousands of documents each tells little."""


class Weights(NamedTuple):
    """What is added to a partition's silhouette, as a share of the best one."""

    negative_share: float
    """For the share of documents that lie nearer another cluster."""
    margin: float
    phrase_correlation: float
    broad: float
    broad_in_effect: float
    """The same, where tiny clusters hardly count."""
    fine: float
    crowding: float
    crowding_if_clear: float
    """Clear topics may be many. In a diffuse corpus, many clusters are arbitrary cuts."""
    imbalance_if_diffuse: float


FOR_ENCODINGS = Weights(-2.27, 3.11, 2.07, -4.05, -1.75, -0.152, 0.211, 0.587, -13.6)
FOR_LSA = Weights(-4.7, 1.5, 0.0, -3.8, 0.0, -0.075, -0.27, -0.28, 0.0)
"""LSA gives each small knot of documents an axis, so its silhouette keeps rising with k."""


@dataclass(frozen=True)
class CountScores:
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


def score_counts(
    data: SearchData,
    seed: int,
    weights: Weights,
    documents: int,
    most_clusters: int | None = None,
) -> CountScores:
    largest = most_clusters or max(_TRIED)
    if len(data) < TINY:
        found = (by_average_linkage(data, k) for k in range(2, min(len(data), largest) + 1))
        return CountScores(_mean_silhouettes(data, [groups for groups in found if groups.any()]))
    best: dict[int, ClusterStatistics] = {}
    for statistics in _proposals(data, seed, largest):
        if (k := len(statistics.shares)) not in best or statistics.objective > best[k].objective:
            best[k] = statistics
    by_silhouette = _mean_silhouettes(data, [statistics.groups for statistics in best.values()])
    highest = max([0.01, *(value for k, value in by_silhouette.items() if k > 2)])
    largeness = np.log(np.clip(documents / _LARGE, 1, 2))
    scores = {}
    for k, statistics in best.items():
        crowding = k / np.sqrt(len(data))
        by_count = k**-2, (np.exp(statistics.imbalance) / k) ** 2, np.log(k), crowding
        by_corpus = (
            crowding * separation(highest),
            low_separation(highest, len(data)) * statistics.imbalance,
        )
        by_fit = (
            statistics.negative_share,
            _mean_margin(data, statistics.groups),
            statistics.phrase_correlation.mean(),
        )
        weighed = np.array([*by_fit, *by_count, *by_corpus]) @ weights
        scores[k] = float(by_silhouette[k] / highest + weighed - _BROAD_IF_LARGE * largeness / k)
    return CountScores(scores)


def _mean_margin(data: SearchData, groups: Indices) -> float:
    """How far each landmark's own cluster leads its best rival, by the held-out scores."""
    scores = data.ridge.held_out_scores(groups)
    own = np.arange(len(groups)), groups
    for_own, scores[own] = scores[own], -np.inf
    return np.tanh(3 * (for_own - scores.max(axis=1))).mean()


def _mean_silhouettes(data: SearchData, partitions: list[Indices]) -> dict[int, float]:
    embeddings, weights = centred(data.embeddings), data.weights
    return {
        int(groups.max()) + 1: float(
            weights @ silhouettes(embeddings, groups, weights) / weights.sum()
        )
        for groups in partitions
    }


def _proposals(data: SearchData, seed: int, largest: int) -> Iterator[ClusterStatistics]:
    most = max(8, min(len(data) / _LANDMARKS_A_FINE_CLUSTER, _FURTHEST_MERGE * (largest + 1)))
    for count in takewhile(lambda count: count <= most, FINE_COUNTS):
        fine = data.fine(count, seed, starts=1)
        statistics, found = ClusterStatistics.of(data, fine), int(fine.max()) + 1
        steps = max(found - int(count / _FURTHEST_MERGE), 0)
        paths = (merges(fine, data.embeddings, data.view(count), cost) for cost in (EVEN, UNEVEN))
        for owners in chain([np.arange(found)], *(islice(path, steps) for path in paths)):
            if owners.max() + 1 in _TRIED and owners.max() < largest:
                yield statistics.merged(owners)
