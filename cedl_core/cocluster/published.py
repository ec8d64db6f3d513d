"""The paper preset: binary strings, one co-cluster a search, and a taboo list of those found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cedl_core.arrays import Flags, Matrix
from cedl_core.cocluster.evolution import Assess, Evolution, random_population
from cedl_core.cocluster.fitness import Blocks, Population, block_tables, excess, fitness
from cedl_core.cocluster.table import Cells


@dataclass(frozen=True, eq=False)
class Found:
    """An entry of the taboo list: which of the table's rows and columns a co-cluster holds."""

    documents: Flags
    words: Flags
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


def unassigned(cells: Cells, taboo: Sequence[Found]) -> tuple[Flags, Flags]:
    documents, words = (np.ones(length, bool) for length in cells.by_document.shape)
    for each in taboo:
        documents, words = documents & ~each.documents, words & ~each.words
    return documents, words


def search_in_turn(cells: Cells, k: int, overlap: float, evolution: Evolution) -> Blocks:
    """k − 1 co-clusters are searched for. What they leave is the last."""
    evolution.searches = max(2 * k - 3 if overlap else k - 1, 1)
    turn = _Turn(cells, [], overlap, evolution)
    for _ in range(2 * (k - 1)):  # A search that only replaces an earlier find is made up for.
        wanted = k - len(turn.taboo)
        if wanted == 1 or min(mask.sum() for mask in unassigned(cells, turn.taboo)) < 2:
            break
        found = turn.among_unassigned(1 / wanted)
        if not found.fitness:
            break
        if overlap and turn.taboo:
            found = turn.overlapping(found)
        turn = replace(turn, taboo=admitted(turn.taboo, found, overlap))
    return as_blocks(cells, turn.taboo)


@dataclass(frozen=True, eq=False)
class _Turn:
    """The search for the next co-cluster."""

    cells: Cells
    taboo: list[Found]
    overlap: float
    evolution: Evolution

    def among_unassigned(self, share: float) -> Found:
        """Nearly every random string holds something assigned: such genes go, not such strings."""
        free_documents, free_words = unassigned(self.cells, self.taboo)
        rest = Cells(self.cells.by_document[free_documents][:, free_words])

        def in_whole(best: Population, score: float) -> Found:
            found = _found(rest, best, score)
            documents, words = free_documents.copy(), free_words.copy()
            documents[free_documents], words[free_words] = found.documents, found.words
            return Found(documents, words, score)

        size, shares = self.evolution.how.population, np.array([1 - share, share])
        shape, chance = rest.by_document.shape, self.evolution.chance
        first = partial(random_population, shape, size, shares, chance)
        return self._evolve(first, partial(self._assess, rest, []), in_whole)

    def overlapping(self, start: Found) -> Found:
        """Goes on over the whole table, where the co-cluster may take in what others hold.

        From random strings it would only find the complement of an earlier co-cluster.
        """
        documents, words = (np.array([mask], np.int16) for mask in (start.documents, start.words))
        first = partial(Population(documents, words, 2).select, [0] * self.evolution.how.population)
        assess = partial(self._assess, self.cells, self.taboo)
        return self._evolve(first, assess, partial(_found, self.cells))

    def _evolve(
        self,
        first: Callable[[], Population],
        assess: Assess,
        found: Callable[[Population, float], Found],
    ) -> Found:
        def read(best: Population, score: float) -> Blocks:
            return as_blocks(self.cells, admitted(self.taboo, found(best, score), self.overlap))

        return found(*self.evolution.search(first, assess, read))

    def _assess(
        self, cells: Cells, taboo: list[Found], population: Population
    ) -> tuple[Population, Matrix]:
        scores = fitness(cells, population, self.evolution.how.direction)
        if taboo:
            scores[population.documents.mean(axis=1) > 0.5] = 0
        for each in taboo:
            too_alike = in_common(*population.strings, each) > self.overlap
            scores[too_alike & (scores <= each.fitness)] = 0
        return population, scores


def _found(cells: Cells, best: Population, score: float) -> Found:
    """τ_b is the same with either string inverted.

    So the co-cluster is read as the smaller side of the documents, with the words they overuse.
    """
    side = int(best.documents.mean() <= 0.5)
    word_side = excess(block_tables(cells, best)[0])[side].argmax()
    return Found(best.documents[0] == side, best.words[0] == word_side, score)
