from dataclasses import replace

import numpy as np
import pytest

from cedl_core import Settings, methods
from cedl_core.cache import StageCache
from cedl_core.clustering import Cluster, Clustering
from cedl_core.evaluation import sweeps
from cedl_core.evaluation.comparison import aligned_labels, differences, flows, missing_baselines
from cedl_core.evaluation.measures import confusion
from cedl_core.evaluation.sweeps import timings
from cedl_core.figures.evaluation import purity_bars, sankey, sweep_lines
from cedl_core.settings import METHODS
from tests.planted import planted

TEXTS, TRUTH = planted()
WORDS = Settings(words_only=True)


def clustering(assignments, labels):
    rows = np.array(assignments)
    clusters = tuple(Cluster(number, label) for number, label in labels.items())
    return Clustering(rows, np.ones(len(rows)), rows * 0 - 1, clusters=clusters)


@pytest.mark.parametrize(("truth", "measure"), [(TRUTH, "f"), (None, "silhouette")])
def test_a_sweep_of_k_peaks_at_the_planted_number(truth, measure):
    steps = []
    points = sweeps.sweep(TEXTS, WORDS, sweeps.k_grid(2, 5), truth, progress=steps.append)
    assert sweeps.best(points, measure).description == "k = 3"
    assert list(dict.fromkeys(step.done for step in steps)) == [0, 0.25, 0.5, 0.75]


def test_adopting_a_point_gives_its_result_and_keeps_the_sweep():
    cache, grid = StageCache(), sweeps.GRIDS["h"]
    start = sweeps.starting_point(methods.run(TEXTS, WORDS, cache), grid)
    point = sweeps.sweep(TEXTS, start, grid[:2], TRUTH, cache)[1]
    adopted = methods.run(TEXTS, point.settings)
    assert tuple(adopted.clustering.labels.values()) == point.labels
    assert sweeps.starting_point(adopted, grid) == start


def test_the_best_point_follows_the_measures_direction_and_may_not_exist():
    values = [float("nan"), 0.4, 0.2]
    points = [sweeps.Point({}, WORDS, {"entropy": each, "f": 1.0}, ()) for each in values]
    assert sweeps.best(points, "entropy") is points[2]
    assert sweeps.best(points, "f") is None


def test_a_long_range_of_k_keeps_its_ends():
    ks = [each["k"] for each in sweeps.k_grid(2, 100)]
    assert (ks[0], ks[-1], len(ks)) == (2, 100, 12)
    assert not sweeps.applies(sweeps.GRIDS["a"], Settings(method="lingo"))


def test_timings_grow_the_documents_and_then_their_words():
    found = timings(TEXTS, [Settings(method="lingo", k=3)])
    assert [each.documents for each in found] == [9, 19, 38, 75, 75, 75, 75, 75]
    words = [each.words for each in found if each.grown == "words"]
    assert words == sorted(words) and words[0] < words[-1]


def test_only_settings_that_differ_and_apply_are_listed():
    asked = [{"a": 2.0}, {}, {"method": "lingo"}]
    runs = [methods.run(TEXTS, replace(WORDS, k=3, **each)) for each in asked]
    assert differences(runs) == {
        "Method": ["CEDL", "CEDL", "Lingo"],
        "Weight of distinctiveness (a)": ["2.0", "1.0", "–"],
    }
    missing = missing_baselines(runs[0], runs)
    assert len(missing) == 2 * len(METHODS) - 2 and {each.k for each in missing} == {3}


def test_rivals_share_the_reading_of_the_texts_and_none_of_the_tuning():
    shared = {"words_only": True, "k": 3, "stop_words": ("winter",)}
    tuned = methods.run(TEXTS, Settings(**shared, h1=0.3, w1=4.0, m=20, population=6))
    pairs = [(method, preset) for method in METHODS for preset in ("default", "paper")]
    assert set(missing_baselines(tuned)) == {
        Settings(method=m, preset=p, **shared) for m, p in pairs
    }

    lingo = methods.run(TEXTS, Settings(method="lingo", **shared | {"words_only": False}))
    assert len(missing_baselines(tuned, [lingo])) == len(pairs) - 1
    later = replace(tuned, settings=replace(tuned.settings, synonyms=("loaf, bread",)))
    assert len(missing_baselines(later, [lingo])) == len(pairs)


def test_flows_pair_clusters_and_lose_no_row():
    before = clustering([0, 0, 0, 4, 4, -1, -1], {0: "cats", 4: "dogs"})
    after = clustering([1, 1, 2, 0, 0, 0, -1], {0: "hounds", 1: "felines", 2: "<b>kittens"})
    moved = flows(before, after)
    assert (moved.partners, moved.kept, moved.counts.sum()) == ({0: 1, 4: 0}, 5, 7)
    assert aligned_labels(before, [before, after]) == [
        ["cats (3)", "dogs (2)", ""],
        ["felines (2)", "hounds (3)", "<b>kittens (1)"],
    ]
    drawn = sankey(moved, before, after).data[0]
    assert sum(drawn.link.value) == 7 and "&lt;b&gt;kittens" in drawn.node.label


def test_purity_bars_pool_rare_values_and_add_up():
    truth = ["<i>main"] * 30 + [f"rare {each}" for each in range(200)] + ["", "rare 0"]
    result = clustering([0] * 231 + [-1], {0: "all"})
    figure = purity_bars(confusion(truth, result.assignments), result)
    assert sum(figure.data[0].x) == 231 and len(figure.data[0].x) == 12
    assert figure.layout.yaxis2.ticktext == ("13% · &lt;i&gt;main", "100% · rare 0")


def test_a_sweep_does_not_magnify_the_third_decimal():
    points = [sweeps.Point({"a": a}, WORDS, {"f": 0.8 + a / 1000}, ()) for a in (0, 1, 2)]
    assert np.allclose(sweep_lines(points, ["f"]).layout.yaxis.range, (0.751, 0.851))


def test_a_name_is_never_a_plotly_template():
    result = clustering([0, 0], {0: "%{x}"})
    figure = purity_bars(confusion(["%{meta}"] * 2, result.assignments), result)
    assert figure.layout.yaxis.ticktext == ("%&#123;x}",)
    assert figure.data[1].name == "%&#123;meta}"
