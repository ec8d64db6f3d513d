import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from cedl_core import Settings
from cedl_core.assignment.classifier import Classifier, KernelRidge, naive_bayes
from cedl_core.assignment.placement import refine
from cedl_core.methods import run
from tests.planted import planted


def landmarks_and_topics():
    texts, topics = planted((30, 20, 10))
    features = run(texts, Settings(k=3, words_only=True)).features
    groups = np.unique(topics, return_inverse=True)[1][features.landmark_rows]
    return features.landmark_vectors, groups


def test_held_out_scores_equal_a_regression_without_that_landmark():
    vectors, groups = landmarks_and_topics()
    ridge = KernelRidge(vectors)
    kernel, targets = ridge.kernel.astype(float), np.eye(3)[groups]
    shares = targets.mean(axis=0)
    weights = np.linalg.solve(kernel[1:, 1:] + np.eye(len(groups) - 1), targets[1:] - shares)
    assert_allclose(
        ridge.held_out_memberships(groups)[0], kernel[0, 1:] @ weights + shares, atol=1e-4
    )


def test_the_classifier_is_the_same_regression_with_every_landmark():
    vectors, groups = landmarks_and_topics()
    ridge = KernelRidge(vectors)
    kernel, targets = ridge.kernel.astype(float), np.eye(3)[groups]
    shares = targets.mean(axis=0)
    fitted = kernel @ np.linalg.solve(kernel + np.eye(len(groups)), targets - shares) + shares
    assert_allclose(ridge.classifier(groups).memberships(vectors), fitted, atol=1e-3)


def test_refinement_mends_misplaced_landmarks_except_the_fixed():
    vectors, groups = landmarks_and_topics()
    spoilt = groups.copy()
    spoilt[:6] = (spoilt[:6] + 1) % 3
    barred = np.zeros((len(groups), 3))
    barred[0] = np.where(np.arange(3) == spoilt[0], 0, -np.inf)
    mended = refine(KernelRidge(vectors), spoilt, barred)
    assert mended.tolist() == [spoilt[0], *groups[1:]]


def test_naive_bayes_leaves_out_a_documents_own_words():
    words = csr_array(np.array([[1, 0, 3], *[[1, 0, 0]] * 3, *[[0, 1, 0]] * 3], np.float32))
    weights, held_out_memberships = naive_bayes(words, np.array([1, 0, 0, 0, 1, 1, 1]), 2)
    # Only its own rare word speaks for the cluster that the first document is in.
    assert (words @ weights)[0].argmax() == 1
    assert held_out_memberships.argmax(axis=1).tolist() == [0, 0, 0, 0, 1, 1, 1]


def test_it_predicts_the_topics_of_documents_that_it_was_not_fitted_on():
    vectors, groups = landmarks_and_topics()
    classifier = Classifier.fit(vectors.select(slice(0, None, 2)), groups[::2])
    placement = classifier.predict(vectors.select(slice(1, None, 2)))
    assert placement.assignments.tolist() == groups[1::2].tolist()
    assert (placement.scores > 0.5).all()


@pytest.mark.parametrize("others", [[], ["harbour", "meadow"]])
def test_thousands_of_documents_with_the_same_words_can_be_fitted(others):
    texts = [f"winter river {number}" for number in range(3000)] + others
    clustering = run(texts, Settings(method="dkm", k=2)).clustering
    assert len(set(clustering.assignments[:3000])) == 1
    assert np.isfinite(clustering.scores).all()
