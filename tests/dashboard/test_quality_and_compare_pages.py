"""The Quality and Compare pages, through the real app."""

from dataclasses import replace

import pytest

from cedl_core import Settings
from cedl_core.corpus import read_uploads
from cedl_core.evaluation import comparison
from cedl_core.settings import METHODS
from cedl_core.study import Merge
from tests.dashboard_driver import open_page, reload, session_of, settle, widget
from tests.planted import planted

TEXTS, TRUTH = planted((14, 14, 14))
SETTINGS = Settings(words_only=True, k=3)


def corpus(truth):
    lines = ["text,team", *(f"{text},{topic}" for text, topic in zip(TEXTS, TRUTH, strict=True))]
    return read_uploads([("notes.csv", "\n".join(lines).encode())]).with_columns(truth=truth)


def shown(tab):
    assert not tab.error, [each.value for each in tab.error]
    return {each.label: each.value for each in tab.metric}


def section(tab, name):
    widget(tab, "section").set_value(name)
    return settle(tab)


def click(tab, key):
    tab.button(key=key).click()
    return settle(tab)


def test_the_measures_follow_an_edit():
    tab = open_page("quality", corpus("team"), SETTINGS)
    assert shown(tab)["F"] == "1.000"
    session_of(tab).study.apply(Merge([0, 1, 2]))
    scores = shown(settle(tab))
    assert (scores["F"], scores["Entropy"]) == ("0.500", "–")


def test_without_true_topics_cohesion_leads_and_any_column_can_become_them():
    tab = open_page("quality", corpus(None), SETTINGS)
    assert [each.value for each in tab.main.subheader] == ["Cohesion", "Purity"]
    assert shown(tab)["Purity"] == "1.000"
    assert "No true topics" in section(tab, "Separability").info[0].value
    click(section(tab, "Measures"), "use-as-truth")
    assert shown(section(tab, "Separability"))["Linear SVM"] == "100.0%"


def test_stability_is_told_in_words_and_speed_is_drawn():
    tab = section(open_page("quality", corpus(None), SETTINGS), "Stability")
    assert "3 are solid" in tab.info[0].value
    assert len(click(section(tab, "Speed"), "start-timings").get("plotly_chart")) == 2


@pytest.mark.parametrize("truth", ["team", None])
def test_one_click_adopts_the_best_k_and_the_sweep_stays(truth):
    tab = section(open_page("quality", corpus(truth), Settings(words_only=True, k=2)), "Sweeps")
    tab.main.slider[0].set_value((2, 4))
    click(click(settle(tab), "start-sweep-k"), "use-best")
    assert len(session_of(tab).study.clustering.clusters) == 3
    assert tab.dataframe[0].value["use"].tolist() == ["Use", "In use", "Use"]


def test_a_sweep_is_sorted_and_is_found_again_by_a_reload_and_by_a_link():
    tab = section(open_page("quality", corpus("team"), SETTINGS), "Sweeps")
    widget(tab, "ks").set_value((2, 4))
    widget(click(settle(tab), "start-sweep-k"), "sort").set_value("f")
    widget(settle(tab), "measure").set_value("nmi")
    table, job = settle(tab).dataframe[0].value, session_of(tab).jobs["sweep-k"]
    assert table["k"].tolist() == [3, 4, 2] and table["use"][0] == "In use"

    again = reload(tab, "quality")
    assert again.dataframe[0].value.equals(table) and session_of(tab).jobs["sweep-k"] is job
    assert widget(again, "measure").value == "nmi"
    session_of(tab).jobs.clear()
    session_of(tab).page_data.clear()
    assert reload(tab, "quality").dataframe[0].value.equals(table)


def test_baselines_are_marked_and_replaced_after_a_change_of_stop_list(monkeypatch):
    monkeypatch.setattr(comparison, "METHODS", ("dkm",))
    tab = click(open_page("compare", corpus("team"), replace(SETTINGS, w1=3.0)), "add-rivals")
    study = session_of(tab).study
    study.rename_run(study.runs[1], "kept")
    session_of(tab).change(stop_words=("flour",))
    notes = settle(tab).dataframe[0].value["Note"].tolist()
    assert notes == ["differs: stop list", "differs: stop list", "out of date: stop list", ""]
    assert tab.warning and not tab.button(key="add-rivals").disabled

    click(tab, "add-rivals")
    assert [(each.title, each.run.settings.stop_words) for each in study.runs] == [
        ("CEDL, k = 3, yours", ()),
        ("kept", ()),
        ("CEDL, k = 3, yours", ("flour",)),
        ("DKM, k = 3", ("flour",)),
        ("DKM (paper), k = 3", ("flour",)),
    ]
    assert not tab.warning and tab.button(key="add-rivals").disabled

    widget(tab, "to").set_value(study.runs[-1].number)
    assert widget(reload(settle(tab), "compare"), "to").value == study.runs[-1].number


def test_the_other_methods_are_added_and_any_run_can_be_named_chosen_and_removed():
    tab = open_page("compare", corpus("team"), SETTINGS)
    study = session_of(tab).study
    first, seconds = study.current.id, study.current.seconds
    click(tab, "add-rivals")
    assert study.current.seconds != seconds
    assert len(tab.dataframe[0].value) == len(study.runs) == 2 * len(METHODS)
    assert study.current.id == first and tab.button(key="add-rivals").disabled

    tab.main.text_input[0].set_value("![mine](x)")
    assert settle(tab).dataframe[0].value["Run"][0] == "![mine](x)"

    lingo = next(each for each in study.runs if each.run.settings.method == "lingo")
    tab.main.selectbox[0].set_value(lingo.number)
    settle(tab).main.text_input[0].set_value("renamed")
    assert widget(settle(tab), "run").value == lingo.number
    click(settle(tab), "make-current")
    assert (study.current.id, session_of(tab).settings.method) == (lingo.id, "lingo")
    click(tab, "remove-run")
    assert lingo.id not in [each.id for each in study.runs] and not shown(tab)
