"""The choice of k, and of a few other good values."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, Matrix, centred
from cedl_core.assignment.placement import TINY
from cedl_core.cedl.coembedding import embedding_stage
from cedl_core.cedl.partition.objective import (
    ClusterStatistics,
    SearchData,
    low_separation,
    separation,
)
from cedl_core.cedl.partition.search import EVEN, UNEVEN, by_average_linkage, fine_counts, merges
from cedl_core.cedl.partition.small_topics import FINEST, offers_finest, repeated_texts
from cedl_core.kmeans import silhouettes
from cedl_core.preparation import Prepared
from cedl_core.text.features import Features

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


_FOR_EMBEDDINGS = Weights(-2.27, 3.11, 2.07, -4.05, -1.75, -0.152, 0.211, 0.587, -13.6)
_FOR_LSA = Weights(-4.7, 1.5, 0.0, -3.8, 0.0, -0.075, -0.27, -0.28, 0.0)
"""LSA gives each small group of documents an axis, so its silhouette keeps rising with k."""


def good_counts(prepared: Prepared) -> list[int]:
    """The best k, then the best of those far enough from any already listed."""
    space, seed = embedding_stage(prepared, None, finest_count(prepared)), prepared.settings.seed
    stage = space.stage.then("Choosing the number of clusters", seed, prepared.max_k)
    scores = stage.get(lambda: _scores(prepared, space.embedding.documents))
    levels: list[int] = []
    for k in sorted(scores, key=lambda k: -scores[k]):
        if all(max(k, other) >= _STEP_BETWEEN_LEVELS * min(k, other) for other in levels):
            levels.append(k)
    levels = [level + len(repeated_texts(prepared)) for level in levels or [1]]
    return levels + [FINEST] * offers_finest(prepared.features)


def finest_count(prepared: Prepared) -> int:
    """A co-embedding needs as many dimensions as the finest partition that is made in it."""
    return fine_counts(prepared.max_k)[-1] if prepared.max_k else FINE_COUNTS[-1]


def _scores(prepared: Prepared, coordinates: Matrix) -> dict[int, float]:
    """How well each k that is tried suits the corpus. Only the order means anything."""
    features, largest = prepared.features, prepared.max_k or max(_TRIED)
    data = SearchData.of(prepared, coordinates)
    if len(data) < TINY:
        found = (by_average_linkage(data, k) for k in range(2, min(len(data), largest) + 1))
        return _mean_silhouettes(features, [groups for groups in found if groups.any()])
    best: dict[int, ClusterStatistics] = {}
    for statistics in _proposals(data, prepared.settings.seed, largest):
        if (k := len(statistics.shares)) not in best or statistics.objective > best[k].objective:
            best[k] = statistics
    by_silhouette = _mean_silhouettes(features, [statistics.groups for statistics in best.values()])
    highest = max([0.01, *(value for k, value in by_silhouette.items() if k > 2)])
    diffuseness = low_separation(highest, len(data))
    largeness = np.log(np.clip(len(features.documents) / _LARGE, 1, 2))
    encoded = features.vectoriser.encoded or prepared.supplied.embeddings is not None
    weights, scores = _FOR_EMBEDDINGS if encoded else _FOR_LSA, {}
    for k, statistics in best.items():
        crowding = k / np.sqrt(len(data))
        by_count = k**-2, (np.exp(statistics.imbalance) / k) ** 2, np.log(k), crowding
        by_corpus = crowding * separation(highest), diffuseness * statistics.imbalance
        margin = _mean_margin(data, statistics.groups)
        by_fit = statistics.negative_share, margin, statistics.phrase_correlation.mean()
        weighed = np.array([*by_fit, *by_count, *by_corpus]) @ weights
        scores[k] = float(by_silhouette[k] / highest + weighed - _BROAD_IF_LARGE * largeness / k)
    return scores


def _mean_margin(data: SearchData, groups: Indices) -> float:
    """How far each landmark's own cluster leads its best rival, by the held-out scores."""
    scores = data.ridge.held_out_scores(groups)
    own = np.arange(len(groups)), groups
    for_own, scores[own] = scores[own], -np.inf
    return np.tanh(3 * (for_own - scores.max(axis=1))).mean()


def _mean_silhouettes(features: Features, partitions: list[Indices]) -> dict[int, float]:
    embeddings = centred(features.landmark_vectors.embeddings)
    # An answer given many times can be a cluster by itself, but outweighs no topic.
    weights = np.minimum(features.landmark_copies, 3)
    means = (
        weights @ silhouettes(embeddings, each, weights) / weights.sum() for each in partitions
    )
    return {int(each.max()) + 1: mean for each, mean in zip(partitions, means, strict=True)}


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
