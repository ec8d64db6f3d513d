"""The one test of whether a cluster's share differs between two sets of rows.

It is Fisher's exact test on effective counts, which allow for weights and for the likeness of one
document's passages. Without either, the effective counts are the counts.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Indices
from cedl_core.evaluation.breakdowns.groups import indicator_matrix
from cedl_core.evaluation.breakdowns.hypergeometric import hypergeometric_tail

_NOISE = 1e-12
"""What is left of a sum of squares, relative to its terms, when they cancel."""


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over rows, as clusters × groups. Those of separate groups add up."""

    sums: np.ndarray
    """With y a source's weight in the cluster, and n its whole weight: Σy, Σy², Σyn and the rows in
    the cluster; then Σn, Σn², the rows' squared weights, the rows, and the sources."""

    @classmethod
    def of(
        cls, clusters: csr_array, groups: csr_array, weights: np.ndarray, sources: Indices | None
    ) -> Self:
        """The matrices have a row for each weight. Rows of one source are not independent."""
        rows, places = groups.nonzero()
        count = groups.shape[1]
        owners = (rows if sources is None else sources[rows]).astype(np.int64)
        keys, unit_of = np.unique(owners * count + places, return_inverse=True)
        shape = len(keys), len(weights)
        units = csr_array((weights[rows], (unit_of, rows)), shape=shape)
        plain = csr_array((np.ones(len(rows)), (unit_of, rows)), shape=shape)
        by_group = indicator_matrix(keys % count, np.arange(len(keys)), (count, len(keys)))
        inside, whole = units @ clusters, units.sum(axis=1)
        of_cells = inside, inside.power(2), inside.multiply(whole[:, None]), plain @ clusters
        of_groups = (
            whole,
            whole**2,
            units.power(2).sum(axis=1),
            plain.sum(axis=1),
            1.0 * (whole > 0),
        )
        sums = [(by_group @ each).toarray().T for each in of_cells]
        return cls(np.stack(np.broadcast_arrays(*sums, *(by_group @ each for each in of_groups))))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.sums + other.sums)

    def __sub__(self, other: Self) -> Self:
        left = self.sums - other.sums
        return type(self)(np.where(left[-1] > 0, np.maximum(left, 0), 0))

    def joined(self, parts: np.ndarray) -> Self:
        """`parts` is groups × new groups, with 1 where the one is part of the other."""
        return type(self)(self.sums @ parts)

    @property
    def counts(self) -> Indices:
        """Rows in the cluster, unweighted."""
        return self.sums[3].round().astype(np.int64)

    @property
    def bases(self) -> Indices:
        """Rows in the group, unweighted."""
        return self.sums[7].round().astype(np.int64)

    @property
    def sources(self) -> Indices:
        """Respondents or documents in the group."""
        return self.sums[8].round().astype(np.int64)

    @property
    def weighted_counts(self) -> np.ndarray:
        return self.sums[0]

    @property
    def weighted_bases(self) -> np.ndarray:
        return self.sums[4]

    @cached_property
    def shares(self) -> np.ndarray:
        return np.minimum(_ratio(self.weighted_counts, self.weighted_bases), 1)

    @property
    def effective_bases(self) -> np.ndarray:
        """Kish's, of the rows."""
        return _ratio(self.weighted_bases**2, self.sums[6])

    @property
    def effective_sources(self) -> np.ndarray:
        """Kish's, of the respondents or documents."""
        return _ratio(self.weighted_bases**2, self.sums[5])

    @cached_property
    def variances(self) -> np.ndarray:
        """Of the shares, by Taylor linearisation."""
        squares, products, whole = self.sums[[1, 2, 5]]
        spread = squares - 2 * self.shares * products + self.shares**2 * whole
        return _ratio(np.where(spread > _NOISE * whole, spread, 0), self.weighted_bases**2)

    @cached_property
    def worth(self) -> np.ndarray:
        """Korn and Graubard's effective size: the independent rows that have the same variance."""
        size = _ratio(self.shares * (1 - self.shares), self.variances)
        return np.where(size > 0, np.minimum(size, self.effective_bases), self.effective_bases)


@dataclass(frozen=True, eq=False)
class Difference:
    """Between two sets of rows that do not overlap. Every array is clusters × comparisons."""

    one: Tally
    other: Tally

    @cached_property
    def both(self) -> Tally:
        return self.one + self.other

    @cached_property
    def table(self) -> np.ndarray:
        """Effective counts: in the cluster and outside it, for the one and then the other."""
        # A side with no row in the cluster shows no variance of its own, so both together set a
        # limit too.
        shares = self.both.shares
        spread = _ratio(self.both.variances * self.both.effective_sources, shares * (1 - shares))
        corners = []
        for side in (self.one, self.other):
            size = np.minimum(side.worth, _ratio(side.effective_sources, spread))
            corners += [size * side.shares, size * (1 - side.shares)]
        return np.stack(corners)

    @cached_property
    def tested(self) -> Flags:
        return self._margins > 0

    @cached_property
    def z(self) -> np.ndarray:
        """Haberman's adjusted residual, or 0 where there is nothing to test."""
        a, b, c, d = self.table
        return (a * d - b * c) * np.sqrt(_ratio(self.table.sum(axis=0), self._margins))

    def p(self, wanted: Flags) -> np.ndarray:
        """Two-sided, and 1 where it is not wanted.

        The normal curve would give findings by chance far out in its tail, where counts are small.
        """
        a, b, c, d = self.table[:, wanted].round().astype(np.int64)
        # The smaller tail is the lower one of whichever of the first two cells falls short.
        short = a * d < b * c
        urn = np.maximum(a + b + c + d, 1), np.where(short, a + c, b + d), a + b
        p = np.ones(wanted.shape)
        p[wanted] = np.minimum(2 * hypergeometric_tail(np.where(short, a, b), *urn), 1)
        return p

    @cached_property
    def _margins(self) -> np.ndarray:
        a, b, c, d = self.table
        return (a + b) * (c + d) * (a + c) * (b + d)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """0 where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 0)
