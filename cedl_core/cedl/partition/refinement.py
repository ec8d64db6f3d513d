"""What the search knows of the landmarks, and how the classifier refines a partition of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import without_draining
from cedl_core.kmeans import k_means

_FINE_ROUNDS = 4


def refine(
    ridge: KernelRidge, groups: Indices, rounds: int, fixed: Indices | None = None
) -> Indices:
    """Move each landmark to where the others would classify it. `fixed` landmarks stay."""
    count = int(groups.max()) + 1
    votes = ridge.votes(groups, count)
    for _ in range(rounds):
        wanted = ridge.held_out_scores(groups, votes).argmax(axis=1)
        if fixed is not None:
            wanted[fixed] = groups[fixed]
        wanted = without_draining(groups, wanted)
        movers = np.flatnonzero(wanted != groups)
        if not len(movers):
            break
        votes += ridge.votes(wanted[movers], count, movers)
        votes -= ridge.votes(groups[movers], count, movers)
        groups = wanted
    return groups


@dataclass(frozen=True, eq=False)
class SearchData:
    coordinates: Matrix
    """Z_d."""
    embeddings: Matrix
    occurrences: csr_array
    """Landmarks × phrases: 1 where the phrase occurs."""
    copies: Indices
    ridge: KernelRidge

    def __len__(self) -> int:
        return len(self.coordinates)

    @cached_property
    def weights(self) -> Matrix:
        """An answer given many times can be a cluster by itself, but outweighs no topic."""
        return np.minimum(self.copies, 3).astype(np.float32)

    def view(self, count: int) -> Matrix:
        """A spectral partition into `count` parts lives in the first `count` dimensions."""
        return unit_rows(self.coordinates[:, :count])

    def fine(self, count: int, seed: int, starts: int = 3) -> Indices:
        groups = k_means(self.view(count), count, seed, starts)
        return refine(self.ridge, groups, _FINE_ROUNDS)
