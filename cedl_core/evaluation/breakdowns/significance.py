"""Which counts of a cross-table differ from what chance would give."""

from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Indices

LEVEL = 0.05
SMALL_COUNT = 5


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    freedom: int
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
    p[tested] = holm(_exact_p(*corners.round().astype(np.int64)[:, tested]))
    once_each = sizes.sum() == bases.sum() == total
    overall = _chi_square(counts, expected, inflation) if once_each and tested.any() else None
    return Significance(expected, residuals, p, tested, overall)


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    corrected = np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _exact_p(
    both: Indices, cluster_only: Indices, group_only: Indices, neither: Indices
) -> np.ndarray:
    """The normal curve would mark cells by chance far out in its tail, where counts are small."""
    from scipy.stats import hypergeom

    total = np.maximum(both + cluster_only + group_only + neither, 1)
    urn = hypergeom(total, both + cluster_only, both + group_only)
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
