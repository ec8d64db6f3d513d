"""The loop of the paper's Figure 1, which both presets run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.random import Generator

from cedl_core.arrays import Indices, Matrix
from cedl_core.cocluster.fitness import Blocks, Population
from cedl_core.cocluster.operators import Breeding, breed
from cedl_core.progress import Progress, Step, silent

EVOLVING = "Evolving co-clusters"

Assess = Callable[[Population], tuple[Population, Matrix]]
"""Gives the candidates, improved if the preset does that, with their fitness."""
Read = Callable[[Population, float], Blocks]
"""Gives the co-clusters that there would be if this candidate, this fit, were the last."""


@dataclass(frozen=True, eq=False)
class Curves:
    """One entry a generation."""

    best: Matrix
    mean: Matrix
    diversity: Matrix
    """The mean share of a candidate's genes that differ from the fittest's."""
    search: Indices
    """From 0. The paper preset searches once for each co-cluster."""


@dataclass(frozen=True, eq=False)
class Interim:
    """The `Step.detail` of each generation. A listener that cancels can still use the last."""

    curves: Curves
    best_so_far: Callable[[], Blocks]


@dataclass(eq=False)
class Log:
    """Records the generations of about `searches` searches, and tells the listener of each."""

    progress: Progress = silent
    searches: int = 1
    unfinished: bool = False
    """Some search was still improving at its last generation."""
    search: int = -1
    _rows: Matrix = field(default_factory=lambda: np.zeros((0, 4)))

    @property
    def curves(self) -> Curves:
        best, mean, diversity, search = self._rows.T.copy()
        return Curves(best, mean, diversity, search.astype(np.int64))

    def record(self, population: Population, scores: Matrix, done: float, read: Read) -> None:
        row = scores.max(), scores.mean(), diversity(population, scores), self.search
        self._rows = np.vstack([self._rows, row])
        interim = Interim(self.curves, partial(read, *fittest(population, scores)))
        self.progress(Step(EVOLVING, min((self.search + done) / self.searches, 1), interim))


def evolve(
    first: Population, assess: Assess, read: Read, how: Breeding, chance: Generator, log: Log
) -> tuple[Population, float]:
    """The fittest candidate, and its fitness.

    The paper stops at the first generation that gains no more than ε, which is nearly always one
    of the first few. Here `patience` generations together must gain no more.
    """
    log.search += 1
    population, scores = assess(first)
    log.record(population, scores, 0, read)
    best = [float(scores.max())]
    while not has_levelled(best, how):
        if len(best) > how.generations:
            log.unfinished = True
            break
        children = breed(population, scores, how, chance).children
        population, scores = assess(children)
        if scores.max() < best[-1]:  # Local search moved the elite, and for the worse.
            population.documents[0], population.words[0] = children.documents[0], children.words[0]
            scores[0] = best[-1]
        log.record(population, scores, len(best) / how.generations, read)
        best.append(float(scores.max()))
    return fittest(population, scores)


def fittest(population: Population, scores: Matrix) -> tuple[Population, float]:
    return population.select([int(scores.argmax())]), float(scores.max())


def has_levelled(best: list[float], how: Breeding) -> bool:
    return len(best) > how.patience and best[-1] - best[-1 - how.patience] <= how.epsilon


def diversity(population: Population, scores: Matrix) -> float:
    leader = scores.argmax()
    differing = sum(np.count_nonzero(genes != genes[leader]) for genes in population.strings)
    return differing / (len(population) * population.length)
