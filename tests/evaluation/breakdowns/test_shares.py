"""Weighted shares and tests, against worked examples, SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from cedl_core.evaluation.breakdowns import wording
from cedl_core.evaluation.breakdowns.crosstab import OF_CLUSTER, OF_GROUP
from tests.evaluation.breakdowns.tables import breakdown


def of_cells(*cells):
    """Each is a cluster, a group, a weight, and how many rows have these."""
    *columns, copies = zip(*cells, strict=True)
    numbers, groups, weights = (np.repeat(each, copies) for each in columns)
    return breakdown(numbers, groups, weights=weights)


def test_a_worked_example():
    # Each group has 60 rows of weight 1 and 20 of weight 3: 120² / 240 gives an effective 60.
    table = of_cells(
        *[(0, "a", 1, 30), (0, "a", 3, 10), (1, "a", 1, 30), (1, "a", 3, 10)],
        *[(0, "b", 1, 12), (0, "b", 3, 4), (1, "b", 1, 48), (1, "b", 3, 16)],
    )
    assert table.counts.tolist() == [[40, 16], [40, 64]]
    assert table.effective_bases == pytest.approx([60, 60])
    effective = [[30, 12], [30, 48]]
    reference = stats.chi2_contingency(effective, correction=False)
    tests = table.significance
    assert (tests.overall.statistic, tests.overall.p) == pytest.approx(reference[:2])
    assert tests.residuals[0, 0] ** 2 == pytest.approx(reference.statistic)
    p = table.difference.p(tests.tested)
    assert p[0, 0] == pytest.approx(stats.fisher_exact(effective).pvalue)
    assert "weighted by “wt” (effective base 120)" in wording.base_statement(table)
    assert "(50.0% weighted, effective base 60). More than the 35.0%" in wording.cell_statement(
        table, 0, 0
    )


def test_weights_can_make_a_difference_that_the_counts_lack():
    table = of_cells((0, "a", 4, 100), (1, "a", 1, 100), (0, "b", 1, 100), (1, "b", 1, 100))
    assert table.values(OF_GROUP)[0] == pytest.approx([0.8, 0.5])
    assert table.values(OF_CLUSTER)[0] == pytest.approx([0.8, 0.2])
    assert table.shares == pytest.approx([5 / 7, 2 / 7])
    assert table.significance.marks.tolist() == [[1, -1], [-1, 1]]


@pytest.mark.parametrize("passages", [1, 6])
def test_shares_and_variances_are_those_of_statsmodels(passages):
    chance = np.random.default_rng(0)
    sources = np.arange(300).repeat(chance.integers(1, passages + 1, 300))
    group, weights = chance.integers(0, 2, 300)[sources], chance.lognormal(0, 0.7, 300)[sources]
    inside = chance.random(len(sources)) < chance.beta(1, 2, 300)[sources]
    cut = sources if passages > 1 else None
    tally = breakdown(inside * 1, group.astype(str), weights=weights, sources=cut).tally
    reference = sm.WLS(inside * 1.0, np.eye(2)[group], weights).fit(
        cov_type="cluster", cov_kwds={"groups": sources, "use_correction": False}
    )
    assert tally.shares[1] == pytest.approx(reference.params)
    assert tally.variances[1] == pytest.approx(reference.bse**2)


def test_the_scale_of_the_weights_changes_nothing():
    numbers, groups = np.arange(90) % 4 % 3, (np.arange(90) // 30).astype(str)
    plain, scaled = (breakdown(numbers, groups, weights=w).cells() for w in (None, [2500] * 90))
    assert scaled.drop(columns="effective_base").round(9).equals(plain.round(9))


def test_one_heavy_respondent_is_no_difference():
    table = of_cells((0, "a", 25, 1), (1, "a", 1, 39), (0, "b", 1, 9), (1, "b", 1, 900))
    assert table.values(OF_GROUP)[0, 1] > 0.35
    assert not table.significance.marks.any()


def test_a_group_whose_weights_are_all_0_is_listed_and_not_tested():
    table = of_cells(*[(n, group, int(group != "c"), 20) for n in (0, 1) for group in "abc"])
    assert table.bases.tolist() == [40, 40, 40]
    assert table.significance.tested[0].tolist() == [True, True, False]
    assert table.significance.overall.degrees_of_freedom == 1
    assert "no documents with a weight" in wording.cell_statement(table, 0, 2)
