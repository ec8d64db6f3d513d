"""Clusters against groups: counts, shares, and which of them differ from chance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Cluster, Clustering
from cedl_core.evaluation.breakdowns.groups import Groups, indicator_matrix

LEVEL = 0.05
SMALL_COUNT = 5
COUNT, OF_GROUP, OF_CLUSTER = "Documents", "% of group", "% of cluster"
MEASURES = (OF_GROUP, COUNT, OF_CLUSTER)


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    degrees_of_freedom: int
    p: float
    cramers_v: float


@dataclass(frozen=True, eq=False)
class Significance:
    """Every array is clusters × groups. A cell that cannot be tested has the residual 0."""

    expected: np.ndarray
    residuals: np.ndarray
    """Haberman's adjusted residuals."""
    p: np.ndarray
    """Two-sided and exact, then corrected for the number of cells by Holm's method."""
    tested: np.ndarray
    overall: ChiSquare | None
    """None where a document counts in several cells, for which χ² does not hold."""

    @property
    def marks(self) -> Indices:
        """1 for more than chance gives, -1 for fewer, 0 for the rest."""
        return np.where(self.p < LEVEL, np.sign(self.residuals), 0).astype(np.int64)

    @property
    def small_cells(self) -> int:
        return int(np.count_nonzero(self.expected[self.tested] < SMALL_COUNT))

    @property
    def too_small(self) -> bool:
        """Cochran's rule: a fifth of the cells expect under 5, or one expects under 1."""
        expected = self.expected[self.tested]
        return bool(self.small_cells > len(expected) / 5 or (expected < 1).any())


def significance_of(
    counts: Indices, sizes: Indices, bases: Indices, total: int, inflation: np.ndarray
) -> Significance:
    """`sizes` and `bases` count the documents of each cluster and each group, out of `total`.

    Each cell is a 2 × 2 table of its own (in the cluster or not, in the group or not), which stays
    valid when clusters or groups overlap. `inflation` has each cluster's design effect: how many
    rows are worth one independent row.
    """
    inflation = np.broadcast_to(inflation[:, None], counts.shape)
    in_cluster, in_group = sizes[:, None] / max(total, 1), bases / max(total, 1)
    expected = in_cluster * in_group * total
    variance = expected * (1 - in_cluster) * (1 - in_group) * inflation
    tested = variance > 0
    residuals, p = np.zeros(counts.shape), np.ones(counts.shape)
    residuals[tested] = (counts - expected)[tested] / np.sqrt(variance[tested])
    rest = sizes[:, None] - counts
    corners = np.stack([counts, rest, bases - counts, total - bases - rest]) / inflation
    p[tested] = holm(_exact_p(corners.round().astype(np.int64)[:, tested]))
    once_each = sizes.sum() == bases.sum() == total
    overall = _chi_square(counts, expected, inflation) if once_each and tested.any() else None
    return Significance(expected, residuals, p, tested, overall)


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    corrected = np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _exact_p(corners: Indices) -> np.ndarray:
    """The normal curve would mark cells by chance far out in its tail, where counts are small."""
    from scipy.stats import hypergeom

    both, cluster_only, group_only, _ = corners
    urn = hypergeom(np.maximum(corners.sum(axis=0), 1), both + cluster_only, both + group_only)
    at_most, at_least = urn.cdf(both), urn.sf(both - 1)
    return np.minimum(2 * np.minimum(at_most, at_least), 1)


def _chi_square(counts: Indices, expected: np.ndarray, inflation: np.ndarray) -> ChiSquare:
    from scipy.special import chdtrc

    filled = expected > 0
    terms = (counts - expected)[filled] ** 2 / expected[filled]
    statistic = float((terms / inflation[filled]).sum())
    rows, columns = int(filled.any(axis=1).sum()) - 1, int(filled.any(axis=0).sum()) - 1
    strength = float(np.sqrt(terms.sum() / counts.sum() / min(rows, columns)))
    return ChiSquare(statistic, rows * columns, float(chdtrc(rows * columns, statistic)), strength)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Arrays are clusters × groups. Rows that are in no cluster count nowhere."""

    clustering: Clustering
    groups: Groups
    further: bool = False
    """Whether a document counts in its further clusters as well as its main one."""
    sources: Indices | None = None
    """Where the rows are passages, each one's document."""
    duplicates: int = 0
    """How many of the rows in no cluster were left out as duplicates."""

    @cached_property
    def clusters(self) -> list[Cluster]:
        return [each for each in self.clustering.clusters if self._members[:, [each.number]].nnz]

    @cached_property
    def counts(self) -> Indices:
        return (self._members.T @ self.groups.members).toarray()[self._numbers]

    @cached_property
    def sizes(self) -> Indices:
        """Documents in each cluster."""
        return self._members.sum(axis=0)[self._numbers]

    @cached_property
    def bases(self) -> Indices:
        """Documents in each group."""
        return self._placed @ self.groups.members

    @property
    def total(self) -> int:
        return int(self._placed.sum())

    @property
    def noun(self) -> str:
        return "document" if self.sources is None else "passage"

    @property
    def source_count(self) -> int:
        return self.total if self.sources is None else len(set(self.sources[self._placed > 0]))

    def title_of(self, measure: str) -> str:
        return f"{self.noun}s".capitalize() if measure == COUNT else measure

    @cached_property
    def few_sources(self) -> bool:
        """Whether the groups' passages come from too few documents for a test to find much.

        With one speech a year, a change over the years cannot be told from one between speeches.
        """
        if self.sources is None:
            return False
        documents = self._by_source(self._placed) @ self.groups.members[:, : self.groups.known]
        counts = (documents > 0).sum(axis=0)
        # As in Cochran's rule, each cell should expect a few independent observations.
        shares = self.sizes / max(self.total, 1)
        worth = np.outer(shares / self._design_effects(self._placed), self.bases[: len(counts)])
        few = (np.minimum(worth, counts) < SMALL_COUNT)[:, counts > 0]
        return bool(few.sum() > few.size / 5)

    @cached_property
    def significance(self) -> Significance:
        """Rows whose value is missing take no part: they are not a group like the others."""
        known = np.arange(len(self.groups.names)) < self.groups.known
        rows = self._placed * np.minimum(self.groups.members @ known.astype(np.int64), 1)
        sizes = (rows @ self._members)[self._numbers]
        table = self.counts * known, sizes, self.bases * known, int(rows.sum())
        return significance_of(*table, self._design_effects(rows))

    def values(self, measure: str) -> np.ndarray:
        """Counts, or shares from 0 to 1. A share of no documents is NaN."""
        if measure == COUNT:
            return self.counts
        bases = self.bases if measure == OF_GROUP else self.sizes[:, None]
        return self.counts / np.where(bases > 0, bases, np.nan)

    def rows_in(self, cluster: int, group: int) -> Indices:
        """The rows of a cell, given by its place in the table, most typical first."""
        number = int(self._numbers[cluster])
        rows = self._members[:, [number]].multiply(self.groups.members[:, [group]]).nonzero()[0]
        main = self.clustering.rows_of(number)
        return np.append(main[np.isin(main, rows)], np.setdiff1d(rows, main))

    def cells(self) -> pd.DataFrame:
        """One row a cell, with every figure."""
        clusters, groups = np.indices(self.counts.shape).reshape(2, -1)
        tests = self.significance
        figures = {"expected": tests.expected, "residual": tests.residuals, "p": tests.p}
        return pd.DataFrame(
            {
                "cluster": self._numbers[clusters],
                "cluster_label": [self.clusters[each].label for each in clusters],
                "group": [self.groups.names[each] for each in groups],
                "documents": self.counts.ravel(),
                "share_of_group": self.values(OF_GROUP).ravel(),
                "share_of_cluster": self.values(OF_CLUSTER).ravel(),
                **{name: np.where(tests.tested, x, np.nan).ravel() for name, x in figures.items()},
                "stands_out": np.array(["", "more", "fewer"])[tests.marks.ravel()],
            }
        )

    def _design_effects(self, rows: Indices) -> np.ndarray:
        """How much more each cluster varies between documents than independent passages would."""
        if self.sources is None or not rows.any():
            return np.ones(len(self.clusters))
        documents = self._by_source(rows)
        inside, lengths = (documents @ self._members)[:, self._numbers], documents.sum(axis=1)
        shares = inside.sum(axis=0) / rows.sum()
        # The sum over documents of (inside - share × length)², expanded so that it stays sparse.
        spread = inside.power(2).sum(axis=0) - 2 * shares * (lengths @ inside)
        spread += shares**2 * (lengths @ lengths)
        return np.maximum(spread / np.maximum(rows.sum() * shares * (1 - shares), 1e-9), 1)

    def _by_source(self, rows: Indices) -> csr_array:
        """Documents × passages, of the rows that are marked 1."""
        return csr_array((rows, (self.sources, np.arange(len(rows)))))

    @cached_property
    def _placed(self) -> Indices:
        return (self.clustering.assignments != UNPLACED).astype(np.int64)

    @cached_property
    def _numbers(self) -> Indices:
        return np.array([each.number for each in self.clusters], np.int64)

    @cached_property
    def _members(self) -> csr_array:
        """Rows × cluster numbers."""
        rows = np.flatnonzero(self._placed)
        pairs = np.column_stack([rows, self.clustering.assignments[rows]])
        also_in = self.clustering.also_in if self.further else {}
        more = [(row, each) for row, own in also_in.items() if self._placed[row] for each in own]
        rows, numbers = np.vstack([pairs, np.array(more, np.int64).reshape(-1, 2)]).T
        shape = len(self._placed), max(self.clustering.labels, default=0) + 1
        return indicator_matrix(rows, numbers, shape).tocsc()
