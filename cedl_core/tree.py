"""One hierarchy of a corpus. Every number of clusters is a cut through it."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Tree:
    """Leaves are numbered from left to right, so a cluster is a run of neighbouring leaves."""

    leaves: NDArray[np.int64]
    """Each row's leaf, or -1 for a row in no cluster."""
    opens: NDArray[np.int64]
    """For the border after each leaf but the last, the k at which it first parts two clusters.

    Each of 2, 3, … up to the number of leaves occurs once.
    """
    levels: tuple[int, ...] = ()
    """The good values of k, rising."""
    chosen: int = 1
    """The automatic k, which is one of the levels."""

    @property
    def finest(self) -> int:
        return len(self.opens) + 1

    @cached_property
    def digest(self) -> bytes:
        """The same for equal trees, as a saved one and the one that was built."""
        return blake2b(np.concatenate([self.leaves, self.opens, [self.chosen]]).data).digest()

    def borders(self, k: int) -> NDArray[np.int64]:
        """The first leaf of each of k groups, and then the number of leaves."""
        return np.array([0, *(1 + np.flatnonzero(self.opens <= k)), self.finest])

    def groups_of_leaves(self, k: int) -> NDArray[np.int64]:
        return np.concatenate([[0], np.cumsum(self.opens <= k)]).astype(np.int64)

    def cut(self, k: int) -> NDArray[np.int64]:
        """Each row's group among k, from left to right, or -1. Cuts nest."""
        return np.append(self.groups_of_leaves(k), -1)[self.leaves]

    def branches(self, count: int) -> NDArray[np.int64]:
        """Each row's group, where the run of leaves that the rows span is parted into so many."""
        first = self.leaves.min()
        borders = first + earliest_borders(self.opens[first : self.leaves.max()], count)
        return np.searchsorted(borders, self.leaves)

    def take(self, rows: NDArray[np.int64]) -> "Tree":
        return replace(self, leaves=self.leaves[rows])


def earliest_borders(opens: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """The positions, rising, of those of a run's borders that part it into so many branches."""
    return np.sort(np.argsort(opens, kind="stable")[: count - 1])
