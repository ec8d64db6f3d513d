from threading import Event

import numpy as np
import pandas as pd
import pytest

from cedl_core import methods
from cedl_core.cocluster.evolution import Curves, Interim
from cedl_core.corpus import Corpus
from cedl_core.figures.coclustering import diversity_chart, fitness_chart
from cedl_core.settings import Settings
from cedl_core.study import Merge
from tests.dashboard_driver import PATIENCE, open_page, reload, session_of, settle, widget
from tests.planted import planted

TEXTS, TOPICS = planted()
CORPUS = Corpus(pd.DataFrame({"text": TEXTS, "topic": TOPICS}), ("text",), truth_column="topic")
GENETIC = Settings(method="genetic", k=3)


def press(tab, label):
    next(button for button in tab.button if button.label == label).click()
    return settle(tab)


def captions(tab):
    return " ".join(caption.value for caption in tab.main.caption)


def test_from_another_method_to_overlaid_runs_and_back():
    tab = press(open_page("coclustering", CORPUS, Settings(words_only=True, k=3)), "Co-cluster now")
    assert "**100.0%** of 75" in captions(tab)
    session_of(tab).change(population=6)
    runs = settle(tab).main.dataframe[0].value
    assert runs["Population"].to_dict() == {"Run 2": "6", "Run 1": "16"}
    assert session_of(press(tab, "Back to run 1")).study.current.run.settings.population is None
    assert "drawn over this one" in captions(press(tab, "Clear earlier runs"))


def test_stopping_keeps_the_best_so_far(monkeypatch):
    tab, reached, released, run = (
        open_page("coclustering", CORPUS, GENETIC),
        Event(),
        Event(),
        methods.run,
    )

    def held_at_generation_5(corpus, settings, cache, progress, **options):
        def listener(step):
            progress(step)
            if isinstance(step.detail, Interim) and len(step.detail.curves.best) == 6:
                reached.set()
                released.wait(PATIENCE)

        return run(corpus, settings, cache, listener, **options)

    monkeypatch.setattr(methods, "run", held_at_generation_5)
    session_of(tab).change(preset="paper")
    tab.run()
    assert reached.wait(PATIENCE)
    assert tab.run().metric[0].value == "5"
    next(button for button in tab.button if button.label.startswith("Stop")).click().run()
    released.set()
    assert "stopped at generation 5" in settle(tab).info[0].value
    assert len(session_of(tab).study.clustering.clusters) == 2
    assert (tab.metric[0].value, tab.metric[1].label) == ("2 of 3", "τ_b of only 2")
    scores = tab.main.dataframe[0].value.filter(like="τ_b").notna()
    assert scores.to_numpy().tolist() == [[True, False], [False, True]]

    assert len(session_of(press(tab, "Run to the end")).study.clustering.clusters) == 3
    assert list(tab.main.dataframe[0].value.index) == ["Run 2", "Run 1"]
    curve = session_of(tab).study.clustering.trace.curves.best
    said = f"ends at {curve[-1]:.3f}, but τ_b of the finished table is {tab.metric[1].value}. Each"
    assert said in captions(tab)


def test_a_reload_looks_inside_the_same_co_cluster():
    tab = open_page("coclustering", CORPUS, GENETIC)
    widget(tab, "cluster").set_value(2)
    again = reload(settle(tab), "coclustering")
    assert set(again.main.dataframe[1].value["cluster"]) == {2}


def test_it_draws_after_clusters_are_merged():
    tab = open_page("coclustering", CORPUS, GENETIC)
    session_of(tab).study.apply(Merge([0, 1]))
    assert "before your edits" in captions(settle(tab))
    assert "**66.7%**" in captions(tab)


@pytest.mark.parametrize("texts", [["apple pie"], [f"topic{n} thing{n}" for n in range(80)]])
def test_it_draws_at_one_cluster_and_at_eighty(texts):
    tab = open_page("coclustering", texts, Settings(method="genetic", k=len(texts)))
    assert tab.metric[0].value == str(len(texts))
    assert not tab.error


def test_rounding_does_not_look_like_progress():
    flat = Curves(*np.tile(0.45 + 1e-7 * np.arange(6), (3, 1)) * [[1], [1], [0]], np.zeros(6, int))
    assert fitness_chart({"now": flat}).layout.yaxis.range == pytest.approx((0.4, 0.5), abs=1e-5)
    assert diversity_chart({"now": flat}).layout.yaxis.range[1] >= 0.05
    assert fitness_chart({"now": flat}, result=0.2).layout.yaxis.range[0] < 0.2


def test_a_short_run_is_not_a_dot_beside_a_long_one():
    short, long = (Curves(*np.ones((3, n)), np.zeros(n, int)) for n in (7, 4000))
    own, _, other, _ = fitness_chart({"now": short, "before": long}).data
    assert own.x[-1] > other.x[-1] / 5 and own.customdata[-1] == 6
    assert fitness_chart({"now": long, "before": short}).data[0].x[-1] == 3999
