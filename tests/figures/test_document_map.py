from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from cedl_core import methods
from cedl_core.corpus import corpus_from_texts
from cedl_core.figures.composition import treemap
from cedl_core.figures.document_map import (
    MOST_POINTS,
    MapView,
    densest_point,
    document_map,
    drawn_rows,
    place_labels,
)
from cedl_core.study import Rename, add_documents
from cedl_core.study.finder import facet_of
from cedl_core.study.hierarchy import branches
from cedl_core.study.layout import inside, layout_key, map_points
from tests.planted import planted

SCATTERED = np.random.default_rng(0).random((78, 2), np.float32)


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


def test_a_large_map_is_a_sample_that_holds_a_small_focus():
    points, focus = np.zeros((120_000, 2), np.float32), np.arange(0, 120_000, 100)
    rows = drawn_rows(points, focus)
    assert len(set(rows)) == MOST_POINTS
    assert np.isin(focus, rows).all()


@pytest.mark.parametrize(("count", "frame"), [(5, (620, 360)), (80, (620, 360)), (80, (960, 720))])
def test_labels_stay_apart_and_inside_the_frame(count, frame):
    spots = np.random.default_rng(1).random((count, 2)) * frame
    wanted = [(number, "card payment declined", spot) for number, spot in enumerate(spots)]
    tags = place_labels(wanted, frame, 11, np.zeros((0, 2)))
    assert len(tags) >= 0.9 * count
    assert all(len(tag.lines[0]) > 2 for tag in tags if tag.number < 5)
    for one, other in combinations(tags, 2):
        apart = abs(one.x - other.x) >= (one.width + other.width) / 2
        assert apart or abs(one.y - other.y) >= (one.height + other.height) / 2
    assert all(tag.width / 2 <= tag.x <= frame[0] - tag.width / 2 for tag in tags)


def test_a_label_lies_on_the_larger_island():
    islands = np.repeat([(0.1, 0.1), (0.9, 0.9)], [40, 60], axis=0)
    np.testing.assert_allclose(densest_point(islands), (0.9, 0.9))


@pytest.mark.parametrize("column", [None, "topic", "age", "day", "text"])
def test_every_row_is_drawn_once_in_any_colouring(study, column):
    facet = column and facet_of(study.corpus.table[column])
    figure = document_map(SCATTERED, study.clustering, MapView(facet, np.arange(40)))
    assert sorted(np.concatenate([each.customdata for each in figure.data])) == list(range(78))


def test_a_map_with_little_room_marks_the_open_cluster_first(study):
    figure = document_map(SCATTERED, study.clustering, MapView(first=2, frame=(100, 60)))
    assert [each.text[:8] for each in figure.layout.annotations] == ["<b>2</b>"]


def test_landmarks_past_those_laid_out_join_their_topic(clustered, monkeypatch):
    monkeypatch.setattr("cedl_core.study.layout._MOST_FOR_TSNE", 60)
    texts, topics = planted((60, 60, 60))
    points = map_points(clustered(corpus_from_texts(texts), k=3).current.run)
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(points))
    assert np.mean(np.array(topics)[gaps.argmin(axis=1)] == topics) > 0.97


def test_labels_reach_plotly_as_text(study):
    study.apply(Rename(0, "<a href='x'>%{x}</a>"))
    clustering = study.clustering
    for figure in (
        document_map(SCATTERED, clustering),
        treemap(branches(clustering), clustering.labels),
    ):
        drawn = str(figure.to_plotly_json())
        assert "&lt;a" in drawn
        assert "<a" not in drawn


def test_the_tree_nests_subtopics_and_opens_the_chosen_branch(study):
    paths = {25: ("cups", "finals"), 26: ("cups",), 27: ("clubs",)}
    clustering = replace(study.clustering, subtopics=paths)
    tree = branches(clustering)
    finals = next(each for each in tree if each.path == ("cups", "finals"))
    cups = tree[finals.parent]
    assert cups.rows.tolist() == [25, 26]
    assert sorted(tree[cups.parent].rows) == list(range(25, 50))
    assert treemap(tree, clustering.labels, tree.index(finals)).data[0].level == str(finals.parent)
