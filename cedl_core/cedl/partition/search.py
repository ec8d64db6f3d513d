"""Stage 2 of the default preset: k clusters, of whatever sizes the topics have.

k-means alone cuts up a large topic and misses a small one. So it is also asked for more
clusters than wanted, these are merged with several penalties on size, and the best result wins.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, Matrix, dense, dissolved, membership, renumbered
from cedl_core.assignment.placement import TINY
from cedl_core.cedl.partition.objective import ClusterStatistics, SearchData, low_separation, refine
from cedl_core.kmeans import k_means

_OVERCLUSTERING = (1.5, 2.5, 4)
_ROUNDS = 6
_FEW, _MANY = 40, 120
_LANDMARKS_OF_ALL_TRIES, _MOST_TRIES = 1800, 3
_EXPLAINED_IF_DIFFUSE = 1.6
_WORTH_EXCHANGING = range(12, _FEW + 1)
"""With fewer clusters the proposals miss little, and with more, one exchange gains little."""
_OUTLYING_CLUSTERS, _SMALLEST_OUTLYING = 2, 5
_SPLITS, _FEWEST_TO_SPLIT = 2, 20
_WEIGHT_OF_SPACE = 1.25


class SizeCost(NamedTuple):
    """What a merge pays for the logarithms of its two sizes."""

    smaller: float
    larger: float


EVEN = SizeCost(0.8, 0.3)
"""Tends to clusters of like size."""
MIDDLING = SizeCost(0.5, 0.05)
UNEVEN = SizeCost(0.25, -0.15)
"""Lets a large topic gather its parts while a small, distinct one stays apart."""


class Overclustering(NamedTuple):
    """Numbers of fine clusters, above k, from which to merge down to it."""

    slight: int
    ample: int
    extreme: int


def best_partition(data: SearchData, k: int, seed: int, restarts: bool = True) -> Indices:
    if k == 1 or len(data) < max(TINY, 3 * k):  # The co-embedding of so few says too little.
        return by_average_linkage(data, k)
    # A small corpus can afford to try again, and its small topics are the easiest to miss.
    tries = int(np.clip(_LANDMARKS_OF_ALL_TRIES // len(data), 1, _MOST_TRIES if restarts else 1))
    seeds = (seed, *np.random.default_rng(seed).integers(2**31, size=tries - 1).tolist())
    best = best_of(data, chain(*(_proposals(data, k, each) for each in seeds)))
    if k in _WORTH_EXCHANGING:
        return best_of(data, [best, *_exchanges(data, best, seed)])
    return best


def best_of(
    data: SearchData, proposals: Iterable[Indices], fixed: Indices | None = None
) -> Indices:
    """Each is refined, and the best of those with the most clusters wins."""
    distinct = {groups.tobytes(): groups for groups in proposals}.values()
    refined = (refine(data.ridge, groups, _ROUNDS, fixed) for groups in distinct)
    candidates = [ClusterStatistics.of(data, groups) for groups in refined]
    # Where topics are poorly separated, the partition that explains the most scatter is safest.
    weight = _EXPLAINED_IF_DIFFUSE * low_separation(candidates[0].silhouettes.mean(), len(data))
    return max(
        candidates,
        key=lambda each: (len(each.shares), each.objective + weight * np.log(each.explained)),
    ).groups


def by_average_linkage(data: SearchData, k: int) -> Indices:
    """Average linkage, stopped at k or where what is left to split is the same."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if k == 1 or len(data) == 1:
        return np.zeros(len(data), np.int64)
    kernel = data.ridge.kernel.astype(float)
    distances = kernel.diagonal() + kernel.diagonal()[:, None] - 2 * kernel
    tree = linkage(distances[np.triu_indices(len(kernel), 1)].clip(0).round(4), "average")
    different = np.count_nonzero(tree[:, 2]) + 1
    tree[:, 2] = np.arange(len(tree))  # Ties would make the cut stop short of k.
    return renumbered(fcluster(tree, min(k, different), "maxclust"))


def overclustering(k: int) -> Overclustering:
    return Overclustering(*(int(factor * (k + 1)) + 1 for factor in _OVERCLUSTERING))


def fine_counts(k: int) -> list[int]:
    """The more clusters are wanted, the less a much finer cut is worth its time."""
    return [k, *overclustering(k)[: 3 if k <= _FEW else 2 if k <= _MANY else 1]]


def _proposals(data: SearchData, k: int, seed: int) -> Iterator[Indices]:
    for count in fine_counts(k):
        fine = data.fine(min(count, len(data) // 3), seed)
        is_finest = count == overclustering(k).extreme
        rows = data.embeddings, data.view(count)
        for cost in (MIDDLING if is_finest else EVEN, UNEVEN):
            yield merged_to(k, fine, *rows, cost)
        if is_finest:
            broad = merged_to(k - 1, fine, *rows, UNEVEN)
            for outlying in _outlying_clusters(data, fine, broad):
                yield np.where(fine == outlying, broad.max() + 1, broad)


def _outlying_clusters(data: SearchData, fine: Indices, broad: Indices) -> Indices:
    """The small fine clusters that are least like any broad one: topics that merging swallowed."""
    sums, sizes = membership(fine) @ data.embeddings, np.bincount(fine)[:, None]
    products = (sums @ sums.T).astype(float)
    own = products.diagonal()[:, None]
    inside = dense(membership(fine) @ membership(broad).T) > 0
    # Each fine cluster is compared with each broad one less itself, by mean cosines of pairs.
    rest = sizes.T @ inside - inside * sizes
    across = products @ inside
    within = (inside * across).sum(axis=0) - inside * (2 * across - own)
    cohesion = _mean_of_pairs(own, sizes) * _mean_of_pairs(within, rest)
    likeness = (across - inside * own) / (sizes * np.maximum(rest, 1) * np.sqrt(cohesion))
    is_small = (sizes >= _SMALLEST_OUTLYING) & (sizes <= len(fine) / (inside.shape[1] + 1) / 2)
    eligible = np.flatnonzero((is_small & (rest > 0)).all(axis=1))
    return eligible[np.argsort(likeness[eligible].max(axis=1), kind="stable")[:_OUTLYING_CLUSTERS]]


def _mean_of_pairs(totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From the sum of all cosines in a group, each member's with itself included."""
    return ((totals - sizes) / np.maximum(sizes * (sizes - 1), 1)).clip(1e-3)


def _exchanges(data: SearchData, groups: Indices, seed: int) -> Iterator[Indices]:
    """Partitions with one cluster split in two and, to keep k, the smallest dissolved."""
    k = int(groups.max()) + 1
    view, sides = data.view(2 * k), np.zeros_like(groups)
    for group in np.flatnonzero(np.bincount(groups) >= _FEWEST_TO_SPLIT):
        sides[groups == group] = k_means(view[groups == group], 2, seed, starts=2, rounds=10)
    halves = renumbered(2 * groups + sides)
    owners = np.zeros(halves.max() + 1, np.int64)
    owners[halves] = groups
    statistics, numbers = ClusterStatistics.of(data, halves), np.arange(len(owners))
    seconds = 1 + np.flatnonzero(np.diff(owners) == 0)
    splits = [statistics.merged(np.where(numbers == half, k, owners)) for half in seconds]
    for split in sorted(splits, key=lambda each: -each.objective)[:_SPLITS]:
        smallest = split.shares[:k].argmin(axis=0, keepdims=True)
        scores = data.ridge.held_out_scores(split.groups)
        yield renumbered(dissolved(split.groups, smallest, scores))


def merged_to(
    k: int, fine: Indices, embeddings: Matrix, coordinates: Matrix, cost: SizeCost, apart: int = 0
) -> Indices:
    """Each row's group, once at most k are left."""
    steps = max(fine.max() + 1 - k, 0)
    path = list(islice(merges(fine, embeddings, coordinates, cost, apart), steps))
    return path[-1][fine] if path else fine


def merges(
    fine: Indices, embeddings: Matrix, coordinates: Matrix, cost: SizeCost, apart: int = 0
) -> Iterator[Indices]:
    """After each merge, the group of each fine cluster. The first `apart` clusters take no part."""
    members = membership(fine)
    sizes = np.bincount(fine).astype(float)
    sums = members @ embeddings, members @ coordinates
    products = np.array([each @ each.T for each in sums], float)
    owners = np.arange(len(sizes))
    is_free = owners >= apart
    # Only the upper triangle counts, and a merge changes only one row and column of it.
    affinity = _affinity(products, sizes, cost, owners)
    affinity[np.tri(len(sizes), dtype=bool)] = affinity[:apart] = -np.inf
    for _ in range(len(sizes) - apart - 1):
        kept, gone = divmod(int(affinity.argmax()), len(sizes))
        products[:, kept] += products[:, gone]
        products[:, :, kept] += products[:, :, gone]
        sizes[kept] += sizes[gone]
        is_free[gone] = False
        affinity[gone] = affinity[:, gone] = -np.inf
        fresh = np.where(is_free, _affinity(products, sizes, cost, np.array([kept]))[0], -np.inf)
        affinity[:kept, kept], affinity[kept, kept + 1 :] = fresh[:kept], fresh[kept + 1 :]
        owners[owners == gone] = kept
        yield renumbered(owners)


def _affinity(products: Matrix, sizes: Matrix, cost: SizeCost, rows: Indices) -> Matrix:
    """How well each of these clusters would merge with each other one."""
    lengths = np.sqrt(np.maximum(products.diagonal(0, 1, 2), 1e-9))
    by_embedding, by_coordinates = products[:, rows] / lengths[:, None] / lengths[:, rows, None]
    logs = np.log(sizes)
    return (
        _WEIGHT_OF_SPACE * by_coordinates
        - np.log(1.001 - by_embedding)
        - cost.smaller * np.minimum.outer(logs[rows], logs)
        - cost.larger * np.maximum.outer(logs[rows], logs)
    )
