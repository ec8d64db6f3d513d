"""The genetic algorithm that both presets run: its operators, and the loop of Figure 1."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.cocluster.fitness import Blocks, Genes, Population
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.settings import Settings

_FLIPS_A_CHROMOSOME = 2
"""The paper's rate of 0.04, taken for each bit, undoes more than selection gains."""
_PUBLISHED_GENERATIONS, _FEWEST_GENERATIONS = 2000, 100
_PUBLISHED_BUDGET = 400_000_000
"""Generations × searches × filled cells. It bounds the paper preset's time on a large table."""
EVOLVING = "Evolving co-clusters"

Assess = Callable[[Population], tuple[Population, Matrix]]
"""Gives the candidates, improved if the preset does that, with their fitness."""
Winner = tuple[Population, float]
"""The fittest candidate, and its fitness."""
Read = Callable[[Population, float], Blocks]
"""Gives the co-clusters that there would be if this candidate, this fit, were the last."""


@dataclass(frozen=True)
class Breeding:
    """How a search runs, with every automatic setting resolved. See `Settings` for each."""

    population: int
    crossover: float
    mutation: float
    tournament: int
    generations: int
    patience: int
    epsilon: float
    direction: str


@dataclass(frozen=True, eq=False)
class Brood:
    """One generation's children, and how each came about."""

    contestants: Indices
    """Children × 2 × tournament: who competed to be each parent."""
    parents: Indices
    """Children × 2."""
    cuts: Indices
    """Children × 2: how many document genes, and word genes, come from the first parent."""
    crossed: Population
    children: Population
    """After mutation."""


def breed(population: Population, scores: Matrix, how: Breeding, chance: Generator) -> Brood:
    """The first child is the elite: the fittest candidate, unchanged."""
    size = len(population)
    contestants = chance.integers(size, size=(size, 2, how.tournament))
    contestants[0] = scores.argmax()
    parents = winners(contestants, scores)
    lengths = np.array([genes.shape[1] for genes in population.strings])
    mates = (chance.random(size) < how.crossover) & (np.arange(size) > 0)
    cuts = np.where(mates[:, None], chance.integers(1, lengths.clip(2), (size, 2)), lengths)
    documents, words = (
        single_point(genes, parents, cut)
        for genes, cut in zip(population.strings, cuts.T, strict=True)
    )
    crossed = Population(documents, words, population.groups)
    documents, words = (
        mutated(genes, population.groups, how.mutation, chance) for genes in crossed.strings
    )
    documents[0], words[0] = crossed.documents[0], crossed.words[0]
    return Brood(contestants, parents, cuts, crossed, Population(documents, words, crossed.groups))


def winners(contestants: Indices, scores: Matrix) -> Indices:
    """The fittest of each tournament. The paper does not say how it selects."""
    best = scores[contestants].argmax(axis=-1, keepdims=True)
    return np.take_along_axis(contestants, best, axis=-1)[..., 0]


def single_point(genes: Genes, parents: Indices, cuts: Indices) -> Genes:
    """Each child has its first parent's genes before the cut, and its second's from there on."""
    children = genes[parents[:, 0]]
    for child, second, cut in zip(children, parents[:, 1].tolist(), cuts.tolist(), strict=True):
        child[cut:] = genes[second, cut:]
    return children


def mutated(genes: Genes, groups: int, rate: float, chance: Generator) -> Genes:
    """Each gene moves to another group with probability `rate`. For a bit, that is a flip."""
    changed = genes.flatten()
    struck = chance.choice(genes.size, chance.binomial(genes.size, rate), replace=False)
    changed[struck] = (changed[struck] + chance.integers(1, groups, len(struck))) % groups
    return changed.reshape(genes.shape)


def random_population(
    shape: tuple[int, int], size: int, shares: Matrix, chance: Generator
) -> Population:
    """For a table of this shape, with each gene in group g with probability `shares[g]`."""
    documents, words = (
        chance.choice(len(shares), (size, length), p=shares).astype(np.int16) for length in shape
    )
    return Population(documents, words, len(shares))


def breeding_for(settings: Settings, cells: csr_array, k: int) -> Breeding:
    automatic: dict[str, Any] = {
        "population": 16, "mutation": 0.1, "tournament": 2, "generations": 30, "patience": 5,
    }  # fmt: skip
    if settings.as_published:
        affordable = _PUBLISHED_BUDGET // (max(k - 1, 1) * cells.nnz)
        automatic = {
            "population": 400,
            "mutation": min(round(_FLIPS_A_CHROMOSOME / sum(cells.shape), 6), 0.04),
            "tournament": 8,
            "generations": min(max(affordable, _FEWEST_GENERATIONS), _PUBLISHED_GENERATIONS),
            "patience": 50,
        }
    given = {name: getattr(settings, name) for name in Breeding.__dataclass_fields__}
    return Breeding(**automatic | {name: each for name, each in given.items() if each is not None})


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
class Evolution:
    """Runs about `searches` searches in turn, and tells the listener of each generation."""

    how: Breeding
    chance: Generator
    progress: Progress = silent
    resume_from: Checkpoint | None = None
    searches: int = 1
    unfinished: bool = False
    """Some search was still improving at its last generation."""
    winners: list[Winner] = field(default_factory=list)
    """Of the searches that are over."""
    _rows: Matrix = field(default_factory=lambda: np.zeros((0, 4)))

    @property
    def curves(self) -> Curves:
        best, mean, diversity, search = self._rows.T.copy()
        return Curves(best, mean, diversity, search.astype(np.int64))

    def search(self, first: Callable[[], Population], assess: Assess, read: Read) -> Winner:
        """The next search, or what is left of it after `resume_from`.

        The paper stops at the first generation that gains no more than ε, which is nearly always
        one of the first few. Here `patience` generations together must gain no more.
        """
        if (checkpoint := self.resume_from) is None:
            population, scores = assess(first())
        elif len(self.winners) < len(checkpoint.winners):
            self.winners.append(checkpoint.winners[len(self.winners)])
            return self.winners[-1]
        else:
            population, scores = self._rewind(checkpoint)
        while not has_levelled(best := self._record(population, scores, read), self.how):
            if len(best) > self.how.generations:
                self.unfinished = True
                break
            children = breed(population, scores, self.how, self.chance).children
            population, scores = assess(children)
            if scores.max() < best[-1]:  # Local search moved the elite, and for the worse.
                population.documents[0] = children.documents[0]
                population.words[0], scores[0] = children.words[0], best[-1]
        self.winners.append(fittest(population, scores))
        return self.winners[-1]

    def _record(self, population: Population, scores: Matrix, read: Read) -> list[float]:
        """Add a generation. Gives the best fitness of each in this search so far."""
        search = len(self.winners)
        row = scores.max(), scores.mean(), diversity(population, scores), search
        self._rows = np.vstack([self._rows, row])
        curves, state = self.curves, self.chance.bit_generator.state
        best = curves.best[curves.search == search].tolist()
        here = Checkpoint(curves, tuple(self.winners), self.unfinished, population, scores, state)
        interim = Interim(here, partial(read, *fittest(population, scores)))
        done = search + (len(best) - 1) / self.how.generations
        self.progress(Step(EVOLVING, min(done / self.searches, 1), interim))
        return best

    def _rewind(self, checkpoint: Checkpoint) -> tuple[Population, Matrix]:
        """Go back to just before the checkpoint's generation was recorded."""
        self._rows = np.column_stack(list(vars(checkpoint.curves).values()))[:-1]
        self.unfinished, self.resume_from = checkpoint.unfinished, None
        self.chance.bit_generator.state = checkpoint.random_state
        return checkpoint.population, checkpoint.scores


def fittest(population: Population, scores: Matrix) -> Winner:
    return population.select([int(scores.argmax())]), float(scores.max())


def has_levelled(best: list[float], how: Breeding) -> bool:
    return len(best) > how.patience and best[-1] - best[-1 - how.patience] <= how.epsilon


def diversity(population: Population, scores: Matrix) -> float:
    leader = scores.argmax()
    differing = sum(np.count_nonzero(genes != genes[leader]) for genes in population.strings)
    return differing / (len(population) * population.length)
