"""The default preset: all k co-clusters at once, with every child improved by local search."""

from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from cedl_core.arrays import Matrix
from cedl_core.cocluster.evolution import Evolution, random_population
from cedl_core.cocluster.fitness import Blocks, Genes, Population, fitness, group_sums
from cedl_core.cocluster.table import Cells

_FEWEST_DOCUMENTS, _LEAST_OF_EVEN_SHARE = 4, 0.05
_FIRST_SOFT_ROUNDS, _LATER_SOFT_ROUNDS = 10, 2
_RARE_WORD_DOUBT = 0.5
"""A word this share as frequent as the average has half a say in a soft round."""


def search_all(cells: Cells, k: int, evolution: Evolution) -> Blocks:
    how, shares = evolution.how, np.full(k, 1 / k)

    def first() -> Population:
        drawn = random_population(cells.by_document.shape, how.population, shares, evolution.chance)
        return _improved(cells, drawn, _FIRST_SOFT_ROUNDS)

    assess, read = partial(_assess, cells, how.direction), partial(_read, cells)
    return read(*evolution.search(first, assess, read))


def excesses(table: csr_array, genes: Genes, groups: int) -> Matrix:
    """Rows × candidates × groups: how far a row's count in each group exceeds what is expected.

    It is in units of the expected count's square root, so that a large group has no advantage.
    """
    sums, shares = _surplus(table, genes, groups)
    sums /= np.sqrt(shares + 1e-9)
    return sums


def aligned(population: Population, leader: int) -> Population:
    """The same candidates, each with its groups numbered most like the leader's.

    Crossover would otherwise splice one parent's first topic onto the other's second.
    """
    groups, target = population.groups, population.documents[leader]
    documents, words = population.documents.copy(), population.words.copy()
    for own_documents, own_words in zip(documents, words, strict=True):
        pairs = np.bincount(own_documents.astype(int) * groups + target, minlength=groups**2)
        _, numbers = linear_sum_assignment(pairs.reshape(groups, groups), maximize=True)
        own_documents[:], own_words[:] = numbers[own_documents], numbers[own_words]
    return Population(documents, words, groups)


def _assess(cells: Cells, direction: str, population: Population) -> tuple[Population, Matrix]:
    population = _improved(cells, population, _LATER_SOFT_ROUNDS)
    scores = fitness(cells, population, direction) * _share_in_use(population)
    return aligned(population, int(scores.argmax())), scores


def _share_in_use(population: Population) -> Matrix:
    """Merging two topics costs τ_b nothing, so a group left nearly empty must cost something."""
    even = population.documents.shape[1] / population.groups
    least = min(max(_FEWEST_DOCUMENTS, _LEAST_OF_EVEN_SHARE * even), even / 2)
    sizes = [np.bincount(own, minlength=population.groups) for own in population.documents]
    return (np.array(sizes) >= least).mean(axis=1)


def _read(cells: Cells, best: Population, score: float) -> Blocks:
    """No group is refilled this time, so documents with the same words end up together."""
    documents = excesses(cells.by_document, best.words, best.groups).argmax(axis=2)[:, 0]
    return Blocks(documents, best.words[0].astype(np.int64))


def _improved(cells: Cells, population: Population, soft_rounds: int) -> Population:
    """Each word goes to the documents that most overuse it, then each document likewise."""
    groups, by_document, by_word = population.groups, [], []
    for batch in population.batches():
        documents = batch.documents
        for _ in range(soft_rounds):
            documents = _best_groups(_soft_scores(cells, documents, groups))
        by_word.append(_best_groups(excesses(cells.by_word, documents, groups)))
        by_document.append(_best_groups(excesses(cells.by_document, by_word[-1], groups)))
    return Population(np.concatenate(by_document), np.concatenate(by_word), groups)


def _soft_scores(cells: Cells, documents: Genes, groups: int) -> Matrix:
    """Words vote by how far the *other* documents that use them lean to each group.

    Given whole to one group, a rare word only holds its own document where it already is.
    """
    totals, table = cells.word_totals, cells.by_document
    say = 1 / (totals + _RARE_WORD_DOUBT * totals.mean())
    leanings, shares = _surplus(cells.by_word, documents, groups)
    votes = leanings.reshape(len(totals), -1) * say[:, None]
    scores = (table @ votes).reshape(-1, len(documents), groups)
    own_votes = (documents.T[:, :, None] == np.arange(groups)) - shares
    scores -= (table.power(2) @ say)[:, None, None] * own_votes
    return scores / (np.sqrt(totals @ np.square(votes)).reshape(-1, groups) + 1e-9)


def _surplus(table: csr_array, genes: Genes, groups: int) -> tuple[Matrix, Matrix]:
    """Counts less expected counts, and each group's share of the table."""
    sums = group_sums(table, genes, groups)
    shares = sums.sum(axis=0) / table.data.sum()
    sums -= sums[:, :1].sum(axis=2, keepdims=True) * shares
    return sums, shares


def _best_groups(scores: Matrix) -> Genes:
    """Each row's best group. A group left empty takes a row that has little to lose by moving."""
    genes = np.ascontiguousarray(scores.argmax(axis=2).T, np.int16)
    for own, candidate in zip(genes, scores.swapaxes(0, 1), strict=True):
        for group in np.flatnonzero(np.bincount(own, minlength=scores.shape[2]) == 0):
            loss = candidate[np.arange(len(own)), own] - candidate[:, group]
            own[np.where(np.bincount(own)[own] > 1, loss, np.inf).argmin()] = group
    return genes
