from dataclasses import replace

import numpy as np
import pytest

from cedl_core.cocluster.evolution import (
    Breeding,
    breed,
    diversity,
    has_levelled,
    mutated,
    single_point,
    winners,
)
from cedl_core.cocluster.fitness import Population
from cedl_core.cocluster.local_search import aligned
from cedl_core.cocluster.published import Found, admitted, in_common

HOW = Breeding(200, 0.6, 0.3, 2, generations=9, patience=2, epsilon=0.01, direction="documents")


def found(documents, words, fitness):
    return Found(np.isin(range(8), documents), np.isin(range(8), words), fitness)


def test_the_fittest_wins_a_tournament():
    assert winners(np.array([[0, 1], [2, 0]]), np.array([0.5, 0.9, 0.1])).tolist() == [1, 0]


def test_crossover_splices_at_one_point():
    genes = np.array([[0, 0, 0, 0], [1, 1, 1, 1]])
    children = single_point(genes, np.array([[0, 1], [1, 0]]), np.array([1, 4]))
    assert children.tolist() == [[0, 1, 1, 1], [1, 1, 1, 1]]


@pytest.mark.parametrize("groups", [2, 5])
def test_mutation_changes_genes_at_its_rate(groups):
    genes = mutated(np.zeros((100, 200), np.int16), groups, 0.04, np.random.default_rng(0))
    assert (genes > 0).mean() == pytest.approx(0.04, abs=0.005)
    assert genes.max() == groups - 1


def test_a_brood_keeps_the_elite_and_crosses_at_its_rate():
    chance = np.random.default_rng(0)
    population, scores = Population(*chance.integers(2, size=(2, 200, 30)), 2), chance.random(200)
    brood = breed(population, scores, HOW, chance)
    assert (brood.children.words[0] == population.words[scores.argmax()]).all()
    assert (brood.cuts[:, 0] < 30).mean() == pytest.approx(0.6, abs=0.1)
    assert scores[brood.parents].mean() > scores.mean() + 0.1


def test_alignment_makes_renumbered_candidates_equal():
    population = Population(np.array([[0, 1, 2, 2], [2, 0, 1, 1]]), np.array([[0, 2], [2, 1]]), 3)
    assert diversity(population, np.array([1, 0])) == 0.5
    assert diversity(aligned(population, 0), np.array([1, 0])) == 0


def test_one_flat_generation_stops_the_search_only_without_patience():
    assert has_levelled([0.1, 0.3, 0.3], replace(HOW, patience=1))
    assert not has_levelled([0.1, 0.3, 0.3], HOW)
    assert has_levelled([0.1, 0.3, 0.3, 0.305], HOW)


def test_of_two_that_overlap_too_much_the_fitter_is_kept():
    first, weaker = found([0, 1, 2, 3], [0, 1], 0.5), found([3, 4], [5, 6], 0.4)
    fitter = replace(weaker, fitness=0.6)
    assert in_common(weaker.documents, weaker.words, first) == 0.5
    assert admitted([first], weaker, overlap=0.25) == [first]
    assert admitted([first], fitter, overlap=0.25) == [fitter]
    assert admitted([first], weaker, overlap=0.5) == [first, weaker]
