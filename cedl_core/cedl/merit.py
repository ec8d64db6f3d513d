"""How good a partition looks, beside others with as many clusters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.cedl.landscape import Landscape
from cedl_core.validity import silhouettes_of_sums

# Beside the silhouette, whose weight is 1.
_MISFITS, _SHARED_WORDS, _NAMING, _WORST_NAMING = 0.37, 0.69, 0.24, 0.077
_EVENNESS, _EVENNESS_OF_MANY, _MANY, _LARGEST = 0.062, 0.021, 25, 0.31


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over each cluster. They add up, so a merged partition is judged without a new pass."""

    groups: Indices
    cosines: Matrix
    """Clusters × landmarks, of meanings."""
    sayers: Matrix
    """Clusters × phrases."""
    word_products: Matrix
    """Clusters × clusters."""

    @classmethod
    def of(cls, landscape: Landscape, groups: Indices) -> "Tally":
        members = membership(groups)
        words = members @ landscape.discriminant.words
        return cls(
            groups,
            members @ landscape.meanings @ landscape.meanings.T,
            dense(members @ landscape.sayings),
            dense(words @ words.T),
        )

    def merged(self, owners: Indices) -> "Tally":
        """`owners` has the new cluster of each old one."""
        parts = np.eye(owners.max() + 1, dtype=np.float32)[owners].T
        products = parts @ self.word_products @ parts.T
        return Tally(owners[self.groups], parts @ self.cosines, parts @ self.sayers, products)

    @cached_property
    def shares(self) -> Matrix:
        return np.bincount(self.groups) / len(self.groups)

    @cached_property
    def silhouettes(self) -> Matrix:
        return silhouettes_of_sums(self.cosines.T, self.groups, np.bincount(self.groups))

    @property
    def misfits(self) -> float:
        """The share of landmarks that lie nearer another cluster."""
        return float((self.silhouettes < 0).mean())

    @cached_property
    def naming(self) -> Matrix:
        """For each cluster, the best correlation of being in it with saying a phrase."""
        both = self.sayers / len(self.groups)
        said = both.sum(axis=0)
        spread = np.outer(self.shares * (1 - self.shares), said * (1 - said)).clip(1e-9) ** 0.5
        return ((both - np.outer(self.shares, said)) / spread).max(axis=1, initial=0)

    @cached_property
    def merit(self) -> float:
        """Tight, with words and a name of their own, and not lopsided."""
        shares, count = self.shares, len(self.shares)
        if count == 1:
            return -np.inf
        lengths = np.sqrt(self.word_products.diagonal()) + 1e-9
        shared = (self.word_products / np.outer(lengths, lengths) - np.eye(count)).max(axis=1)
        # Among many clusters, one wrong merge moves the entropy less than it helps the rest.
        evenness = _EVENNESS * np.log(count) + _EVENNESS_OF_MANY * max(count - _MANY, 0)
        return float(
            self.silhouettes.mean()
            - _MISFITS * self.misfits
            - _SHARED_WORDS * shares @ shared
            + _NAMING * self.naming.mean()
            + _WORST_NAMING * self.naming.min()
            - evenness * shares @ np.log(shares)
            - _LARGEST * shares.max()
        )
