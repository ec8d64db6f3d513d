"""How good a partition looks, beside others with as many clusters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.cedl.landscape import Landscape
from cedl_core.validity import silhouettes_of_sums

# Beside the silhouette, whose weight is 1.
_SHARED_WORDS, _SEPARATION, _NAMING, _LARGEST = 0.77, 0.093, 0.10, 0.29
_EVENNESS, _EVENNESS_OF_MANY, _PARDON_OF_THE_SMALL = 0.086, 0.033, 0.09
_MANY, _SMALL, _TINY = 25, 0.4, 0.02


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over each cluster. They add up, so a merged partition is judged without a new pass."""

    groups: Indices
    cosines: Matrix
    """Clusters × landmarks, of meanings."""
    sayers: Matrix
    """Clusters × phrases."""
    products: Matrix
    """Clusters × clusters, once for the kernel and once for the words."""

    @classmethod
    def of(cls, landscape: Landscape, groups: Indices) -> "Tally":
        members, discriminant = membership(groups), landscape.discriminant
        words = members @ discriminant.words
        return cls(
            groups,
            members @ landscape.meanings @ landscape.meanings.T,
            dense(members @ landscape.sayings),
            np.array([members @ (members @ discriminant.kernel).T, dense(words @ words.T)]),
        )

    def merged(self, owners: Indices) -> "Tally":
        """`owners` has the new cluster of each old one."""
        parts = np.eye(owners.max() + 1, dtype=np.float32)[owners].T
        products = parts @ self.products @ parts.T
        return Tally(owners[self.groups], parts @ self.cosines, parts @ self.sayers, products)

    @cached_property
    def shares(self) -> Matrix:
        return np.bincount(self.groups) / len(self.groups)

    @cached_property
    def silhouettes(self) -> Matrix:
        return silhouettes_of_sums(self.cosines.T, self.groups, np.bincount(self.groups))

    @cached_property
    def naming(self) -> Matrix:
        """For each cluster, the best correlation of being in it with saying a phrase."""
        both = self.sayers / len(self.groups)
        said = both.sum(axis=0)
        spread = np.outer(self.shares * (1 - self.shares), said * (1 - said)).clip(1e-9) ** 0.5
        return ((both - np.outer(self.shares, said)) / spread).max(axis=1, initial=0)

    @cached_property
    def merit(self) -> float:
        """Tight, far apart, with words and a name of their own, and not lopsided."""
        shares, count = self.shares, len(self.shares)
        if count == 1:
            return -np.inf
        kernel, words = self.products
        others = ~np.eye(count, dtype=bool)
        kernel = kernel / np.outer(shares, shares) / len(self.groups) ** 2
        gaps = kernel.diagonal() + kernel.diagonal()[:, None] - 2 * kernel
        separation = np.log(gaps.min(axis=1, where=others, initial=np.inf).clip(0) + 1e-4)
        lengths = np.sqrt(words.diagonal()) + 1e-9
        shared = (words / np.outer(lengths, lengths)).max(axis=1, where=others, initial=0)
        # Among many clusters, one wrong merge moves the entropy less than it helps the rest.
        evenness = _EVENNESS * np.log(count) + _EVENNESS_OF_MANY * max(count - _MANY, 0)
        return float(
            self.silhouettes.mean()
            + _SEPARATION * separation.mean()
            - _SHARED_WORDS * shares @ shared
            + _NAMING * self.naming.min()
            - evenness * shares @ np.log(shares)
            - _LARGEST * shares.max()
            + _PARDON_OF_THE_SMALL * np.log(_SMALL / count / shares.clip(_TINY)).clip(0).mean()
        )
