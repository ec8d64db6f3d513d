"""The whole method on corpora whose topics are known."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from cedl_core import Settings
from cedl_core.cache import StageCache
from cedl_core.evaluation.measures import f_measure
from cedl_core.labelling.wording import parts_of
from cedl_core.methods import run
from cedl_core.settings import Seed
from tests.planted import TOPICS, planted

WORDS = Settings(words_only=True)
TEXTS, TRUTH = planted((30, 25, 20, 15))


def clustered(texts=TEXTS, **changes):
    return run(texts, replace(WORDS, **changes)).clustering


@pytest.mark.parametrize("changes", [{}, {"words_only": False}, {"preset": "paper", "k": 4}])
def test_topics_are_found_and_labelled_with_their_own_words(changes):
    clustering = clustered(**changes)
    # As published, stage 5 moves a tenth of each cluster to its nearest label, right or not.
    assert f_measure(TRUTH, clustering.assignments) > (0.9 if "preset" in changes else 0.97)
    for cluster, phrases in zip(clustering.clusters, TOPICS.values(), strict=True):
        assert set(cluster.label.split()) & set(" ".join(phrases).split())
        assert len(" ".join(parts_of(cluster.label)).split()) <= 6


def test_a_large_topic_is_not_cut_up_and_a_small_one_is_found():
    texts, topics = planted((150, 40, 20, 6))
    assert f_measure(topics, clustered(texts, k=4).assignments) > 0.98


def test_documents_beyond_the_landmarks_are_placed_among_them():
    texts, topics = planted((100, 100, 100))
    clustering = clustered(texts, k=3, landmarks=45)
    assert clustering.resolved["landmarks"] == 45
    assert f_measure(topics, clustering.assignments) > 0.98


def test_broader_and_finer_levels_are_offered():
    clustering = clustered()
    assert clustering.broader_k < 4 < clustering.finer_k


@pytest.mark.parametrize(
    ("change", "first_stage"),
    [
        ({"a": 2.0}, "Choosing labels"),
        ({"seed": 1}, "Proposing clusters"),
        ({"h1": 0.2}, "Embedding documents and phrases together"),
        ({"w3": 2.0}, "Embedding documents and phrases together"),
        ({"m": 30}, "Finding phrases"),
    ],
)
def test_a_setting_reruns_only_from_its_own_stage(change, first_stage):
    cache, stages, settings = StageCache(), [], replace(WORDS, k=4)
    run(TEXTS, settings, cache)
    run(TEXTS, replace(settings, **change), cache, lambda step: stages.append(step.stage))
    assert stages[0] == first_stage
    assert not {"Reading words", "Comparing documents"} & set(stages)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_funnel_narrows_to_the_label_and_explains_every_phrase(preset):
    clustering = clustered(preset=preset, k=4)
    for number, funnel in clustering.trace.funnels.items():
        levels = [set(np.asarray(level).tolist()) for level in funnel.levels().values()]
        assert all(later <= earlier for earlier, later in pairwise(levels))
        chosen = [clustering.trace.phrases[phrase] for phrase in funnel.chosen]
        assert parts_of(clustering.labels[number]) == chosen
        assert "label" in funnel.fate(funnel.chosen[0])
        assert "not a topic phrase" in funnel.fate(min(levels[0] - levels[1]))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_changes_which_phrases_come_out_on_top(preset):
    # Once topics are cut up, not every phrase is equally distinctive.
    low, high = (
        [each for k in (4, 8) for each in clustered(preset=preset, k=k, a=a).trace.funnels.values()]
        for a in (0.0, 5.0)
    )
    assert [set(each.top) for each in low] != [set(each.top) for each in high]


def test_the_paper_preset_merges_clusters_with_one_label_and_says_so():
    clustering = clustered(preset="paper", k=8, phrases=[each[0] for each in TOPICS.values()])
    assert len(clustering.clusters) == 4
    assert "like labels were merged" in " ".join(clustering.notes)


def test_a_preferred_phrase_names_only_the_cluster_that_it_describes():
    labels = list(clustered(k=4, preferred_phrases=["Goal Keeper", "submarine"]).labels.values())
    assert labels[1] == "Goal Keeper"
    assert "submarine" not in labels


def test_a_seed_phrase_gets_its_own_cluster_under_its_name():
    clustering = clustered(k=2, seeds=[Seed("bank loan")])
    loans = clustering.assignments[np.array(TRUTH) == "loans"]
    assert {clustering.labels[number] for number in loans} == {"bank loan"}


def test_the_examples_of_a_seed_stay_together_even_across_topics():
    seeds = [Seed(examples=(TEXTS[0], TEXTS[30])), Seed(examples=(TEXTS[1],))]
    found = clustered(k=4, seeds=seeds).assignments
    assert found[0] == found[30] != found[1]


def test_a_seed_that_matches_nothing_is_named():
    result = clustered(seeds=[Seed("xylophone")])
    assert "xylophone" in getattr(result, "clustering", result).notes[0]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_children_find_the_topics(preset):
    def precision(seed):
        texts, topics = planted((30, 25, 20, 15), seed=seed)
        clustering = clustered(texts, preset=preset, k=2, depth=2)
        paths = [
            "/".join((label, *clustering.subtopics.get(row, ())))
            for row, label in enumerate(clustering.row_labels())
        ]
        return f_measure(topics, np.unique(paths, return_inverse=True)[1], beta=0.05)

    assert np.mean([precision(seed) for seed in range(4)]) > 0.95


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_children_are_named_from_their_parents_phrases(preset):
    clustering = clustered(preset=preset, k=2, depth=2)
    assert clustering.subtopics
    for row, (child,) in clustering.subtopics.items():
        parent = clustering.trace.funnels[clustering.assignments[row]]
        allowed = {
            clustering.trace.phrases[each] for each in set(parent.topic) - set(parent.chosen)
        }
        assert set(parts_of(child)) <= allowed


@pytest.mark.parametrize("k", [5, None])
@pytest.mark.parametrize("number", ["", "R{}"])
def test_a_notice_in_half_the_rows_gets_one_cluster_and_splits_no_topic(k, number):
    notice = (
        f"Service session request {number} received, team member replies within two working days."
    )
    found = clustered(TEXTS + [notice.format(row) for row in range(90)], k=k).assignments
    assert f_measure(TRUTH + ["notice"] * 90, found) > 0.98
