"""Selection, crossover and mutation, each on a whole population, and their rates by preset."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.cocluster.fitness import Genes, Population
from cedl_core.settings import Settings

_FLIPS_A_CHROMOSOME = 2
"""The paper's rate of 0.04, taken for each bit, undoes more than selection gains."""
_PUBLISHED_GENERATIONS, _FEWEST_GENERATIONS = 2000, 100
_PUBLISHED_BUDGET = 400_000_000
"""Generations × searches × filled cells. It bounds the paper preset's time on a large table."""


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
