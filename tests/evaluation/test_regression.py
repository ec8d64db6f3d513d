import numpy as np
import pytest
import statsmodels.api as sm
from scipy.sparse import csr_array

from cedl_core.evaluation.regression import regress


@pytest.mark.parametrize("is_weighted", [False, True])
def test_effects_and_intervals_are_those_of_statsmodels(is_weighted):
    chance = np.random.default_rng(0)
    terms = (chance.random((200, 4)) < [0.1, 0.3, 0.5, 0.2]).astype(float)
    outcome = terms @ [-2, -1, 0, 0.5] + chance.normal(0, 1 + terms[:, 0])
    weights = chance.uniform(0.3, 3, 200) if is_weighted else np.ones(200)
    theirs = sm.WLS(outcome, sm.add_constant(terms), weights).fit(cov_type="HC3", use_t=True)
    ours = regress(csr_array(terms), outcome, weights)
    assert ours.effects == pytest.approx(theirs.params[1:])
    assert np.column_stack([ours.lows, ours.highs]) == pytest.approx(theirs.conf_int()[1:])
    assert ours.p == pytest.approx(theirs.pvalues[1:])


def test_terms_that_always_go_together_have_no_effects():
    says = np.arange(40) % 2.0
    assert regress(csr_array(np.column_stack([says, says])), np.arange(40.0), np.ones(40)) is None
