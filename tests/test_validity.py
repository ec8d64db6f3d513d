import numpy as np
from numpy.testing import assert_allclose
from sklearn.metrics import silhouette_samples

from cedl_core.arrays import unit_rows
from cedl_core.validity import silhouettes


def test_silhouettes_match_scikit_learn_and_weights_count_as_copies():
    rows, groups = unit_rows(np.random.default_rng(0).normal(size=(20, 4))), np.arange(20) % 3
    assert_allclose(silhouettes(rows, groups), silhouette_samples(rows, groups, metric="cosine"))
    twice = silhouette_samples(np.r_[rows, rows], np.r_[groups, groups], metric="cosine")
    assert_allclose(silhouettes(rows, groups, np.full(20, 2)), twice[:20])
