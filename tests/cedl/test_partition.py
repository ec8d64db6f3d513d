"""The parts of the search for clusters."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from cedl_core import Settings
from cedl_core.cache import Stage
from cedl_core.cedl.partition.objective import ClusterStatistics
from cedl_core.cedl.partition.refinement import SearchData
from cedl_core.evaluation.measures import f_measure
from cedl_core.kmeans import k_means
from cedl_core.preparation import Supplied, prepare
from tests.planted import planted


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


@pytest.fixture(scope="module")
def landscape_and_topics():
    texts, topics = planted((120, 40, 30, 6))
    prepared = prepare(texts, Settings(words_only=True), Stage(), Supplied(), False)
    features, occurrences = prepared.features, prepared.candidates.counts.sign()
    embeddings = features.landmark_vectors.embeddings
    data = SearchData(embeddings, embeddings, occurrences, features.landmark_copies, prepared.ridge)
    return data, np.unique(topics, return_inverse=True)[1][features.landmark_rows]


def test_a_merged_tally_equals_one_made_afresh(landscape_and_topics):
    data, _ = landscape_and_topics
    fine, owners = data.fine(6, seed=0), np.array([0, 1, 0, 2, 1, 2])
    merged, fresh = (
        ClusterStatistics.of(data, fine).merged(owners),
        ClusterStatistics.of(data, owners[fine]),
    )
    assert_allclose(merged.silhouettes, fresh.silhouettes, atol=1e-4)
    assert merged.objective == pytest.approx(fresh.objective, abs=1e-3)


def test_the_topics_have_more_merit_than_even_clusters_that_cut_the_largest(landscape_and_topics):
    data, topics = landscape_and_topics
    order = np.argsort(-np.bincount(topics))
    even = np.where(topics == order[-1], order[-2], topics)
    largest = np.flatnonzero(topics == order[0])
    even[largest[k_means(data.embeddings[largest], 2, seed=0) == 1]] = order[-1]
    assert ClusterStatistics.of(data, topics).objective > ClusterStatistics.of(data, even).objective
