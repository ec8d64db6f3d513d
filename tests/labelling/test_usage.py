"""A label's negation is one that its documents make, and it leaves out none that they do."""

import re
from dataclasses import replace

import numpy as np
import pytest

from cedl_core import Settings
from cedl_core.clustering import Cluster
from cedl_core.corpus import corpus_from_texts
from cedl_core.labelling.clusters import qualified
from cedl_core.methods import run
from cedl_core.study import Rename, Study
from cedl_core.study.edits.bans import Bans
from cedl_core.study.suggestion import suggest_cluster
from cedl_core.text.languages import Language
from tests.every_method import EVERY_METHOD

NEGATOR = r"\b(not|no|never)\b|n't"


def answers(*forms, count=18):
    """Numbers make the texts differ, and are no words."""
    return [f"{forms[n % len(forms)]} ({n})" for n in range(count)]


PLEASED = answers("Nothing, all good.", "All good", "Nothing all was good", "Couldn't be better")
UNHELPED = answers("Not helpful.", "It was not very helpful.", "Not helpful at all.")
CONTENT = answers("No complaints.", "I have no complaints.", "No complaints at all.")
PARKING = [*answers("Parking fees.", "The parking fees."), *answers("Parking, not good.", count=2)]
SURVEY = PLEASED + UNHELPED + CONTENT + PARKING


def said_of(clustering, row):
    cluster = clustering.cluster(clustering.assignments[row])
    return [cluster.label, *cluster.phrases, *cluster.runners_up]


def bare(word, texts):
    return [each for each in texts if word in each.lower() and not re.search(NEGATOR, each)]


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_every_method_takes_the_side_of_its_documents(settings):
    found = run(SURVEY, replace(settings, k=4)).clustering
    assert not [each for each in said_of(found, 0) if re.search("(not|no) good", each)]
    anywhere = [each for row in range(0, len(SURVEY), 18) for each in said_of(found, row)]
    assert not bare("helpful", anywhere) + bare("complaint", anywhere)
    assert "not helpful" in said_of(found, 18)[0]
    assert "no complaints" in said_of(found, 36)[0]


def test_a_stop_list_of_function_words_does_not_turn_a_label_round():
    settings = Settings(k=4, words_only=True, stop_words=("not", "no", "very"))
    assert {"not helpful", "no complaints"} <= set(run(SURVEY, settings).clustering.labels.values())


def test_a_negation_is_spelled_as_the_cluster_itself_does():
    texts = answers("I can't cancel.") + answers(
        "Red bus.", "I didn't cancel the red bus.", count=60
    )
    found = run(texts, Settings(k=2, words_only=True)).clustering
    assert said_of(found, 0)[0] == "can't cancel"


def test_a_negation_that_few_make_names_nothing():
    texts = [*answers("Cold soup.", "Soup, cold.", count=40), *answers("Soup, not fresh.", count=2)]
    found = run(texts + PARKING, Settings(k=2, words_only=True)).clustering
    assert "fresh" not in str(said_of(found, 40))


def test_asking_for_better_is_not_praise():
    texts = answers("Better food.") + answers("Good food at the station kiosk.", count=30)
    assert said_of(run(texts, Settings(k=2, words_only=True)).clustering, 0)[0] != "good food"


@pytest.mark.parametrize(
    ("code", "text", "other", "label"),
    [
        ("de", "Ich habe keine Beschwerden.", "Der Parkplatz.", "keine Beschwerden"),
        ("fr", "Aucun problème.", "Le parking.", "aucun problème"),
    ],
)
@pytest.mark.parametrize("method", ["cedl", "lingo"])
def test_other_languages_keep_their_negations(code, text, other, label, method):
    settings = Settings(method=method, k=2, words_only=True, language=code)
    assert said_of(run(answers(text) + answers(other), settings).clustering, 0)[0] == label


def test_subtopics_keep_their_negations():
    texts = (
        answers("Hotel session, no complaints.")
        + answers("Hotel session, late checkout.")
        + PARKING
    )
    found = run(texts, Settings(k=2, depth=2, words_only=True, preset="default")).clustering
    assert found.subtopics[0] == ("no complaints",)


def study_of(texts, k):
    study = Study(corpus_from_texts(texts))
    study.add(run(texts, Settings(k=k, words_only=True)))
    return study


def test_a_suggested_name_keeps_its_negation():
    study = study_of(SURVEY, 1)
    study.apply(Rename(0, "Everything"))
    assert suggest_cluster(study, np.arange(36, 54)).label == "no complaints"


def test_a_part_borrows_a_word_with_its_own_negation():
    study = study_of(answers("Helpful porter.") + answers("Receptionist, not helpful."), 1)
    parts, rows = [Cluster(0, "session"), Cluster(1, "session")], np.arange(36).reshape(2, 18)
    labels = [each.label for each in qualified(parts, rows, "helpful", study.current.run.features)]
    assert labels[1] == "session (not helpful)"


@pytest.mark.parametrize(
    ("banned", "rest"), [("not", "other"), ("helpful", "other"), ("staff", "not helpful")]
)
def test_a_ban_leaves_a_negation_whole_or_not_at_all(banned, rest):
    bans = Bans(Language("en"), (banned,))
    assert bans.pruned({0: ("not helpful staff",)}) == {0: (rest,)}
    (cluster,) = bans.reworded([Cluster(0, "not helpful staff", ("not helpful",))], ())
    assert not bare("helpful", [cluster.label, *cluster.phrases])
