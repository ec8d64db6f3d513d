"""Each equation of the co-clustering paper, on numbers worked by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from cedl_core.cocluster.fitness import (
    Blocks,
    Population,
    chi_squared,
    chi_squared_distances,
    fitness,
    tau_b,
)
from cedl_core.cocluster.table import Cells

TABLE = np.array([[3.0, 1, 0], [1, 1, 4]])
tables = arrays(float, (5, 6), elements=st.integers(0, 4)).filter(np.any)


def test_chi_squared_is_pearsons_over_the_total():
    # 9/16 + 1/8 + 1/24 + 1/12 + 16/24 − 1
    assert chi_squared(TABLE) == pytest.approx(23 / 48)
    assert chi_squared(TABLE) == pytest.approx(chi2_contingency(TABLE).statistic / 10)


def test_merging_columns_of_one_profile_keeps_all_of_chi_squared():
    table = csr_array([[2.0, 4, 0], [1, 2, 5]])
    blocks = Blocks(np.array([0, 1]), np.array([0, 0, 1])).table(table)
    assert blocks.tolist() == [[6, 0], [3, 5]]
    assert chi_squared(blocks) == pytest.approx(chi_squared(table))


def test_distance_between_documents():
    expected = (3 / 4 - 1 / 6) ** 2 / 0.4 + (1 / 4 - 1 / 6) ** 2 / 0.2 + (4 / 6) ** 2 / 0.4
    assert chi_squared_distances(TABLE) == pytest.approx(np.array([[0, expected], [expected, 0]]))


def test_distance_between_words():
    assert chi_squared_distances(TABLE.T)[0, 2] == pytest.approx(0.75**2 / 0.4 + 0.75**2 / 0.6)


def test_tau_b_differs_by_direction():
    assert tau_b(TABLE) == pytest.approx((0.75 - 0.52) / (1 - 0.52))
    assert tau_b(TABLE.T) == pytest.approx((0.55 - 0.36) / (1 - 0.36))


@pytest.mark.parametrize(
    ("table", "expected"),
    [([[2, 0], [0, 7]], 1), ([[1, 2], [3, 6]], 0), ([[5, 0], [0, 0]], 0), ([[0, 0], [0, 0]], 0)],
)
def test_tau_b_at_its_ends(table, expected):
    assert tau_b(np.array(table)) == pytest.approx(expected)


@given(tables)
def test_both_forms_of_equation_5_agree(table):
    table = table[:, table.any(axis=0)] + 1e-3
    shares = table / table.sum()
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    second = ((shares - np.outer(rows, columns)) ** 2 / columns).sum() / (1 - rows @ rows)
    assert tau_b(table) == pytest.approx(second, abs=1e-7)


@given(tables, st.integers(2, 4), st.integers(0, 99))
def test_a_populations_fitness_is_that_of_each_block_table(table, groups, seed):
    documents, words = np.split(np.random.default_rng(seed).integers(groups, size=(7, 11)), [5], 1)
    cells, population = Cells(csr_array(table)), Population(documents, words, groups)
    blocks = [Blocks(*each).table(cells.by_document) for each in zip(documents, words, strict=True)]
    assert fitness(cells, population) == pytest.approx([tau_b(each) for each in blocks])
    assert fitness(cells, population, "words") == pytest.approx([tau_b(each.T) for each in blocks])
    assert all(chi_squared(each) <= chi_squared(table) + 1e-9 for each in blocks)
