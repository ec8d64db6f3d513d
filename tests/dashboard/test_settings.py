"""The sidebar and the runs that it starts."""

from dataclasses import replace

import pytest

from cedl_core.dashboard.frame import app
from cedl_core.dashboard.runtime.jobs import HEAVY, Job
from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.settings import DECLARATIONS, METHODS, Seed, Settings
from cedl_core.study import Rename
from tests.dashboard_driver import PATIENCE, button, go_to, open_page, session_of, setting, settle
from tests.planted import planted

WORDS = Settings(words_only=True)


@pytest.fixture
def tab():
    return open_page("labels", planted()[0])


def shown(tab):
    return session_of(tab).study.current.run.settings


def unfolded(tab):
    tab.session_state["fold-More settings"] = tab.session_state["fold-Word lists"] = True
    return tab


def test_a_quick_run_is_drawn_in_the_rerun_that_started_it(tab, monkeypatch):
    monkeypatch.setattr(app, "MOMENT", PATIENCE)
    setting(tab, "a").set_value(2.5).run()
    assert any("*a* = 2.5" in caption.value for caption in tab.caption)
    assert session_of(tab).job is None


def test_automatic_values_are_shown_but_stay_automatic(tab):
    clustering = session_of(tab).study.clustering
    assert setting(tab, "k").value == clustering.resolved["k"]
    h1 = setting(tab, "h1")
    assert f" · {clustering.trace.sharpening.h1} of " in h1.format_func(h1.value)
    setting(tab, "w1").set_value(2.0)
    assert shown(settle(tab)) == Settings(words_only=True, w1=2.0)


def test_settings_survive_a_page_switch_and_can_be_made_automatic_again(tab):
    setting(tab, "k").set_value(2)
    setting(tab, "h2").set_value(0.2)
    go_to(settle(tab), "corpus")
    assert (setting(tab, "k").value, setting(tab, "h2").value) == (2, 0.2)
    button(tab, "Auto k").click()
    assert shown(settle(tab)) == Settings(words_only=True, h2=0.2)


def test_reset_brings_back_the_defaults():
    tab = open_page("labels", None)
    setting(tab, "a").set_value(3.0).run()
    button(tab, "Reset").click().run()
    assert (session_of(tab).settings, setting(tab, "a").value) == (Settings(), 1.0)


def test_typed_lists_outlast_a_reset_and_can_be_restored_after_other_losses():
    tab = open_page("labels", None)
    session = session_of(tab)
    typed = Settings(stop_words=("parcel", "order"), seeds=(Seed("loans"),))
    session.use(replace(typed, a=3.0))
    button(tab.run(), "Reset").click().run()
    assert session.settings == typed
    session.use(Settings(stop_words=("order",)))  # As a cancelled run does.
    button(tab.run(), "Restore stop list (1)").click().run()
    button(tab, "Restore seeds (1)").click().run()
    assert session.settings == typed


@pytest.mark.parametrize("method", METHODS)
def test_each_method_has_a_widget_for_its_own_settings_only(method):
    tab = open_page("labels", None)
    setting(tab, "method").set_value(method)
    unfolded(tab).run()
    labels = {getattr(each, "label", "").removesuffix(" · auto") for each in tab.sidebar}
    offered = {name for name, declared in DECLARATIONS.items() if declared.title in labels}
    assert offered == set(filter(Settings(method=method).uses, DECLARATIONS))


def test_lists_are_typed_or_uploaded_and_the_language_is_a_choice():
    tab = unfolded(open_page("labels", None)).run()
    setting(tab, "stop_words").set_value("rye\n\n flour ")
    setting(tab, "language").set_value(["de", "en"])
    unfolded(tab).run()
    tab.file_uploader(key="file-stop_words-0").upload("stop.txt", b"flour\r\noven\r\n")
    unfolded(tab).run()
    assert session_of(tab).settings == Settings(
        stop_words=("rye", "flour", "oven"), language="de+en"
    )
    assert setting(tab, "stop_words").value == "rye\nflour\noven"


def test_cancelling_keeps_the_result_and_puts_the_sidebar_back(tab, gate):
    before = session_of(tab).study.current
    gate.open.clear()
    setting(tab, "w3").set_value(3.0).run()
    assert "Held at the gate" in tab.get("progress")[0].proto.text
    button(tab, "Cancel").click().run()
    assert session_of(settle(tab)).study.current is before
    assert setting(tab, "w3").value == 1.0


def test_a_cancelled_first_run_waits_to_be_asked_again(gate):
    tab = open_page("corpus", None)
    session_of(tab).use(WORDS)
    gate.open.clear()
    tab.button(key="sample-support_tickets").click().run()
    button(tab, "Cancel").click().run()
    assert session_of(tab).job is None
    gate.open.set()
    button(go_to(tab, "labels"), "Cluster now").click()
    assert session_of(settle(tab)).study


def test_a_failed_run_says_why_and_keeps_the_result(tab):
    session = session_of(tab)
    before = session.study.current
    session.change(stop_words=tuple(" ".join(session.corpus.texts).replace(".", "").split()))
    assert "stop list" in settle(tab).error[0].value
    button(tab, "Back to the last settings").click()
    assert not settle(tab).error and session.study.current is before and session.settings == WORDS


def test_without_the_encoder_words_only_is_one_click_away(monkeypatch):
    def unavailable(progress):
        raise EncoderUnavailableError("The network is down")

    monkeypatch.setattr("cedl_core.text.embeddings.encoder.encoder_folder", unavailable)
    tab = open_page("labels", planted()[0], Settings())
    assert "The network is down" in tab.error[0].value and session_of(tab).study is None
    button(tab, "Use words only").click()
    assert shown(settle(tab)) == WORDS and not tab.error


def test_a_slider_spares_edits_and_the_sidebar_follows_the_current_run(tab):
    study = session_of(tab).study
    study.apply(Rename(0, "Mine"))
    edited = study.current
    setting(tab, "a").set_value(4.0)
    settle(tab)
    assert len(study.runs) == 2 and shown(tab).a == 4.0
    study.make_current(edited)
    assert setting(settle(tab), "a").value == 1.0
    assert study.clustering.labels[0] == "Mine" and len(study.runs) == 2


def test_a_heavy_run_shows_its_place_and_a_light_one_passes_it(tab, gate):
    gate.open.clear()
    ahead = [Job(lambda progress: gate.open.wait(), HEAVY)]
    while not ahead[-1].place:
        ahead.append(Job(lambda progress: gate.open.wait(), HEAVY))
    session = session_of(tab)
    session.change(stop_words=("rye",))
    assert "number 2 in the queue" in tab.run().get("progress")[0].proto.text
    session.change(stop_words=(), a=2.0)
    tab.run()
    assert session.job.place == 0


def test_a_run_in_another_preset_does_not_show_the_last_runs_automatic_values(gate, monkeypatch):
    monkeypatch.setattr(app, "MOMENT", 0)
    tab = open_page("corpus", planted()[0], Settings(method="genetic", k=3, generations=2))
    assert setting(tab, "population").value
    gate.open.clear()
    setting(tab, "preset").set_value("paper").run()
    assert setting(tab, "population").value is None


def test_a_late_request_does_not_turn_the_run_box_back():
    tab = open_page("explore", planted()[0])
    for a in (2.0, 3.0):
        session_of(tab).study.apply(Rename(0, f"Before {a}"))
        seen = settle(tab).main.root.get_widget_states()
        session_of(tab).change(a=a)
        settle(tab)
    tab._run(seen)
    assert shown(tab).a == 3.0
