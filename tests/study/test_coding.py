from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cedl_core import CedlError, Code
from cedl_core.cache import StageCache
from cedl_core.coding.codebook import OTHER
from cedl_core.study import (
    Merge,
    Move,
    Rename,
    Review,
    Study,
    add_documents,
    assess,
    code,
    codebook_of,
    into_statements,
    open_study,
    propose_codes,
    respondents_of,
    save_study,
)
from cedl_core.study.coding.review import Question
from tests.planted import planted
from tests.study.studies import cluster_about, corpus_of, new_study, rows_about, screen

TEXTS, TOPICS = planted((25, 25, 25, 25))
CODES = (
    Code("stars", "astronomy", parent="Science"),
    Code("bread", "baking", parent="Leisure"),
    Code("football", parent="Leisure"),
)


@cache
def _coded():
    study = Study(corpus_of([*TEXTS, "", "don't know"], [*TOPICS, "", ""]))
    code(study, CODES)
    return study.contents


@pytest.fixture
def coded():
    """Rows 0–24 are bread, 25–49 football and 50–74 stars. No code is for the loans after them."""
    return Study.of(_coded())


def labels(study):
    return list(study.clustering.row_labels())


def check(study, count):
    review = Review(study)
    for _ in range(count):
        question = review.next_check()
        review.decide(question, {TOPICS[question.answer]} - {"loans"})


def test_codes_keep_their_order_and_headings_and_the_rest_is_other(coded):
    assert coded.clustering.labels == {0: "stars", 1: "bread", 2: "football"}
    assert coded.clustering.theme_labels == {0: "Science", 1: "Leisure", 2: "Leisure"}
    assert labels(coded) == [*TOPICS[:75], *[OTHER] * 25, "(blank)", "(don’t know)"]


def test_a_code_that_matches_nothing_is_flagged_and_stays_empty(coded):
    code(coded, [*CODES, "dental surgery"])
    assert coded.clustering.sizes[3] == 0
    assert assess(coded).flags == {3: "finds nothing"}


def test_the_other_rows_propose_a_code_that_takes_them(coded):
    (proposal,) = propose_codes(coded, k=1)
    review = Review(coded)
    review.change_codes(review.plan.codes, [replace(proposal.code, name="loans")])
    assert labels(coded)[:100] == TOPICS


def test_review_asks_again_about_nothing_while_its_codes_are_tied():
    study = Study(corpus_of([*TEXTS[:75], *["Nothing"] * 5], [*TOPICS[:75], *[""] * 5]))
    code(study, CODES)
    review = Review(study)
    first = review.next_question()
    review.decide(first, [])
    assert first.text == "Nothing" != review.next_question().text
    review.decide(replace(first, answer=79), ["bread"])
    review.decide(review.next_question(), ["bread"])
    assert labels(study)[76:] == ["bread"] * 4


def test_a_decision_is_never_overruled_and_can_be_undone(coded):
    review, start = Review(coded), screen(coded.clustering)
    odd = review.next_question()
    wrong = "bread" if TOPICS[odd.answer] != "bread" else "stars"
    review.decide(odd, [wrong])
    asked = {odd.answer}
    for _ in range(24):
        question = review.next_question()
        assert question.answer not in asked
        asked.add(question.answer)
        review.decide(question, {TOPICS[question.answer]} - {"loans"})
    review.change_codes(review.plan.codes, ["loans"])
    assert labels(coded)[odd.answer] == wrong
    assert (assess(coded).taught, assess(coded).accuracy) == (25, "not measured")
    for _ in range(26):
        coded.undo()
    assert screen(coded.clustering) == start


def test_review_learns_at_once(coded):
    review = Review(coded)
    for row in (75, 76, 77, 78):
        review.decide(replace(review.next_question(), answer=row), ["football"])
    assert labels(coded)[79:100].count("football") > 10


def test_checked_rows_measure_and_teach_nothing(coded):
    review, before = Review(coded), labels(coded)
    drawn = []
    for _ in range(20):
        assert assess(coded).agreement is None
        drawn.append((question := review.next_check()).answer)
        review.decide(question, ["stars"])
    found = assess(coded)
    assert found.agreement.accuracy.value == np.mean([before[row] == "stars" for row in drawn])
    assert (found.taught, found.sampled) == (0, 20)
    assert labels(coded) == ["stars" if row in drawn else old for row, old in enumerate(before)]


def test_a_merge_keeps_the_accuracy(coded):
    check(coded, 20)
    coded.apply(Merge((1, 2)))
    assert assess(coded).agreement.accuracy.value == 1


def test_a_saved_study_goes_on_where_it_was(coded, tmp_path):
    check(coded, 20)
    review = Review(coded)
    review.decide(review.next_question(), ["bread"])
    save_study(coded, tmp_path / "a.cedl")
    opened = open_study(tmp_path / "a.cedl")
    assert screen(opened.clustering) == screen(coded.clustering)
    assert assess(opened).statement == assess(coded).statement
    assert codebook_of(opened) == CODES
    assert Review(opened).next_check() == review.next_check()
    opened.undo()
    assert assess(opened).taught == 0


def test_next_months_rows_are_coded_and_the_old_ones_stay(coded):
    check(coded, 20)
    before, (texts, topics) = labels(coded), planted((3, 3, 3, 3), seed=1)
    add_documents(coded, corpus_of(texts, topics))
    assert labels(coded) == [*before, *topics[:9], *[OTHER] * 3]
    coded.undo()
    assert labels(coded) == before


def test_edited_clusters_become_the_codebook():
    study = new_study()
    bread, moved = cluster_about(study, "bread"), rows_about(study, "stars")[:1]
    study.apply(Rename(bread, "Baking"))
    study.apply(Move(moved, bread))
    code(study, codebook_of(study))
    assert len(study.runs) == 2
    assert {labels(study)[row] for row in (*range(25), *moved)} == {"Baking"}
    assert "Baking" not in labels(study)[25:50]


def test_a_decision_for_no_known_code_changes_nothing(coded):
    review, revision = Review(coded), coded.revision
    with pytest.raises(CedlError, match="no code “cake”"):
        review.decide(review.next_question(), ["cake"])
    assert coded.revision == revision


def test_a_rare_code_that_was_given_once_is_not_filled_with_what_else_that_answer_says():
    texts = [f"{TEXTS[0]} {TEXTS[50]} The dentist pulled my tooth.", *TEXTS[1:75]]
    study = Study(into_statements(corpus_of(texts, TOPICS[:75])))
    code(study, ["bread", "football", "dental surgery"])
    review = Review(study)
    review.decide(Question(0, texts[0], (), ()), ["bread", "dental surgery"])
    review.relearn()
    assert respondents_of(study).counts() == {0: 25, 1: 25, 2: 1}


def test_a_review_goes_on_from_the_fit_that_coded_the_rows(monkeypatch):
    study, kept = Study(corpus_of(TEXTS, TOPICS)), StageCache()
    code(study, CODES, cache=kept)
    afresh = Review(study).next_question()
    monkeypatch.delattr("cedl_core.coding.coder.fit_scorer")
    assert Review(study, kept).next_question() == afresh
