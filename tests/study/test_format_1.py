"""A study saved in the first format opens as it was. See make_fixture.py."""

import pytest

from cedl_core.study import NEW, SET_ASIDE, assign, open_study
from tests.study.make_fixture import FIXTURE
from tests.study.studies import assert_coherent, corpus_of


@pytest.fixture
def study(monkeypatch):
    monkeypatch.delattr("cedl_core.methods.cluster")
    return open_study(FIXTURE)


def test_the_corpus_and_the_runs(study):
    assert (study.name, len(study.corpus), study.corpus.truth_column) == ("Format 1", 32, "topic")
    assert study.corpus.texts[31] == "Zebras graze."
    assert [
        (each.name, each.run.settings.method, type(each.run.clustering.trace).__name__)
        for each in study.runs
    ] == [
        ("genetic", "genetic", "GeneticTrace"),
        ("dkm", "dkm", "NoneType"),
        ("lingo", "lingo", "NoneType"),
        ("cedl", "cedl", "CedlTrace"),
    ]
    assert (study.current.name, study.current.seconds) == ("cedl", 1.5)
    assert (study.current.run.settings.k, study.current.run.settings.m) == (3, 30)
    assert sorted(study.clustering.trace.funnels) == [0, 1, 2]
    assert study.maps["map"].tolist() == [[0.5, 0.5]] * 32


def test_the_edits_and_the_redo_tail(study):
    clustering = study.clustering
    assert clustering.row_labels() == [
        *["Stars", *["Bread"] * 9, *["Two matches"] * 2, *["Football"] * 8, *["Stars"] * 9],
        *[SET_ASIDE, "Bread", NEW],
    ]
    assert {clustering.labels[n]: text for n, text in study.definitions.items()} == {
        "Bread": "Anything baked."
    }
    assert "Football" in [clustering.labels[each] for each in clustering.also_in[1]]
    assert clustering.bans.phrases == ("flour",)
    assert [type(each).__name__ for each in study.current.edits] == [
        *["Merge", "Split", "Rename", "Rename", "Rename", "Define"],
        *["Move", "MakeCluster", "AlsoIn", "SetAside", "Ban"],
    ]
    assert study.redo().description == "Renamed “Stars” to “Sky”"
    while study.undo():
        assert_coherent(study.clustering)
    assert sorted(study.clustering.sizes.values()) == [10, 10, 11]


def test_every_model_still_places_documents(study):
    text = "The space telescope follows the distant galaxy and the black hole near the valley."
    for run in study.runs:
        study.make_current(run)
        assert assign(study, corpus_of([text])).assignments[0] == run.clustering.assignments[25]
