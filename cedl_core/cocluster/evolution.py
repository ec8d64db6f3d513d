"""The loop of the paper's Figure 1, which both presets run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from cedl_core.arrays import Indices, Matrix
from cedl_core.cocluster.fitness import Blocks, Population
from cedl_core.cocluster.operators import Breeding, breed
from cedl_core.runtime.progress import Progress, Step, silent

EVOLVING = "Evolving co-clusters"

Assess = Callable[[Population], tuple[Population, Matrix]]
"""Gives the candidates, improved if the preset does that, with their fitness."""
Winner = tuple[Population, float]
"""The fittest candidate, and its fitness."""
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

    @property
    def generations(self) -> int:
        return max(len(self.best) - 1, 0)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that is needed to go on from one generation, just as if there had been no stop."""

    curves: Curves
    winners: tuple[Winner, ...]
    """Of the searches before this one."""
    unfinished: bool
    population: Population
    scores: Matrix
    random_state: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Interim:
    """The `Step.detail` of each generation. A listener that cancels can still use the last."""

    checkpoint: Checkpoint
    best_so_far: Callable[[], Blocks]

    @property
    def curves(self) -> Curves:
        return self.checkpoint.curves


@dataclass(eq=False)
class Log:
    """Records the generations of about `searches` searches, and tells the listener of each."""

    progress: Progress = silent
    searches: int = 1
    resume_from: Checkpoint | None = None
    unfinished: bool = False
    """Some search was still improving at its last generation."""
    winners: list[Winner] = field(default_factory=list)
    """Of the searches that are over."""
    _rows: Matrix = field(default_factory=lambda: np.zeros((0, 4)))

    @property
    def search(self) -> int:
        return len(self.winners)

    @property
    def curves(self) -> Curves:
        best, mean, diversity, search = self._rows.T.copy()
        return Curves(best, mean, diversity, search.astype(np.int64))

    def record(
        self, population: Population, scores: Matrix, chance: Generator, done: float, read: Read
    ) -> None:
        row = scores.max(), scores.mean(), diversity(population, scores), self.search
        self._rows = np.vstack([self._rows, row])
        earlier = self.curves, tuple(self.winners), self.unfinished
        checkpoint = Checkpoint(*earlier, population, scores, chance.bit_generator.state)
        interim = Interim(checkpoint, partial(read, *fittest(population, scores)))
        self.progress(Step(EVOLVING, min((self.search + done) / self.searches, 1), interim))

    def rewind(self, checkpoint: Checkpoint) -> list[float]:
        """Go back to just before the checkpoint's generation. Gives its search's earlier bests."""
        curves = checkpoint.curves
        self._rows = np.column_stack(list(vars(curves).values()))[:-1]
        self.unfinished, self.resume_from = checkpoint.unfinished, None
        return curves.best[curves.search == self.search][:-1].tolist()


def evolve(
    first: Callable[[], Population],
    assess: Assess,
    read: Read,
    how: Breeding,
    chance: Generator,
    log: Log,
) -> Winner:
    """One search, or what is left of it after `log.resume_from`.

    The paper stops at the first generation that gains no more than ε, which is nearly always one
    of the first few. Here `patience` generations together must gain no more.
    """
    if (checkpoint := log.resume_from) is None:
        best: list[float] = []
        population, scores = assess(first())
    elif log.search < len(checkpoint.winners):
        log.winners.append(checkpoint.winners[log.search])
        return log.winners[-1]
    else:
        best, population, scores = log.rewind(checkpoint), checkpoint.population, checkpoint.scores
        chance.bit_generator.state = checkpoint.random_state
    while True:
        log.record(population, scores, chance, len(best) / how.generations, read)
        best.append(float(scores.max()))
        if has_levelled(best, how):
            break
        if len(best) > how.generations:
            log.unfinished = True
            break
        children = breed(population, scores, how, chance).children
        population, scores = assess(children)
        if scores.max() < best[-1]:  # Local search moved the elite, and for the worse.
            population.documents[0], population.words[0] = children.documents[0], children.words[0]
            scores[0] = best[-1]
    log.winners.append(fittest(population, scores))
    return log.winners[-1]


def fittest(population: Population, scores: Matrix) -> Winner:
    return population.select([int(scores.argmax())]), float(scores.max())


def has_levelled(best: list[float], how: Breeding) -> bool:
    return len(best) > how.patience and best[-1] - best[-1 - how.patience] <= how.epsilon


def diversity(population: Population, scores: Matrix) -> float:
    leader = scores.argmax()
    differing = sum(np.count_nonzero(genes != genes[leader]) for genes in population.strings)
    return differing / (len(population) * population.length)
