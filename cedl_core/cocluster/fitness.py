"""Goodman and Kruskal's τ_b and χ², and the fitness of a whole population at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.cocluster.table import Cells

Genes = NDArray[np.signedinteger[Any]]
"""Candidates × documents, or candidates × words: the group of each."""

_CELLS_AT_ONCE = 4_000_000


def tau_b(tables: Matrix) -> Matrix:
    """Eq. 5, for one table or a stack: how much knowing the column helps to guess the row.

    The paper sums f_i.² over j, but it must be over i. With one row τ_b is 0/0, taken as 0.
    """
    shares = _shares(tables)
    guessed_blind = np.square(shares.sum(axis=-1)).sum(axis=-1)
    guessed = (np.square(shares).sum(axis=-2) * _inverse(shares.sum(axis=-2))).sum(axis=-1)
    return ((guessed - guessed_blind) * _inverse(1 - guessed_blind, least=1e-6)).clip(0, 1)


def chi_squared(table: Matrix | csr_array) -> float:
    """Eq. 1 of a lexical table, or Eq. 2 of its block table. Both use relative frequencies."""
    counts = csr_array(table, dtype=float)
    by_row = (counts * counts) @ _inverse(counts.sum(axis=0))
    return max(float(by_row @ _inverse(counts.sum(axis=1))) - 1, 0.0)


def chi_squared_distances(table: Matrix | csr_array, others: Any = None) -> Matrix:
    """Eq. 3, from each row to each row of `others` (the table's own unless given).

    For Eq. 4, pass the transposed table. As in the paper, no square root is taken.
    """
    counts = csr_array(table, dtype=float)
    stretch = np.sqrt(counts.sum() * _inverse(counts.sum(axis=0)))
    left, right = (
        csr_array(each * _inverse(each.sum(axis=1))[:, None] * stretch)
        for each in (counts, counts if others is None else csr_array(others, dtype=float))
    )
    lengths = (left * left).sum(axis=1)[:, None] + (right * right).sum(axis=1)
    return (lengths - 2 * dense(left @ right.T)).clip(0)


def excess(table: Matrix) -> Matrix:
    """f_ij − f_i. f_.j: each cell's share beyond what independence would give it."""
    shares = _shares(table)
    return shares - np.outer(shares.sum(axis=1), shares.sum(axis=0))


def _shares(tables: Matrix) -> Matrix:
    counts = np.asarray(tables, float)
    return counts * _inverse(counts.sum(axis=(-2, -1), keepdims=True))


def _inverse(values: Matrix, least: float = 1e-12) -> Matrix:
    """An empty row or column adds nothing to any of the sums."""
    return np.where(values > least, 1 / np.maximum(values, least), 0)


@dataclass(frozen=True, eq=False)
class Population:
    """With two groups these are the paper's binary strings S^r and S^c, and 1 means inside."""

    documents: Genes
    words: Genes
    groups: int

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def strings(self) -> tuple[Genes, Genes]:
        return self.documents, self.words

    @property
    def length(self) -> int:
        return self.documents.shape[1] + self.words.shape[1]

    def select(self, candidates: Indices | list[int] | slice) -> "Population":
        return Population(self.documents[candidates], self.words[candidates], self.groups)

    def batches(self) -> Iterator["Population"]:
        """Parts whose indicators fit in memory, however many groups there are."""
        size = max(1, _CELLS_AT_ONCE // (self.length * self.groups))
        return (self.select(slice(start, start + size)) for start in range(0, len(self), size))


@dataclass(frozen=True, eq=False)
class Blocks:
    """One co-clustering: the co-cluster of each row and of each column of the table."""

    documents: Indices
    words: Indices
    also_in: Mapping[int, tuple[int, ...]] | None = None
    """All the co-clusters of each row that has several, where the preset has a rule for that."""

    @property
    def count(self) -> int:
        return int(max(self.documents.max(), self.words.max())) + 1

    def table(self, cells: csr_array) -> Matrix:
        """Document groups × word groups (w_rc in Eq. 2, before it is made relative)."""
        rows, columns = membership(self.documents, self.count), membership(self.words, self.count)
        return dense(rows @ cells @ columns.T)


def fitness(cells: Cells, population: Population, direction: str = "documents") -> Matrix:
    """τ_b of each candidate's block table. `direction` says whose groups are to be guessed.

    On a bare submatrix, two documents with a word each would score 1.
    """
    tables = np.concatenate([block_tables(cells, part) for part in population.batches()])
    return directed_tau_b(tables, direction)


def directed_tau_b(tables: Matrix, direction: str) -> Matrix:
    return tau_b(tables if direction == "documents" else tables.swapaxes(-2, -1))


def block_tables(cells: Cells, population: Population) -> Matrix:
    """Candidates × document groups × word groups, in two matrix products.

    The last word group is what the others leave, which halves the work for binary strings.
    """
    size, groups = len(population), population.groups
    sums = group_sums(cells.by_document, population.words, groups - 1)
    places = (population.documents.T + groups * np.arange(size, dtype=np.int32)).ravel()
    ones, starts = np.ones(len(places), np.float32), np.arange(len(places) + 1, dtype=np.int32)
    gather = csc_array((ones, places, starts), shape=(size * groups, len(places)))
    leading = gather @ sums.reshape(len(places), groups - 1)
    last = gather @ np.repeat(cells.document_totals, size) - leading.sum(axis=1)
    return np.column_stack([leading, last.clip(0)]).reshape(size, groups, groups)


def group_sums(table: csr_array, genes: Genes, groups: int) -> Matrix:
    """Rows × candidates × groups: each row's total over the columns of each group."""
    indicators = np.ascontiguousarray(genes.T)[:, :, None] == np.arange(groups, dtype=genes.dtype)
    sums = table @ indicators.reshape(genes.shape[1], -1).astype(np.float32)
    return sums.reshape(table.shape[0], len(genes), groups)
