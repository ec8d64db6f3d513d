"""Why a phrase is not the label: the one condition that failed, and a remedy that works."""

import re
from dataclasses import replace

import pytest

from cedl_core import Settings
from cedl_core.cedl.trace import why_not
from cedl_core.labelling.wording import parts_of
from cedl_core.methods import run
from cedl_core.settings import Seed

TEXTS = [
    *(f"Films, with a red carpet ({n})." for n in range(6)),
    *(f"Music, with a red carpet ({n})." for n in range(6)),
    *(f"We sold 5 tonnes. It is small cell lung cancer ({n})." for n in range(12)),
    *(f"No complaints, and a quiet garden ({n})." for n in range(12)),
    "Films, with a red carpet. A stage door.",
]
DEFAULT = Settings(k=3, words_only=True)
PAPER = replace(DEFAULT, preset="paper")


def ask(typed, settings, row=0, texts=TEXTS):
    fit = run(texts, settings)
    number = int(fit.clustering.assignments[row])
    return why_not(typed, number, fit.clustering, fit.features, settings)


@pytest.mark.parametrize(
    ("typed", "settings", "reason"),
    [
        ("carpet", PAPER, "It is one word"),
        ("quiet garden", replace(DEFAULT, m=1), "ranks"),
        ("quantum gravy", DEFAULT, "No document says it"),
        ("the", DEFAULT, "only function words"),
        ("red carpet", replace(DEFAULT, stop_words=("carpet",)), "“carpet” is on the stop list"),
        ("carpet", replace(DEFAULT, stop_words=("red carpet",)), "only within longer text"),
        ("stage door", replace(DEFAULT, m=3), "only once"),
        ("cell lung cancer", DEFAULT, "part of a longer phrase"),
        ("tonnes", DEFAULT, "follows a number"),
        ("quiet", DEFAULT, "read as: adjective"),
        ("garden", replace(DEFAULT, phrases=("music",)), "your own candidate phrases"),
    ],
)
def test_a_phrase_that_is_no_candidate_gets_its_own_reason(typed, settings, reason):
    answer = ask(typed, settings)
    assert reason in answer.text and not answer.competed


def test_raising_m_as_advised_lets_a_phrase_in():
    advice = ask("quiet garden", replace(PAPER, m=1)).text
    rank = int(re.search(r"\(m\) to (\d+)", advice)[1])
    assert ask("quiet garden", replace(PAPER, m=rank)).competed
    assert not ask("quiet garden", replace(PAPER, m=rank - 1)).competed


def test_preferred_phrases_are_offered_only_where_they_work():
    assert "Preferred" in ask("quiet", DEFAULT, row=24).text
    assert (
        "It is the label" in ask("quiet", replace(DEFAULT, preferred_phrases=("quiet",)), 24).text
    )
    assert "Preferred" not in ask("quiet", DEFAULT, row=0).text + ask("quiet", PAPER, row=24).text


def test_a_candidate_is_told_which_condition_of_a_topic_phrase_it_failed():
    assert ask("quiet garden", DEFAULT).text.endswith("None of the cluster's documents says it.")


def test_a_reworded_phrase_is_found_under_both_wordings():
    assert "say “no complaints” instead" in ask("complaints", DEFAULT, row=24).text
    assert ask("no complaints", DEFAULT, row=24).text.startswith("“no complaints” has closeness")


def test_a_phrase_is_found_as_it_is_shown_though_its_capitals_come_from_elsewhere():
    prose = [f"The Port Authority (PA) met, and the PA voted ({n})." for n in range(6)]
    titles = [f"NEW: PA BUDGET IS OUT ({n})" for n in range(4)]
    answer = ask("PA budget", replace(PAPER, k=2), texts=prose + titles)
    assert answer.competed


def test_a_paired_label_is_the_label_and_other_pairs_get_a_reason():
    forms = ("Mortgage rates", "Tax returns", "Trains", "Buses")
    texts = [f"{form} ({n})" for form in forms for n in range(8)]
    # Any two forms would make as good a cluster, so seeds say which.
    seeds = [Seed(examples=tuple(texts[:16])), Seed(examples=tuple(texts[16:]))]
    settings = replace(DEFAULT, k=2, seeds=seeds)
    label = run(texts, settings).clustering.row_labels()[0]
    assert len(parts_of(label)) == 2 and "is the label" in ask(label, settings, texts=texts).text
    for other, reason in {
        "returns": "within a longer phrase",
        "trains": "“trains” is none",
        "gravy": "“gravy” is not among",
    }.items():
        assert reason in ask(f"tax returns and {other}", settings, texts=texts).text
