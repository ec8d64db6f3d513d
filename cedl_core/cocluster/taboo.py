"""The paper preset: binary strings, one co-cluster a search, and a taboo list (Section 4.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cedl_core.arrays import Matrix
from cedl_core.cocluster.association import excess
from cedl_core.cocluster.evolution import Log, evolve
from cedl_core.cocluster.fitness import Blocks, Population, block_tables, fitness
from cedl_core.cocluster.operators import Breeding, random_population
from cedl_core.cocluster.table import Cells

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Found:
    """An entry of the taboo list: which of the table's rows and columns a co-cluster holds."""

    documents: Mask
    words: Mask
    fitness: float


def search_in_turn(
    cells: Cells, k: int, overlap: float, how: Breeding, chance: Generator, log: Log
) -> list[Found]:
    """k − 1 co-clusters. What they leave is the last."""
    taboo: list[Found] = []
    for _ in range(2 * (k - 1)):  # A search that only replaces an earlier find is made up for.
        documents, words = _free(cells, taboo)
        if len(taboo) == k - 1 or log.stopped or min(documents.sum(), words.sum()) < 2:
            break
        shares = np.array([k - len(taboo) - 1, 1]) / (k - len(taboo))
        first = random_population(cells.by_document.shape, how.population, shares, chance)
        if overlap:
            first.documents[:, ~documents], first.words[:, ~words] = 0, 0
            assess = partial(_assess, cells, how.direction, taboo, overlap)
            found = _found(cells, *evolve(first, assess, how, chance, log))
        else:
            found = _among_free(cells, first, (documents, words), how, chance, log)
        if not (found.fitness and found.documents.any()):
            break
        taboo = admitted(taboo, found, overlap)
    return taboo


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


def as_blocks(cells: Cells, taboo: Sequence[Found]) -> tuple[Blocks, dict[int, tuple[int, ...]]]:
    """One co-cluster for each row and column, and all the co-clusters of the rows in several.

    A row or column in several belongs mainly to the one where it is most overrepresented.
    """
    documents, words = _free(cells, taboo)
    rows = np.column_stack([*(each.documents for each in taboo), documents])
    columns = np.column_stack([*(each.words for each in taboo), words])
    main = (
        np.where(own, table @ other / (totals @ other + 1e-9), -1).argmax(axis=1)
        for own, table, other, totals in (
            (rows, cells.by_document, columns, cells.word_totals),
            (columns, cells.by_word, rows, cells.document_totals),
        )
    )
    shared = np.flatnonzero(rows.sum(axis=1) > 1).tolist()
    return Blocks(*main), {row: tuple(np.flatnonzero(rows[row]).tolist()) for row in shared}


def _free(cells: Cells, taboo: Sequence[Found]) -> tuple[Mask, Mask]:
    documents, words = (np.ones(length, bool) for length in cells.by_document.shape)
    for each in taboo:
        documents, words = documents & ~each.documents, words & ~each.words
    return documents, words


def _among_free(
    cells: Cells,
    first: Population,
    free: tuple[Mask, Mask],
    how: Breeding,
    chance: Generator,
    log: Log,
) -> Found:
    """Nearly every random string holds something assigned, so such genes go, not such strings."""
    documents, words = (mask.copy() for mask in free)
    rest = Cells(cells.by_document[documents][:, words])
    first = Population(first.documents[:, documents], first.words[:, words], 2)
    found = _found(
        rest, *evolve(first, partial(_assess, rest, how.direction, (), 0), how, chance, log)
    )
    documents[free[0]], words[free[1]] = found.documents, found.words
    return Found(documents, words, found.fitness)


def _assess(
    cells: Cells, direction: str, taboo: Sequence[Found], overlap: float, population: Population
) -> tuple[Population, Matrix]:
    scores = fitness(cells, population, direction)
    for each in taboo:
        discarded = (in_common(*population.strings, each) > overlap) & (scores <= each.fitness)
        scores[discarded] = 0
    return population, scores


def _found(cells: Cells, best: Population, score: float) -> Found:
    """τ_b is the same with either string inverted.

    So the co-cluster is read as the smaller side of the documents, with the words they overuse.
    """
    side = int(best.documents.mean() <= 0.5)
    word_side = excess(block_tables(cells, best)[0])[side].argmax()
    return Found(best.documents[0] == side, best.words[0] == word_side, score)
