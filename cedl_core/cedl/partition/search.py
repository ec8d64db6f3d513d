"""Stage 2 of the default preset: k clusters, of whatever sizes the topics have.

k-means alone cuts up a large topic and misses a small one. So it is also asked for more
clusters than wanted, these are merged under several attitudes to size, and the best result wins.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, dense, membership, renumbered
from cedl_core.cedl.partition.merging import EVEN, MIDDLING, UNEVEN, merged_to
from cedl_core.cedl.partition.objective import ClusterStatistics, low_separation
from cedl_core.cedl.partition.refinement import SearchData, refine
from cedl_core.kmeans import k_means

TINY = 30
"""With fewer landmarks, the space says too little and they are merged by meaning alone."""
_OVERSHOOTS = (1.5, 2.5, 4)
_ROUNDS = 6
_FEW, _MANY = 40, 120
_LANDMARKS_OF_ALL_TRIES, _MOST_TRIES = 1800, 3
_EXPLAINED_IN_HAZE = 1.6
_WORTH_EXCHANGING = range(12, _FEW + 1)
"""With fewer clusters the proposals miss little, and with more, one exchange gains little."""
_STRANGERS, _SMALLEST_STRANGER = 2, 5
_SPLITS, _FEWEST_TO_SPLIT = 2, 20


class Overshoots(NamedTuple):
    """Numbers of fine clusters to merge down to k."""

    slight: int
    ample: int
    extreme: int


def overshoots(k: int) -> Overshoots:
    return Overshoots(*(int(factor * (k + 1)) + 1 for factor in _OVERSHOOTS))


def fine_counts(k: int) -> list[int]:
    """The more clusters are wanted, the less a much finer cut is worth its time."""
    return [k, *overshoots(k)[: 3 if k <= _FEW else 2 if k <= _MANY else 1]]


def best_partition(data: SearchData, k: int, seed: int, once: bool = False) -> Indices:
    if k == 1 or len(data) < max(TINY, 3 * k):
        return by_meaning(data, k)
    # A small corpus can afford to try again, and its small topics are the easiest to miss.
    tries = int(np.clip(_LANDMARKS_OF_ALL_TRIES // len(data), 1, 1 if once else _MOST_TRIES))
    seeds = (seed, *np.random.default_rng(seed).integers(2**31, size=tries - 1).tolist())
    best = best_of(data, chain(*(_proposals(data, k, each) for each in seeds)))
    if k in _WORTH_EXCHANGING:
        return best_of(data, [best, *exchanges(data, best, seed)])
    return best


def best_of(
    data: SearchData, proposals: Iterable[Indices], fixed: Indices | None = None
) -> Indices:
    """Each is refined, and the best of those with the most clusters wins."""
    distinct = {groups.tobytes(): groups for groups in proposals}.values()
    refined = (refine(data.ridge, groups, _ROUNDS, fixed) for groups in distinct)
    judged = [ClusterStatistics.of(data, groups) for groups in refined]
    # In a haze, tight knots say little, and the cut that explains the most is the safest.
    weight = _EXPLAINED_IN_HAZE * low_separation(judged[0].silhouettes.mean(), len(data))
    return max(
        judged,
        key=lambda each: (len(each.shares), each.objective + weight * np.log(each.explained)),
    ).groups


def by_meaning(data: SearchData, k: int) -> Indices:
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


def _proposals(data: SearchData, k: int, seed: int) -> Iterator[Indices]:
    for count in fine_counts(k):
        fine = data.fine(min(count, len(data) // 3), seed)
        is_finest = count == overshoots(k).extreme
        rows = data.embeddings, data.view(count)
        for cost in (MIDDLING if is_finest else EVEN, UNEVEN):
            yield merged_to(k, fine, *rows, cost)
        if is_finest:
            broad = merged_to(k - 1, fine, *rows, UNEVEN)
            for stranger in _strangers(data, fine, broad):
                yield np.where(fine == stranger, broad.max() + 1, broad)


def _strangers(data: SearchData, fine: Indices, broad: Indices) -> Indices:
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
    is_small = (sizes >= _SMALLEST_STRANGER) & (sizes <= len(fine) / (inside.shape[1] + 1) / 2)
    eligible = np.flatnonzero((is_small & (rest > 0)).all(axis=1))
    return eligible[np.argsort(likeness[eligible].max(axis=1), kind="stable")[:_STRANGERS]]


def _mean_of_pairs(totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From the sum of all cosines in a group, each member's with itself included."""
    return ((totals - sizes) / np.maximum(sizes * (sizes - 1), 1)).clip(1e-3)


def exchanges(data: SearchData, groups: Indices, seed: int) -> Iterator[Indices]:
    """For each of the clusters best worth splitting: it split, and the smallest dissolved."""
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
        scrap, nearness = split.shares[:k].argmin(), split.cosines / split.shares[:, None]
        nearness[scrap] = -np.inf
        yield renumbered(np.where(split.groups == scrap, nearness.argmax(axis=0), split.groups))
