"""The landmarks as the search sees them, and moving each to where the others would put it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.assignment.kernel_ridge import KernelRidge, evened
from cedl_core.kmeans import k_means

_FEWEST_MEMBERS = 3
_FINE_ROUNDS = 4


def refine(
    ridge: KernelRidge, groups: Indices, rounds: int, fixed: Indices | None = None
) -> Indices:
    """The new groups, none of them lost. `fixed` landmarks stay."""
    count = int(groups.max()) + 1
    votes = ridge.votes(groups, count)
    for _ in range(rounds):
        wanted = fair_scores(ridge, groups, votes).argmax(axis=1)
        if fixed is not None:
            wanted[fixed] = groups[fixed]
        fewest = np.minimum(np.bincount(groups), _FEWEST_MEMBERS)
        draining = np.bincount(wanted, minlength=count) < fewest
        wanted = np.where(draining[groups], groups, wanted)
        movers = np.flatnonzero(wanted != groups)
        if not len(movers) or len(np.unique(wanted)) < count:
            break
        votes += ridge.votes(wanted[movers], count, movers)
        votes -= ridge.votes(groups[movers], count, movers)
        groups = wanted
    return groups


def fair_scores(ridge: KernelRidge, groups: Indices, votes: Matrix | None = None) -> Matrix:
    """Landmarks × clusters: held out, and comparable between large and small clusters."""
    shares = np.bincount(groups) / np.float32(len(groups))
    return evened(ridge.held_out(groups, votes), shares)


@dataclass(frozen=True, eq=False)
class SearchData:
    places: Matrix
    """Z_d."""
    embeddings: Matrix
    occurrences: csr_array
    """Landmarks × phrases: 1 where it says the phrase."""
    copies: Indices
    ridge: KernelRidge

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def weights(self) -> Matrix:
        """An answer given many times can be a cluster by itself, but outweighs no topic."""
        return np.minimum(self.copies, 3).astype(np.float32)

    def view(self, count: int) -> Matrix:
        """A spectral partition into `count` parts lives in the first `count` dimensions."""
        return unit_rows(self.places[:, :count])

    def fine(self, count: int, seed: int, starts: int = 3) -> Indices:
        groups = k_means(self.view(count), count, seed, starts)
        return refine(self.ridge, groups, _FINE_ROUNDS)
