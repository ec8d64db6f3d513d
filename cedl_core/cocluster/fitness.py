"""A population of candidate co-clusterings, and the fitness of all of them at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.cocluster.association import tau_b
from cedl_core.cocluster.table import Cells

Genes = NDArray[np.signedinteger[Any]]
"""Candidates × documents, or candidates × words: the group of each."""

_CELLS_AT_ONCE = 4_000_000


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
