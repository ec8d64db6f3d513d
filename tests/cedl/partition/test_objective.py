import numpy as np
import pytest
from numpy.testing import assert_allclose

from cedl_core import Settings
from cedl_core.cache import Stage
from cedl_core.cedl.partition.objective import ClusterStatistics, SearchData
from cedl_core.kmeans import k_means
from cedl_core.preparation import Supplied, prepare
from tests.planted import planted


@pytest.fixture(scope="module")
def data_and_topics():
    texts, topics = planted((120, 40, 30, 6))
    prepared = prepare(texts, Settings(words_only=True), Stage(), Supplied(), False)
    features = prepared.features
    data = SearchData.of(prepared, features.landmark_vectors.embeddings)
    return data, np.unique(topics, return_inverse=True)[1][features.landmark_rows]


def test_merged_statistics_equal_those_made_afresh(data_and_topics):
    data, _ = data_and_topics
    fine, owners = data.fine(6, seed=0), np.array([0, 1, 0, 2, 1, 2])
    merged, fresh = (
        ClusterStatistics.of(data, fine).merged(owners),
        ClusterStatistics.of(data, owners[fine]),
    )
    assert_allclose(merged.silhouettes, fresh.silhouettes, atol=1e-4)
    assert merged.objective == pytest.approx(fresh.objective, abs=1e-3)


def test_the_topics_score_higher_than_even_clusters_that_cut_the_largest(data_and_topics):
    data, topics = data_and_topics
    order = np.argsort(-np.bincount(topics))
    even = np.where(topics == order[-1], order[-2], topics)
    largest = np.flatnonzero(topics == order[0])
    even[largest[k_means(data.embeddings[largest], 2, seed=0) == 1]] = order[-1]
    assert ClusterStatistics.of(data, topics).objective > ClusterStatistics.of(data, even).objective
