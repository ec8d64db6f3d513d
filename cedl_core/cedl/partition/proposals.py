"""The many partitions that vote.

k-means cuts the co-embedding, with the smoothed embeddings beside it, at every scale. Alone it
would cut up a large topic and miss a small one, so each of its partitions is also merged down, with
more and less regard to even sizes.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

import numpy as np

from cedl_core import fitted
from cedl_core.arrays import Indices, Matrix, group_sums, renumbered, unit_rows
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import FEWEST_MEMBERS, refine
from cedl_core.cedl.partition.merging import cosines, merges
from cedl_core.kmeans import rough_k_means, silhouettes_of_sums
from cedl_core.runtime.threads import in_turn, side_by_side

MOST_CLUSTERS = 300
_STEP_BETWEEN_SCALES = 1.15
_FURTHEST_MERGE = 4
_SILHOUETTE_SAMPLE = 1000
_MOST_STARTS, _GROUPS_OF_ALL_STARTS = 5, 110
_WORTH_THREADS = 1500
"""With fewer landmarks, threads mostly wait for each other."""


@dataclass(frozen=True, eq=False)
class Ballot:
    """The proposals with one number of groups, the heaviest first."""

    groups: np.ndarray
    """Proposals × landmarks."""
    weights: Matrix
    """They add up to 1, and near-tied proposals weigh nearly the same."""

    @classmethod
    def of(cls, proposals: list[tuple[float, Indices]]) -> "Ballot":
        """From each one's silhouette and groups."""
        silhouettes, groups = map(np.array, zip(*proposals, strict=True))
        merits = fitted.VOTE_SHARPNESS * silhouettes.astype(float) / (silhouettes.std() + 1e-6)
        weights, order = np.exp(merits - merits.max()), np.argsort(-merits)
        return cls(groups[order].astype(np.int16), weights[order] / weights.sum())


Ballots = dict[int, Ballot]
"""By number of groups, rising."""


def scales(landmarks: int) -> list[int]:
    """Numbers of groups: each of the first few, and then in even ratios."""
    finest = min(MOST_CLUSTERS, landmarks // (2 * FEWEST_MEMBERS))
    steps = int(np.ceil(np.log(finest / 2) / np.log(_STEP_BETWEEN_SCALES)))
    rising = (2 * _STEP_BETWEEN_SCALES ** np.arange(steps)).round().astype(int)
    return sorted({*rising.tolist(), finest})


def propose(coordinates: Matrix, smoothed: Matrix, ridge: KernelRidge, seed: int) -> Ballots:
    """`coordinates` is Z_d."""
    every = scales(len(coordinates))

    def from_start(start: tuple[int, int]) -> list[tuple[int, float, Indices]]:
        scale = start[0]
        # A spectral partition into so many parts lives in as many dimensions.
        view = unit_rows(coordinates[:, :scale])
        points = np.hstack([view * min(fitted.MANY_GROUPS / scale, 1) ** 0.5, smoothed])
        groups = refine(ridge, rough_k_means(points, scale, (seed, *start)))
        return list(_merged_down(groups, view, ridge, every))

    starts = [(scale, start) for scale in every[::-1] for start in range(_starts(scale, every))]
    found: dict[int, list[tuple[float, Indices]]] = {scale: [] for scale in every}
    each = side_by_side if len(coordinates) > _WORTH_THREADS else in_turn
    for count, silhouette, groups in chain.from_iterable(each(from_start, starts)):
        found[count].append((silhouette, groups))
    return {scale: Ballot.of(some) for scale, some in found.items() if some}


def _starts(scale: int, every: list[int]) -> int:
    """Among many groups, luck evens out within one partition, and every other scale will do."""
    return min(_GROUPS_OF_ALL_STARTS // scale, _MOST_STARTS) or int(scale in every[::-2])


def _merged_down(
    groups: Indices, view: Matrix, ridge: KernelRidge, wanted: Collection[int]
) -> Iterator[tuple[int, float, Indices]]:
    """The partition and its merges, with their counts and their silhouettes in the embeddings."""
    sizes, embeddings = np.bincount(groups), ridge.vectors.embeddings
    sums = [group_sums(rows, groups) for rows in (embeddings, view)]
    products = np.array([each @ each.T for each in sums])
    # Sums add up, so a merged partition is scored without a new pass over the embeddings.
    to_sample = sums[0] @ embeddings[:_SILHOUETTE_SAMPLE].T

    made: dict[bytes, tuple[int, float, Indices]] = {}  # The three paths often meet.

    def proposal(owners: Indices, to_groups: Matrix) -> tuple[int, float, Indices]:
        if (key := owners.tobytes()) not in made:
            counts, own = np.bincount(owners, sizes), owners[groups]
            silhouettes = silhouettes_of_sums(to_groups.T, own[:_SILHOUETTE_SAMPLE], counts)
            made[key] = len(counts), float(silhouettes.mean()), own
        return made[key]

    every = np.arange(len(sizes))
    if len(sizes) in wanted:
        yield proposal(every, to_sample)
    steps = len(sizes) - int(np.ceil(len(sizes) / _FURTHEST_MERGE))
    for evenness in (1, 0, -1):
        path = islice(merges(products, sizes, partial(_affinity, evenness)), steps)
        owners, summed = every.copy(), to_sample.copy()
        for done, (kept, gone) in enumerate(path, 1):
            owners[owners == gone] = kept
            summed[kept] += summed[gone]
            if len(sizes) - done in wanted:
                yield proposal(renumbered(owners), summed[owners == every])


def _affinity(evenness: int, products: Matrix, sizes: Matrix, rows: slice) -> Matrix:
    """The likeness of two groups' centres, less a cost for the logarithm of each one's size."""
    by_embedding, by_space = cosines(products, rows)
    logs, more = np.log(sizes), evenness * fitted.SPREAD_OF_COSTS
    return (
        fitted.MERGE_BY_SPACE * by_space
        - np.log(1.001 - by_embedding)
        - (fitted.COST_OF_SMALLER + more) * np.minimum(logs[rows, None], logs)
        - (fitted.COST_OF_LARGER + more) * np.maximum(logs[rows, None], logs)
    )
