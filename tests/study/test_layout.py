from dataclasses import replace

import numpy as np
import pytest

from cedl_core import methods
from cedl_core.corpus import corpus_from_texts
from cedl_core.study import add_documents
from cedl_core.study.layout import inside, layout_key, map_points
from tests.planted import planted


def test_topics_lie_together_and_row_order_changes_nothing(clustered):
    texts, topics = planted((60, 60, 60))
    points = map_points(clustered(corpus_from_texts(texts), k=3, landmarks=60).current.run)
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(points))
    assert (np.array(topics)[gaps.argmin(axis=1)] == topics).mean() > 0.9
    backwards = clustered(corpus_from_texts(texts[::-1]), k=3, landmarks=60).current.run
    np.testing.assert_array_equal(map_points(backwards)[::-1], points)


def test_tuning_keeps_the_map_and_added_rows_move_no_point(study):
    run = study.current.run
    tuned = methods.run(study.corpus, replace(run.settings, k=2, a=2.0, h1=0.3))
    assert layout_key(tuned) == layout_key(run)
    before = map_points(run)
    assert np.flatnonzero(np.isnan(before[:, 0])).tolist() == [77]
    add_documents(study, corpus_from_texts(planted((0, 0, 1), seed=5)[0]))
    assert layout_key(study.current.run) == layout_key(run)
    after = map_points(study.current.run, before)
    np.testing.assert_array_equal(after[:78], before)
    assert 50 <= np.nanargmin(np.linalg.norm(before - after[78], axis=1)) < 75


@pytest.mark.parametrize("count", [1, 2, 5, 6])
def test_a_handful_of_documents_has_a_map(clustered, count):
    points = map_points(clustered(corpus_from_texts(planted((count,))[0])).current.run)
    assert ((points >= 0) & (points <= 1)).all()


def test_a_lasso_follows_a_concave_outline():
    corner = np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], float)
    points = np.array([(0.5, 0.5), (1.5, 1.5), (0.5, 1.5), (3, 0.5), (np.nan, np.nan)])
    assert inside(points, corner).tolist() == [0, 2]


def test_landmarks_past_those_laid_out_join_their_topic(clustered, monkeypatch):
    monkeypatch.setattr("cedl_core.study.layout._MOST_FOR_TSNE", 60)
    texts, topics = planted((60, 60, 60))
    points = map_points(clustered(corpus_from_texts(texts), k=3).current.run)
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(points))
    assert np.mean(np.array(topics)[gaps.argmin(axis=1)] == topics) > 0.97
