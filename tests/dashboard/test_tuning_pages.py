"""Similarity and Labels."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from cedl_core.cache import StageCache
from cedl_core.corpus import Corpus
from cedl_core.figures.funnel import funnel_chart, ranking_by_weight
from cedl_core.figures.palette import cluster_colour
from cedl_core.figures.similarity import (
    MOST_PIXELS,
    Arrangement,
    by_cluster,
    by_topic,
    picture_of,
    similarity_pictures,
)
from cedl_core.methods import run
from cedl_core.settings import Settings
from cedl_core.study import MakeCluster, Rename, SetAside
from tests.dashboard_driver import button, go_to, open_page, session_of, setting, settle, widget
from tests.planted import planted

TEXTS, TOPICS = planted()
TABLE = pd.DataFrame({"text": TEXTS, "topic": TOPICS})
CORPUS = Corpus(TABLE, ("text",), truth_column="topic")
THREE = Settings(k=3, words_only=True)


@pytest.fixture(scope="module")
def fit():
    return run(CORPUS, THREE)


def charts(tab):
    return len(tab.get("plotly_chart"))


def said(elements):
    return " ".join(each.value.replace("\\", "") for each in elements)


def test_eighty_clusters_have_eighty_colours():
    assert len({cluster_colour(number) for number in range(-1, 80)}) == 81


def test_a_phrase_is_listed_with_the_topic_that_uses_it(fit):
    arrangement, trace = by_topic(fit, TABLE["topic"]), fit.clustering.trace
    phrase = arrangement.documents + trace.find_phrase("black hole")
    place = arrangement.order.tolist().index(phrase)
    assert arrangement.names[arrangement.groups[place]] == "stars"
    assert [group for _, _, group in arrangement.bands()[:4]] == [0, 1, 2, 0]


def test_sharpening_thins_the_links_and_keeps_those_within_clusters(fit):
    pictures = similarity_pictures(fit, by_cluster(fit, fit.clustering), StageCache())
    assert list(pictures) == ["S0", "S0 ∘ N", "S1", "S"]
    assert pictures["S"].linked < pictures["S0"].linked
    assert pictures["S"].within >= pictures["S0"].within


def test_of_very_many_objects_an_even_sample_is_drawn_and_the_page_says_so(fit, monkeypatch):
    whole = similarity_pictures(fit, by_cluster(fit, fit.clustering), StageCache())["S"]
    monkeypatch.setattr("cedl_core.figures.similarity.MOST_OBJECTS", 80)
    arrangement = by_cluster(fit, fit.clustering)
    sample = similarity_pictures(fit, arrangement, StageCache())["S"]
    assert sample.pixels == 80 < whole.pixels
    sizes = np.bincount(fit.clustering.assignments[fit.features.landmark_rows])
    shown = np.bincount(arrangement.groups[: arrangement.documents])
    assert shown == pytest.approx(sizes * 80 / whole.pixels, abs=1)
    assert sample.within == pytest.approx(whole.within, abs=0.1)
    assert "a sample of" in said(open_page("similarity", CORPUS, THREE).caption)


def test_a_large_matrix_is_reordered_into_blocks_and_pooled():
    groups = np.arange(2 * MOST_PIXELS) % 2
    order = np.argsort(groups, kind="stable")
    arrangement = Arrangement(
        np.sort(order), order, groups[order], {0: "even", 1: "odd"}, len(groups)
    )
    picture = picture_of((groups == groups[:, None]) * 0.5, arrangement)
    png = base64.b64decode(picture.source.partition(",")[2])
    shades, half = np.asarray(Image.open(io.BytesIO(png))), MOST_PIXELS // 2
    assert shades.shape == (MOST_PIXELS, MOST_PIXELS)
    assert shades[:half, :half].min() == shades.max() and shades[:half, half:].max() == 0
    assert (picture.linked, picture.within, picture.brightest) == (0.5, 1.0, 0.5)


def test_the_funnel_chart_and_the_ranking_are_those_of_the_run(fit):
    trace = fit.clustering.trace
    funnel = trace.funnels[0]
    counts = [
        len(trace.phrases),
        *map(len, (funnel.topic, funnel.top, funnel.final, funnel.chosen)),
    ]
    assert funnel_chart(funnel, "#000000").data[0].text == tuple(f"<b>{n}</b>" for n in counts)
    table = ranking_by_weight(funnel, trace.phrases, THREE.a)
    assert table["a = 1 (now)"][0] == trace.phrases[funnel.topic[0]]
    assert table["a = 0"][0] == trace.phrases[max(funnel.topic, key=funnel.closeness.__getitem__)]


def test_similarity_shows_the_steps_on_request_and_says_when_it_shows_landmarks():
    tab = open_page("similarity", CORPUS, Settings(k=3, words_only=True, landmarks=40))
    assert charts(tab) == 3 and "40 landmarks" in said(tab.caption)
    widget(tab, "steps").set_value(True)
    widget(tab, "order").set_value("True topic")
    assert charts(settle(tab)) == 5
    assert "football" in " ".join(each.proto.body for each in tab.get("html"))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_labels_shows_the_rules_that_ran_and_the_fate_of_a_phrase(preset):
    tab = open_page("labels", CORPUS, Settings(k=3, words_only=True, preset=preset))
    trace = session_of(tab).study.clustering.trace
    funnel = trace.funnels[0]
    assert all(rule in said(tab.markdown) for rule in funnel.rules)
    loser = next(each for each in range(len(trace.phrases)) if each not in funnel.topic)
    widget(tab, "phrase").set_value(trace.phrases[loser]).run()
    assert funnel.fate(loser) in said(tab.info)
    widget(tab, "phrase").set_value("quantum gravy").run()
    assert "is not among" in said(tab.warning)


def test_labels_keeps_its_cluster_while_a_moves():
    tab = open_page("labels", CORPUS, THREE)
    tab.main.selectbox[0].set_value(2).run()
    setting(tab, "a").set_value(5.0)
    assert settle(tab).main.selectbox[0].value == 2


def test_both_pages_follow_edits():
    tab = open_page("labels", CORPUS, THREE)
    study = session_of(tab).study
    first = study.clustering.labels[0]
    study.apply(Rename(0, "Mine"))
    assert f"You renamed this cluster. The funnel led to “{first}”" in said(tab.run().info)
    study.apply(MakeCluster(study.clustering.rows_of(1)[:5], "Made"))
    tab.run().main.selectbox[0].set_value(3).run()
    assert "5 of its 5 documents came from" in said(tab.info) and charts(tab) == 2
    study.apply(SetAside(np.arange(10)))
    assert charts(go_to(tab, "similarity")) == 3 and not tab.error


@pytest.mark.parametrize("texts", [["One lonely document."], ["Red apples.", "Blue skies."]])
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_both_pages_work_on_next_to_nothing(texts, preset):
    tab = open_page("labels", texts, Settings(words_only=True, preset=preset))
    assert charts(tab) == 2 and not tab.error
    assert charts(go_to(tab, "similarity")) == 3 and not tab.error


def test_another_method_is_one_click_from_cedl():
    tab = open_page("similarity", CORPUS, Settings(method="dkm", k=3, words_only=True))
    assert "another method" in said(tab.info) and "another method" in said(
        go_to(tab, "labels").info
    )
    button(tab, "Cluster with CEDL").click()
    assert charts(settle(tab)) == 2
