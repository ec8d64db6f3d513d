"""A row's score comes from whatever gave it its cluster."""

import numpy as np
import pytest

from cedl_core import Settings
from cedl_core.assignment.placement import Rule, place_documents
from cedl_core.cache import Stage
from cedl_core.preparation import Supplied, prepare
from tests.planted import planted

TEXTS, TOPICS = planted((60, 40, 20))


@pytest.fixture(scope="module", params=[None, 45], ids=["ridge", "with naive Bayes"])
def prepared(request):
    settings = Settings(words_only=True, landmarks=request.param)
    return prepare(TEXTS, settings, Stage(), Supplied(), False)


def true_groups(prepared):
    return np.unique(TOPICS, return_inverse=True)[1][prepared.features.landmark_rows]


def landmarks_placed(prepared, groups, **more):
    """Each landmark's group, in the numbers that were given, and its score."""
    placed = place_documents(prepared.features, prepared.ridge, groups, **more)
    landmarks = placed.placer.fitted.take(prepared.features.landmarks)
    return placed.origins[landmarks.assignments], landmarks.scores


def test_a_misplaced_landmark_goes_where_it_scores_best(prepared):
    truth = true_groups(prepared)
    found, scores = landmarks_placed(prepared, np.r_[(truth[0] + 1) % 3, truth[1:]])
    assert found.tolist() == truth.tolist()
    assert (scores > 0.5).all()


def test_a_later_text_between_two_topics_is_scored_by_what_placed_it(prepared):
    placer = place_documents(prepared.features, prepared.ridge, true_groups(prepared)).placer
    mixed = [f"{first} {second}" for first, second in zip(TEXTS[:60], TEXTS[60:], strict=True)]
    assert (placer.place(mixed).scores >= 0.5).all()


def test_a_cluster_keeps_its_last_landmark_at_a_tie(prepared):
    found, scores = landmarks_placed(prepared, np.r_[3, true_groups(prepared)[1:]])
    assert (found[0], scores[0]) == (3, 0.5)


def test_a_rule_places_and_scores_its_landmarks_and_leaves_the_rest(prepared):
    truth = true_groups(prepared)
    groups = np.r_[(truth[0] + 1) % 3, -1, truth[2:]]
    found, scores = landmarks_placed(prepared, groups, rule=Rule(np.eye(3)[groups]))
    assert found.tolist() == [groups[0], *truth[1:]]
    assert scores[0] == scores[2] > 0.5


def test_a_fixed_document_stays_and_leaves_no_doubt(prepared):
    truth, fixed = true_groups(prepared), np.full(len(prepared.features.documents), -1)
    fixed[prepared.features.landmarks[0]] = wrong = (truth[0] + 1) % 3
    found, scores = landmarks_placed(prepared, truth, fixed=fixed)
    assert (found[0], scores[0]) == (wrong, 1)
