import pytest

from cedl_core.dashboard.frame import app
from cedl_core.dashboard.runtime.address import query_of, settings_of
from cedl_core.settings import Seed, Settings
from cedl_core.study import Rename, StudyStore
from tests.dashboard_driver import button, new_tab, session_of, setting, settle
from tests.planted import planted

LINK = {"sample": "support_tickets", "k": "5", "words_only": "true"}


def test_settings_come_back_from_their_link():
    settings = Settings(
        k=7, h1=0.035, mutual=True, preset="paper", language="de+en",
        stop_words=("a&b", "c, d"), seeds=(Seed("loans", ("An example.",)),),
    )  # fmt: skip
    assert settings_of(query_of("any", settings)) == settings
    assert query_of("any", Settings()) == {"sample": ["any"]}


def test_a_link_cannot_name_an_encoder():
    assert settings_of({"encoder": ["some/folder"]}).encoder is None


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"sample": "gone"}, "does not have"),
        (LINK | {"k": "many"}, "k cannot be"),
        (LINK | {"a": "nan"}, "a must be a number"),
        (LINK | {"seeds": "[]"}, "seeds cannot be"),
        ({"study": "0" * 32}, "not among yours"),
    ],
)
def test_a_bad_link_says_why_and_leaves_a_working_page(query, cause):
    tab = new_tab(**query).run()
    assert cause in tab.error[0].value
    assert tab.button(key="sample-support_tickets")


def test_a_class_of_forty_costs_one_computation_and_shares_no_edit(gate, monkeypatch):
    monkeypatch.setenv("CEDL_SERVE", "1")
    monkeypatch.setattr(app, "MOMENT", 0)
    gate.open.clear()
    early = [new_tab(**LINK).run() for _ in range(30)]
    button(early[0], "Cancel").click().run()
    gate.open.set()
    session_of(settle(early[1])).study.apply(Rename(0, "Mine"))
    others = [settle(early[2])] + [new_tab(**LINK).run() for _ in range(10)]
    assert gate.runs == [Settings(k=5, words_only=True)]
    for tab in others:
        assert session_of(tab).study.clustering.labels[0] != "Mine"
        assert setting(tab, "k").value == 5


def test_a_sample_is_saved_only_once_it_is_edited():
    tab = settle(new_tab(**LINK))
    assert StudyStore().list() == [] and "study" not in tab.query_params
    session_of(tab).study.apply(Rename(0, "Mine"))
    tab.run()
    assert [info.edits for info in StudyStore().list()] == [1]
    assert "study" in tab.query_params and "study=" not in tab.code[0].value


def test_a_teachers_folder_is_offered_and_linked(tmp_path, monkeypatch):
    (tmp_path / "week 1.csv").write_text("\n".join(["text", *planted()[0]]), encoding="utf-8")
    monkeypatch.setenv("CEDL_SAMPLES", str(tmp_path))
    tab = settle(new_tab(sample="extra/week 1.csv", words_only="true"))
    assert len(session_of(tab).study.corpus) == 75
    assert "sample=extra%2Fweek+1.csv" in tab.code[0].value
