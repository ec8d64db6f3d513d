import re
from dataclasses import replace

import numpy as np
import pytest

from cedl_core.corpus import corpus_from_texts
from cedl_core.dashboard.explore import charts
from cedl_core.settings import METHODS
from cedl_core.study import NEW, SET_ASIDE, Ban, Merge, Rename, add_documents, into_passages
from tests.dashboard_driver import button, go_to, open_page, reload, session_of, settle, widget
from tests.planted import planted


def press(tab, key):
    tab.button(key=key).click()
    return settle(tab)


def choose(tab, menu, action):
    tab.menu_button(key=menu).click(action)
    return settle(tab)


def search(tab, text):
    widget(tab, "search").input(text)
    return settle(tab)


def turn_to(tab, page):
    _, (name, _) = tab.session_state["list-page--"]
    tab.session_state["view-state"].values[name] = [str(page)]
    return settle(tab)


def shown(tab):
    return "".join(each.proto.body for each in tab.get("html"))


def listed_rows(tab):
    return [int(each.key[5:]) for each in tab.button if (each.key or "").startswith("open-")]


def test_a_cluster_is_listed_most_typical_first_with_repeats_once(study):
    tab = open_page("explore", study)
    assert all(label in shown(tab) for label in study.clustering.labels.values())
    assert "Blank" in shown(tab)
    stars = study.clustering.assignments[50]
    assert listed_rows(press(tab, f"show-{stars}")) == study.clustering.rows_of(stars)[:10].tolist()
    assert "<mark>" in shown(tab)
    search(press(tab, "show-all"), f'"{study.corpus.texts[0].split(".")[0]}"')
    assert len(listed_rows(tab)) == 1
    assert "× 3" in shown(tab)


def test_an_edit_keeps_the_page_of_the_list(study):
    stars = study.clustering.assignments[50]
    tab = press(open_page("explore", study), f"show-{stars}")
    turn_to(tab, 2)
    row = listed_rows(settle(tab))[0]
    assert row == study.clustering.rows_of(stars)[10]
    press(choose(press(tab, f"open-{row}"), "rows-menu", "Move to a cluster"), "confirm")
    assert study.clustering.assignments[row] != stars
    assert listed_rows(press(tab, "back")) == study.clustering.rows_of(stars)[10:20].tolist()


def test_why_here_leads_to_more_like_this(study):
    tab = open_page("explore", study)
    row = listed_rows(tab)[1]
    assert "Runner-up" in shown(press(tab, f"open-{row}"))
    assert listed_rows(press(tab, "like"))[0] == row
    assert "Found documents" not in shown(press(tab, "clear"))


def test_a_cluster_is_renamed_defined_and_rid_of_a_word(study):
    tab = press(press(open_page("explore", study), "show-1"), "rename")
    tab.text_input(key="new-name").input(study.clustering.labels[0])
    assert "already called" in press(tab, "confirm").error[0].value
    runner_up = study.clustering.cluster(1).runners_up[0]
    tab.pills(key="new-name-pick").select(runner_up)
    press(settle(tab), "confirm")
    assert study.clustering.labels[1] == runner_up
    press(press(tab, "show-2"), "rename")
    assert tab.text_input(key="new-name").value == study.clustering.labels[2]
    press(press(press(tab, "confirm"), "undo"), "show-1")
    choose(tab, "cluster-menu", "Write a definition").text_area(key="definition").input("All of it")
    press(tab, "confirm")
    assert study.definitions == {1: "All of it"}
    choose(tab, "cluster-menu", "Ban a word or phrase").text_input(key="banned").input("flour")
    press(tab, "confirm")
    assert study.clustering.bans.phrases == ("flour",)
    press(press(press(tab, "undo"), "undo"), "redo")
    assert (study.definitions, study.clustering.bans.phrases) == ({1: "All of it"}, ())


def test_found_and_ticked_documents_are_edited(study):
    tab = search(open_page("explore", study), "galaxy")
    galaxies = [row for row, text in enumerate(study.corpus.texts) if "galaxy" in text]
    choose(tab, "rows-menu", "Make a new cluster").text_input(key="new-name").input("Galaxies")
    press(tab, "confirm")
    assert sorted(study.clustering.rows_of(3)) == galaxies
    assert study.clustering.labels[3] == "Galaxies"
    ticked = listed_rows(tab)[0]

    def edit_ticked(action):
        widget(tab, f"tick-{ticked}").check()
        return choose(settle(tab), "rows-menu", action)

    edit_ticked("Give a second cluster")
    assert tab.selectbox(key="target").value == study.clustering.runners_up[ticked]
    tab.selectbox(key="target").select(0)
    press(tab, "confirm")
    assert study.clustering.also_in[ticked] == (0,)
    press(edit_ticked("Take a second cluster away"), "confirm")
    assert ticked not in study.clustering.also_in
    press(edit_ticked("Set aside as junk"), "confirm")
    assert study.clustering.rows_marked(SET_ASIDE).tolist() == [ticked]


def test_the_parts_of_a_split_are_listed_where_the_whole_stood(study):
    def order():
        return [each.key for each in tab.button if (each.key or "").startswith("show-")][1:5]

    tab = press(press(open_page("explore", study), "show-0"), "split")
    tab.number_input(key="parts").set_value(2)
    press(tab, "confirm")
    assert order() == ["show-3", "show-4", "show-1", "show-2"]
    assert set(listed_rows(tab)) <= set(study.clustering.rows_of(3))
    widget(tab, "chart").select("Hide")
    assert not settle(tab).get("plotly_chart")


def test_too_many_parts_are_refused_and_the_dialog_stays(study):
    tab = press(press(open_page("explore", study), "show-0"), "split")
    tab.number_input(key="parts").set_value(60)
    assert "from 2 to 50" in press(tab, "confirm").error[0].value
    assert not study.current.edits
    tab.number_input(key="parts").set_value(2)
    press(settle(tab), "confirm")
    assert len(study.current.edits) == 1


def test_a_filter_leads_to_a_study_of_only_those_rows(study):
    tab = open_page("explore", study)
    widget(tab, "filter").select("topic")
    next(each for each in settle(tab).multiselect if each.label == "topic is").select("stars")
    press(settle(tab), "only").radio(key="where").set_value("As a study of their own")
    press(tab, "confirm")
    assert session_of(tab).study.corpus.texts == study.corpus.texts[50:75]
    assert "Found documents" not in shown(tab)


def test_another_k_without_a_tree_keeps_the_map_and_the_edited_run(study, monkeypatch):
    run = study.current.run
    flat = replace(run.clustering, tree=None, other_ks=(2,), notes=("Mind this",))
    study.add(replace(run, clustering=flat))
    study.apply(Rename(0, "Mine"))
    edited, tab = study.current.id, open_page("explore", study)
    assert any("Mind this" in each.value for each in tab.caption)
    assert tab.button(key="finer").disabled
    monkeypatch.delattr(charts, "map_points")
    assert press(tab, "broader").get("plotly_chart")
    assert len(study.clustering.clusters) == 2
    next(each for each in tab.selectbox if each.label == "Run").select(edited)
    assert "Mine" in shown(settle(tab))


def test_a_setting_that_leaves_an_edited_run_says_so_and_leads_back(study):
    study.apply(Rename(0, "Mine"))
    edited, tab = study.current.id, open_page("explore", study)
    widget(tab, "chart").select("Hierarchy")
    button(settle(tab), "Find subtopics").click()
    assert "Mine" in shown(settle(tab)) and study.clustering.subtopics
    session_of(tab).change(a=2.0)
    assert any("Your edits are kept in Run 1" in each.value for each in settle(tab).markdown)
    press(go_to(tab, "labels"), "back-to-edits")
    assert study.current.id == edited
    assert not any("kept in Run" in each.value for each in tab.markdown)


def test_a_ban_says_which_labels_it_changed(study):
    old = study.clustering.labels[1]
    said = study.apply(Ban(old)).description
    assert said == f"Banned “{old}”: “{old}” is now “{study.clustering.labels[1]}”"
    assert study.apply(Ban("zebra")).description.endswith("no label changed")


def test_a_filter_that_is_taken_off_forgets_its_values(study):
    tab = reload(open_page("explore", study), "explore", **{"filter": "topic", "is.topic": "stars"})
    assert set(listed_rows(tab)) <= set(range(50, 75))
    for columns in [], ["topic"]:
        widget(tab, "filter").set_value(columns).run()
    assert widget(tab, "is.topic").value == [] and "Found" not in shown(tab)


def test_a_link_with_bad_values_shows_the_whole_list(study):
    tab = open_page("explore", study)
    bad = {"cluster": "77", "row": "0", "like": "999", "picked": "eJ!", "subtopic": "none"}
    bad |= {"chart": "Pie", "filter": "day", "from.day": "1066-01-01", "page.0": "9"}
    again = reload(tab, "explore", **bad)
    assert listed_rows(again) == listed_rows(tab) and not again.error
    assert again.query_params == tab.query_params | {"filter": "day"}


def test_a_refit_keeps_what_is_pinned_and_takes_seeds(study):
    stars = int(study.clustering.assignments[50])
    tab = press(open_page("explore", study), f"show-{stars}")
    choose(tab, "cluster-menu", "Pin it and refit the rest")
    tab.text_area(key="seed-phrases").input("penalty kick")
    press(tab, "confirm")
    assert len(study.runs) == 2
    assert sorted(study.clustering.rows_of(stars)) == list(range(50, 75))
    assert study.clustering.labels[study.clustering.assignments[30]] == "penalty kick"


def test_new_rows_are_clustered_on_their_own(study):
    before = study.clustering.assignments
    add_documents(study, corpus_from_texts(planted((0, 0, 0, 15))[0]))
    new = study.clustering.rows_marked(NEW)
    tab = press(open_page("explore", study), f"show-{NEW}")
    assert set(listed_rows(tab)) <= set(new)
    press(press(tab, "only"), "confirm")
    assert (study.clustering.assignments[new] > 2).all()
    np.testing.assert_array_equal(study.clustering.assignments[:78], before)


def with_added_rows(study, seed=0):
    add_documents(study, corpus_from_texts(planted((0, 0, 0, 15), seed)[0]))


def as_many_other_rows(study):
    study.undo()
    with_added_rows(study, seed=1)


@pytest.mark.parametrize("dialog_is_open", [False, True])
@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda study: study.undo(), "rows have changed"),
        (as_many_other_rows, "rows have changed"),
        (lambda study: study.add(study.current.run), "Another run"),
        (lambda study: study.apply(Merge([0, 1])), "have moved"),
    ],
)
def test_a_change_in_another_tab_stops_an_edit(study, change, why, dialog_is_open):
    with_added_rows(study)
    tab = press(open_page("explore", study), f"show-{NEW}")
    widget(tab, f"tick-{listed_rows(tab)[0]}").check().run()
    tab.menu_button(key="rows-menu").click("Set aside as junk")
    if dialog_is_open:
        tab.run().button(key="confirm").click()
    change(study)
    revision = study.revision
    (said,) = tab.run().toast
    assert why in said.value and "nothing was changed" in said.value
    assert study.revision == revision and not tab.error
    assert not any(box.value for box in tab.checkbox)
    assert "confirm" not in [each.key for each in tab.button]


def test_an_open_document_closes_when_other_rows_take_its_place(study):
    with_added_rows(study)
    tab = reload(open_page("explore", study), "explore", row="80")
    as_many_other_rows(study)
    assert "rows have changed" in tab.run().toast[0].value
    assert "row" not in tab.query_params


def test_passages_have_a_mix(clustered):
    documents = [" ".join(planted((20, 20), seed)[0]) for seed in range(3)]
    tab = open_page("explore", clustered(into_passages(corpus_from_texts(documents)), k=2))
    for chart in "Map", "Hierarchy":
        widget(tab, "chart").select(chart)
        said = " ".join(each.value for each in settle(tab).caption)
        said += re.sub(r"(?s)<style>.*?</style>", "", shown(tab))
        said += tab.get("plotly_chart")[0].proto.spec
        assert "All passages" in said and "document" not in said.replace("3 documents were", "")
    widget(tab, "chart").select("Mix")
    assert "Document 3" in settle(tab).get("plotly_chart")[0].proto.spec


@pytest.mark.parametrize(("method", "k"), [("cedl", 1), *((each, 3) for each in METHODS[1:])])
def test_every_method_and_a_single_cluster_can_be_explored(clustered, method, k):
    tab = open_page("explore", clustered(corpus_from_texts(planted()[0]), method=method, k=k))
    assert "Its cluster" in shown(press(tab, f"open-{listed_rows(tab)[0]}"))
    widget(tab, "chart").select("Hierarchy")
    assert "treemap" in settle(tab).get("plotly_chart")[0].proto.spec
    assert not tab.error
