"""The paper preset: binary strings, and one co-cluster a search (Section 4.2)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from cedl_core.arrays import Matrix
from cedl_core.cocluster.association import excess
from cedl_core.cocluster.evolution import Assess, Log, evolve
from cedl_core.cocluster.fitness import Blocks, Population, block_tables, fitness
from cedl_core.cocluster.operators import Breeding, random_population
from cedl_core.cocluster.table import Cells
from cedl_core.cocluster.taboo import Found, admitted, as_blocks, in_common, unassigned


def search_in_turn(
    cells: Cells, k: int, overlap: float, how: Breeding, chance: Generator, log: Log
) -> Blocks:
    """k − 1 co-clusters are searched for. What they leave is the last."""
    log.searches = max(2 * k - 3 if overlap else k - 1, 1)
    turn = _Turn(cells, [], overlap, how, chance, log)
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
    how: Breeding
    chance: Generator
    log: Log

    def among_unassigned(self, share: float) -> Found:
        """Nearly every random string holds something assigned: such genes go, not such strings."""
        free_documents, free_words = unassigned(self.cells, self.taboo)
        rest = Cells(self.cells.by_document[free_documents][:, free_words])

        def in_whole(best: Population, score: float) -> Found:
            found = _found(rest, best, score)
            documents, words = free_documents.copy(), free_words.copy()
            documents[free_documents], words[free_words] = found.documents, found.words
            return Found(documents, words, score)

        size, shares = self.how.population, np.array([1 - share, share])
        first = partial(random_population, rest.by_document.shape, size, shares, self.chance)
        return self._evolve(first, partial(self._assess, rest, []), in_whole)

    def overlapping(self, start: Found) -> Found:
        """Goes on over the whole table, where the co-cluster may take in what others hold.

        From random strings it would only find the complement of an earlier co-cluster.
        """
        documents, words = (
            np.tile(mask.astype(np.int16), (self.how.population, 1))
            for mask in (start.documents, start.words)
        )
        first = partial(Population, documents, words, 2)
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

        return found(*evolve(first, assess, read, self.how, self.chance, self.log))

    def _assess(
        self, cells: Cells, taboo: list[Found], population: Population
    ) -> tuple[Population, Matrix]:
        scores = fitness(cells, population, self.how.direction)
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
