"""Stage 2 of the default preset: k clusters, of whatever sizes the topics have.

k-means alone cuts up a large topic and misses a small one. So it is also asked for more
clusters than wanted, these are merged under two attitudes to size, and the best result wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership, renumbered, unit_rows
from cedl_core.cedl.merging import EVEN, UNEVEN, merges
from cedl_core.cedl.refinement import refine
from cedl_core.discriminant import Discriminant
from cedl_core.kmeans import k_means
from cedl_core.validity import silhouettes

TINY = 30
"""With fewer landmarks, the space says too little and they are merged by meaning alone."""
_OVERSHOOTS = (1.5, 2.5)
_FINE_ROUNDS, FINAL_ROUNDS = 4, 6
_MANY = 25
_SEPARATION_BY_SIZE, _SEPARATION, _MARGIN, _EVENNESS = 0.72, 0.56, 0.85, 0.67


def fine_counts(k: int) -> list[int]:
    return [k, *(int(factor * (k + 1)) + 1 for factor in _OVERSHOOTS)]


@dataclass(frozen=True, eq=False)
class Landscape:
    """The landmarks, as the search for clusters sees them."""

    places: Matrix
    """Z_d."""
    meanings: Matrix
    copies: Indices
    discriminant: Discriminant

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def weights(self) -> Matrix:
        """An answer given many times can be a cluster by itself, but outweighs no topic."""
        return np.minimum(self.copies, 3).astype(np.float32)

    def view(self, count: int) -> Matrix:
        """A spectral partition into `count` parts lives in the first `count` dimensions."""
        return unit_rows(self.places[:, :count])

    def fine(self, count: int, seed: int) -> Indices:
        groups = k_means(self.view(count), count, seed, starts=3)
        return refine(self.discriminant, groups, _FINE_ROUNDS)[0]


def best_partition(landscape: Landscape, k: int, seed: int) -> Indices:
    if k == 1 or len(landscape) < max(TINY, 3 * k):
        return by_meaning(landscape, k)
    refined = [
        refine(landscape.discriminant, groups, FINAL_ROUNDS)
        for groups in _proposals(landscape, k, seed)
    ]
    return max(refined, key=lambda each: (each[0].max(), merit(landscape, *each)))[0]


def by_meaning(landscape: Landscape, k: int) -> Indices:
    """Average linkage, stopped at k or where what is left to split is the same."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if k == 1 or len(landscape) == 1:
        return np.zeros(len(landscape), np.int64)
    kernel = landscape.discriminant.kernel.astype(float)
    distances = kernel.diagonal() + kernel.diagonal()[:, None] - 2 * kernel
    tree = linkage(distances[np.triu_indices(len(kernel), 1)].clip(0).round(4), "average")
    different = np.count_nonzero(tree[:, 2]) + 1
    tree[:, 2] = np.arange(len(tree))  # Ties would make the cut stop short of k.
    return renumbered(fcluster(tree, min(k, different), "maxclust"))


def _proposals(landscape: Landscape, k: int, seed: int) -> Iterator[Indices]:
    for count in fine_counts(k):
        fine = landscape.fine(min(count, len(landscape) // 2), seed)
        surplus = int(fine.max()) + 1 - k
        if surplus <= 0:
            yield fine
            continue
        for cost in (EVEN, UNEVEN):
            path = merges(fine, landscape.meanings, landscape.view(count), cost)
            yield next(islice(path, surplus - 1, None))


def merit(landscape: Landscape, groups: Indices, scores: Matrix) -> float:
    """Compares partitions of one k: tight, far apart, sure of their members, not lopsided."""
    sizes = np.bincount(groups)
    if len(sizes) == 1:
        return -np.inf
    shares = sizes / len(groups)
    tightness = np.log(max(silhouettes(landscape.meanings, groups).mean(), 1e-3))

    means = membership(groups) * (1 / sizes.astype(np.float32))[:, None]
    products = means @ (means @ landscape.discriminant.kernel).T
    gaps = products.diagonal() + products.diagonal()[:, None] - 2 * products
    np.fill_diagonal(gaps, np.inf)
    separation = (_SEPARATION_BY_SIZE * shares + _SEPARATION / len(sizes)) @ np.log(
        gaps.min(axis=1) + 1e-4
    )

    own = np.arange(len(groups)), groups
    rivals = scores.copy()
    rivals[own] = -np.inf
    margin = np.tanh(3 * (scores[own] - rivals.max(axis=1))).mean()
    # Among many clusters, one wrong merge moves the entropy less than it helps the other terms.
    evenness = -shares @ np.log(shares) * max(1, len(sizes) / _MANY)
    return float(tightness + separation + _MARGIN * margin + _EVENNESS * evenness)
