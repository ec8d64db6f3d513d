"""What every method promises, in both presets."""

import random
from dataclasses import replace

import numpy as np
import pytest

from cedl_core.cache import StageCache
from cedl_core.clustering import UNPLACED
from cedl_core.methods import run
from cedl_core.runtime.progress import Cancelled
from cedl_core.settings import Seed, Settings
from tests.every_method import EVERY_METHOD
from tests.planted import planted

PLANTED = planted((30, 22, 14))[0]
TEXTS = [*PLANTED, "", PLANTED[-1], PLANTED[-1], "?!"]
NEW = [*planted((3, 3, 3, 2), seed=5)[0], "", "zyzzyva"]

CASES = [
    *EVERY_METHOD,
    pytest.param(Settings(), id="cedl-encoder"),
]


@pytest.fixture(scope="module", params=CASES)
def method(request):
    return request.param


@pytest.fixture(
    scope="module",
    params=[{"k": 3}, {}, {"k": 3, "landmarks": 40}],
    ids=["k-given", "k-chosen", "few-landmarks"],
)
def settings(method, request):
    return replace(method, **request.param)


@pytest.fixture(scope="module")
def result(settings):
    return run(TEXTS, settings).clustering


def rows(placement):
    """Everything that is said of each row."""
    return [
        (
            placement.assignments[row],
            pytest.approx(placement.scores[row], abs=2e-4),
            placement.runners_up[row],
            placement.also_in.get(row),
            placement.reasons.get(row),
        )
        for row in range(len(placement.assignments))
    ]


def test_every_row_comes_back_and_only_wordless_ones_are_unplaced(result):
    assert len(result.assignments) == len(result.scores) == len(result.row_labels()) == len(TEXTS)
    unplaced = np.flatnonzero(result.assignments == UNPLACED).tolist()
    assert unplaced == sorted(result.reasons) == [TEXTS.index(""), TEXTS.index("?!")]


def test_clusters_are_numbered_by_falling_size(result):
    assert [cluster.number for cluster in result.clusters] == list(range(len(result.clusters)))
    sizes = list(result.sizes.values())
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] > 0
    assert sum(sizes) == len(TEXTS) - 2


def test_k_is_met_or_a_note_says_why(result, settings):
    assert result.resolved["k"] == (settings.k or result.resolved["k"]) > 1
    assert len(result.clusters) == (settings.k or len(result.clusters)) or result.notes


def test_labels_are_distinct_and_never_blank(result):
    labels = [cluster.label.strip().casefold() for cluster in result.clusters]
    assert all(labels) and len(set(labels)) == len(labels)
    for cluster in result.clusters:
        assert len(set(cluster.phrases)) == len(cluster.phrases) <= 5
        assert cluster.label not in (*cluster.phrases, *cluster.runners_up)


def test_scores_are_in_range_and_other_clusters_exist(result):
    assert ((result.scores >= 0) & (result.scores <= 1)).all()
    for row, own in enumerate(result.assignments.tolist()):
        others = {*result.also_in.get(row, ()), result.runners_up[row]} - {UNPLACED}
        assert others <= set(result.labels) - {own}


def test_another_row_order_gives_the_same_result(result, settings):
    order = random.Random(0).sample(range(len(TEXTS)), len(TEXTS))
    shuffled = run([TEXTS[row] for row in order], settings).clustering
    assert shuffled.clusters == result.clusters
    assert rows(shuffled) == rows(result.take(np.array(order)))


def test_a_cancelled_run_stops_and_a_rerun_from_its_cache_gives_the_same_result(result, settings):
    cache, seen = StageCache(), set()

    def stop_at_each_new_stage(step):
        if step.stage not in seen:
            seen.add(step.stage)
            raise Cancelled

    stops = 0
    while True:
        try:
            again = run(TEXTS, settings, cache, stop_at_each_new_stage).clustering
            break
        except Cancelled:
            stops += 1
    assert stops == len(seen) >= 3
    assert (again.clusters, again.notes) == (result.clusters, result.notes)
    assert rows(again) == rows(result)


def test_the_model_gives_fitted_texts_their_places(result):
    assert rows(result.model.place(TEXTS)) == rows(result)


def test_a_place_does_not_depend_on_what_is_sent_with_it(result):
    together = rows(result.model.place([*NEW, *TEXTS[:5]]))
    assert together[: len(NEW)] == [rows(result.model.place([text]))[0] for text in NEW]
    assert all(number in result.labels for number, *_ in together[:9])


def test_a_method_that_takes_no_seeds_says_so_once(method):
    notes = run(
        PLANTED, replace(method, k=3, seeds=(Seed(examples=(PLANTED[0],)),))
    ).clustering.notes
    assert sum("seeds were not used" in note for note in notes) == (method.method != "cedl")
