"""One generation of the published genetic search, on the lesson's documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Matrix, dense
from cedl_core.cache import Stage
from cedl_core.cocluster.evolution import (
    Brood,
    Curves,
    breed,
    breeding_for,
    diversity,
    random_population,
)
from cedl_core.cocluster.fitness import Population, block_tables, fitness
from cedl_core.cocluster.table import Cells, lexical_table
from cedl_core.lesson.stages import document_name, read
from cedl_core.settings import Settings

LAST_GENERATION = 100
_WORDS = 16


@dataclass(frozen=True)
class GeneticChoices:
    """The settings of these names, and which generation to watch being bred."""

    generation: int = 1
    population: int = 8
    tournament: int = 2
    crossover: float = 0.6
    mutation: float = 0.04
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Generation:
    table: pd.DataFrame
    """The lexical table."""
    parents: Population
    fitness: Matrix
    brood: Brood
    new_fitness: Matrix
    best_blocks: pd.DataFrame
    """The block table of the fittest parent."""
    curves: Curves
    """From the random start to the children."""

    @cached_property
    def parent_names(self) -> list[str]:
        return [chr(ord("A") + place) for place in range(len(self.parents))]

    @property
    def child_names(self) -> list[str]:
        return [f"Child {place + 1}" for place in range(len(self.parents))]

    @property
    def tournaments(self) -> pd.DataFrame:
        def described(child: int, side: int) -> str:
            contestants = (
                f"{self.parent_names[each]} ({self.fitness[each]:.3f})"
                for each in self.brood.contestants[child, side]
            )
            contest = " v ".join(contestants) if child else "the fittest, kept as it is"
            return f"{self.parent_names[self.brood.parents[child, side]]}  ←  {contest}"

        rows = [[described(child, side) for side in (0, 1)] for child in range(len(self.parents))]
        return pd.DataFrame(rows, self.child_names, ["First parent", "Second parent"])

    @property
    def from_second_parent(self) -> np.ndarray:
        """Children × genes."""
        cuts = zip(self.table.shape, self.brood.cuts.T, strict=True)
        return np.hstack([np.arange(length) >= cut[:, None] for length, cut in cuts])

    @property
    def flipped(self) -> np.ndarray:
        """Children × genes."""
        return np.hstack(self.brood.crossed.strings) != np.hstack(self.brood.children.strings)


def watch_generation(texts: Sequence[str], choices: GeneticChoices) -> Generation:
    given = {name: value for name, value in vars(choices).items() if name != "generation"}
    settings = Settings(method="genetic", preset="paper", max_words=_WORDS, **given)
    table = _typed_order(texts, settings)
    cells, rng = Cells(csr_array(table.to_numpy())), np.random.default_rng(choices.seed)
    breeding = breeding_for(settings, cells.by_document, 2)
    populations = [random_population(table.shape, breeding.population, np.full(2, 0.5), rng)]
    scores = [fitness(cells, populations[0])]
    for _ in range(choices.generation):
        brood = breed(populations[-1], scores[-1], breeding, rng)
        populations.append(brood.children)
        scores.append(fitness(cells, brood.children))

    spread = np.array(list(map(diversity, populations, scores)))
    curves = Curves(np.max(scores, 1), np.mean(scores, 1), spread, np.zeros(len(scores), np.int64))
    blocks = block_tables(cells, populations[-2])[scores[-2].argmax(), ::-1, ::-1]  # "In" first.
    best = pd.DataFrame(blocks, ["Documents in", "Documents out"], ["Words in", "Words out"])
    return Generation(table, populations[-2], scores[-2], brood, scores[-1], best, curves)


def _typed_order(texts: Sequence[str], settings: Settings) -> pd.DataFrame:
    features = read(texts, settings, Stage()).features
    table, spellings = lexical_table(features, settings), features.vectoriser.vocabulary.spellings
    rows, words = features.landmark_rows[table.documents], [spellings[n] for n in table.words]
    return pd.DataFrame(dense(table.cells), rows, words).sort_index().rename(index=document_name)
