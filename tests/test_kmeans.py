import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from cedl_core.evaluation.measures import f_measure
from cedl_core.kmeans import k_means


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
