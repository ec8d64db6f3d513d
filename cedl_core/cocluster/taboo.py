"""The taboo list of the co-clusters found so far, and what it rules out (Section 4.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Matrix
from cedl_core.cocluster.fitness import Blocks
from cedl_core.cocluster.table import Cells

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Found:
    """An entry of the taboo list: which of the table's rows and columns a co-cluster holds."""

    documents: Mask
    words: Mask
    fitness: float


def admitted(taboo: Sequence[Found], found: Found, overlap: float) -> list[Found]:
    """Of two co-clusters with too much in common, only the fitter is kept."""
    rivals = [each for each in taboo if in_common(found.documents, found.words, each) > overlap]
    if any(each.fitness >= found.fitness for each in rivals):
        return list(taboo)
    return [*(each for each in taboo if each not in rivals), found]


def in_common(documents: np.ndarray, words: np.ndarray, other: Found) -> Matrix:
    """The share of the smaller one's rows, or of its columns if that is more, which both hold."""
    by_rows, by_columns = (
        own[..., held].sum(axis=-1) / np.minimum(own.sum(axis=-1), held.sum()).clip(1)
        for own, held in ((documents, other.documents), (words, other.words))
    )
    return np.maximum(by_rows, by_columns)


def as_blocks(cells: Cells, taboo: Sequence[Found]) -> Blocks:
    """The co-clusters on the list, and what they leave as one more.

    A row or column in several belongs mainly to the one where it is most overrepresented.
    """
    documents, words = unassigned(cells, taboo)
    rows = np.column_stack([*(each.documents for each in taboo), documents])
    columns = np.column_stack([*(each.words for each in taboo), words])
    main_rows, main_columns = (
        np.where(own, table @ other / (totals @ other + 1e-9), -1).argmax(axis=1)
        for own, table, other, totals in (
            (rows, cells.by_document, columns, cells.word_totals),
            (columns, cells.by_word, rows, cells.document_totals),
        )
    )
    shared = np.flatnonzero(rows.sum(axis=1) > 1).tolist()
    also_in = {row: tuple(np.flatnonzero(rows[row]).tolist()) for row in shared}
    return Blocks(main_rows, main_columns, also_in)


def unassigned(cells: Cells, taboo: Sequence[Found]) -> tuple[Mask, Mask]:
    documents, words = (np.ones(length, bool) for length in cells.by_document.shape)
    for each in taboo:
        documents, words = documents & ~each.documents, words & ~each.words
    return documents, words
