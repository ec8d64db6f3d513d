import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

from cedl_core.arrays import unit_rows
from cedl_core.evaluation.measures import f_measure
from cedl_core.kmeans import k_means, silhouettes


def scatter(points, groups):
    return sum(
        points[groups == each].var(axis=0).sum() * np.sum(groups == each) for each in set(groups)
    )


def test_k_means_does_as_well_as_scikit_learns_on_dense_and_sparse_rows():
    chance = np.random.default_rng(0)
    points = chance.normal(size=(12, 6))[chance.integers(12, size=400)] * 2
    points += chance.normal(size=points.shape)
    groups = k_means(points, 12, seed=0)
    assert (
        scatter(points, groups) <= 1.02 * KMeans(12, n_init=10, random_state=0).fit(points).inertia_
    )
    assert f_measure(groups.astype(str), k_means(csr_array(points), 12, seed=0)) > 0.99


def test_k_means_makes_no_more_groups_than_there_are_different_rows():
    groups = k_means(np.repeat(np.eye(3), 5, axis=0), 8, seed=0)
    assert np.bincount(groups).tolist() == [5, 5, 5]


def test_silhouettes_match_scikit_learn_and_weights_count_as_copies():
    rows, groups = unit_rows(np.random.default_rng(0).normal(size=(20, 4))), np.arange(20) % 3
    assert_allclose(silhouettes(rows, groups), silhouette_samples(rows, groups, metric="cosine"))
    twice = silhouette_samples(np.r_[rows, rows], np.r_[groups, groups], metric="cosine")
    assert_allclose(silhouettes(rows, groups, np.full(20, 2)), twice[:20])
