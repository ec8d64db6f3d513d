"""The partition that the proposals near one scale agree on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, dense, membership, renumbered
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import FEWEST_MEMBERS, refine, without_draining
from cedl_core.cedl.partition.merging import Merge, cosines, merged, merges
from cedl_core.cedl.partition.proposals import Ballots

_WINDOW = 0.08
"""In the logarithm of k. A proposal at another scale answers another question."""
_VOTERS, _LEADERS = 64, 8
_SHARE_IN_ATOMS = 0.8
_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Votes:
    rows: csr_array
    """Two landmarks' inner product is the share of the vote that puts them together."""
    voters: Indices
    """Proposals × landmarks, the heaviest first."""

    @classmethod
    def near(cls, k: int, ballots: Ballots) -> "Votes":
        distances = {scale: (np.log(scale / k) / _WINDOW) ** 2 / 2 for scale in ballots}
        nearest = sorted(distances, key=distances.__getitem__)[:3]
        least = distances[nearest[0]]
        weights = np.hstack([np.exp(least - distances[s]) * ballots[s].weights for s in nearest])
        heaviest = np.argsort(-weights, kind="stable")[:_VOTERS]
        voters = np.vstack([ballots[each].groups for each in nearest])[heaviest].astype(np.int64)
        counts = voters.max(axis=1) + 1
        roots = np.sqrt(weights[heaviest] / weights[heaviest].sum()).astype(np.float32)
        columns = (voters.T + np.cumsum(counts) - counts).ravel()
        starts = np.arange(0, voters.size + 1, len(voters))
        return cls(csr_array((np.tile(roots, voters.shape[1]), columns, starts)), voters)

    def partition(self, k: int, parents: Indices, ridge: KernelRidge, size_cost: float) -> Indices:
        """At most k groups, each inside one of the parents."""
        atoms = self._atoms(parents)
        steps = max(atoms.max() + 1 - k, 0)
        path = islice(self.merges(atoms, parents, size_cost), steps)
        groups = np.where(atoms < 0, -1, merged(atoms, path))
        owners = _parents_of(groups, parents)
        barred = np.where(parents[:, None] == owners, np.float32(0), np.float32(-np.inf))
        for _ in range(_ROUNDS):  # k-means on the votes, which also places the strays.
            members = membership(groups)
            centres = dense(members @ self.rows) / members.sum(axis=1)[:, None]
            nearness = self.rows @ centres.T - np.vecdot(centres, centres) / 2 + barred
            wanted = nearness.argmax(axis=1)
            groups = without_draining(np.where(groups < 0, wanted, groups), wanted)
        return refine(ridge, groups, barred)

    def merges(self, groups: Indices, parents: Indices, size_cost: float) -> Iterator[Merge]:
        """Those that the same proposals put together go first."""
        members = membership(groups)
        sums = dense(members @ self.rows)
        products, sizes = (sums @ sums.T)[None], members.sum(axis=1)
        return merges(products, sizes, partial(_likeness, size_cost), _parents_of(groups, parents))

    def _atoms(self, parents: Indices) -> Indices:
        """Sets of landmarks that the heaviest proposals all keep together. A stray has -1."""
        atoms = parents
        for rank, groups in enumerate(self.voters[:_LEADERS]):
            finer = renumbered(atoms * (groups.max() + 1) + groups)
            if rank and np.mean(np.bincount(finer)[finer] >= FEWEST_MEMBERS) < _SHARE_IN_ATOMS:
                break
            atoms = finer
        is_sound = np.bincount(atoms)[atoms] >= FEWEST_MEMBERS
        # A parent that has only strays stays whole.
        is_whole = np.bincount(parents, is_sound)[parents] == 0
        atoms = np.select([is_whole, is_sound], [atoms.max() + 1 + parents, atoms], -1)
        return np.where(atoms < 0, -1, np.searchsorted(np.unique(atoms[atoms >= 0]), atoms))


def _parents_of(groups: Indices, parents: Indices) -> Indices:
    """For each group, the parent that it lies in. Both have one entry a landmark."""
    owners = np.zeros(groups.max() + 1, np.int64)
    owners[groups[groups >= 0]] = parents[groups >= 0]
    return owners


def _likeness(size_cost: float, products: Matrix, sizes: Matrix, rows: slice) -> Matrix:
    return (cosines(products, rows)[0] - 1.001) / (1 / sizes[rows, None] + 1 / sizes) ** size_cost
