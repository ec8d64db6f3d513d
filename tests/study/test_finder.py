import subprocess
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core.clustering import Cluster
from cedl_core.corpus import corpus_from_texts
from cedl_core.study import AlsoIn, Move, SetAside, respondents_of
from cedl_core.study.explanation import explain, wording_of
from cedl_core.study.finder import Filter, Finder, Query, WordSearch, number_of
from cedl_core.study.listing import ALL, UNCERTAIN, entries, excerpt, listed, marked
from cedl_core.text.languages import Language
from cedl_core.text.phrases.variants import Variants
from tests.planted import planted

TEXTS = [
    "The café refunded my card",
    "CAFE cards: no refund",
    "A cardiac top-up in C++",
    "Top up failed at -5 on the Straße",
    "我的银行卡丢了",
    "",
]
WORDS = WordSearch(TEXTS, Language("en"))


def finder_of(study):
    return Finder(study.corpus, study.current.run.features)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("cafe", [0, 1]),
        ("CAFÉ", [0, 1]),
        ("cafe\u0301", [0, 1]),
        ("strasse", [3]),
        ("card", [0, 1]),
        ('"card"', [0]),
        ("card*", [0, 1, 2]),
        ("refunds, cafe", [0, 1]),
        ("card -no", [0]),
        ('"top up"', [2, 3]),
        ("top-up", [2, 3]),
        ("“up top”", []),
        ("c++", [2]),
        ("-5", [3]),
        ("银行", [4]),
        ("c.rd", []),
    ],
)
def test_words_are_found_in_any_form_with_or_without_accents(query, rows):
    assert WORDS.find(query).rows.tolist() == rows


@pytest.mark.parametrize(
    ("code", "families"),
    [
        (
            "en",
            "label labelled labelling labels, travel travelled, pay paid paying, go went, "
            "build building, price pricing, kubelet kubelets, university universities, "
            "universe, universal, organ organs, organic, organization, unit units, united, "
            "engine, engineering, new, news, busy, business, us, we, win won, won't wont, "
            "didn't didnt didn’t, wasn't, not, never, did does, can, can't",
        ),
        ("de", "Haus Häuser Hauses, kaufen gekauft kaufte, Käufer, gehen geht"),
        ("fr", "annuler annulé annulées, cheval chevaux, port, porter, université, univers"),
        ("ru", "карта карты картой, картина"),
        ("hi", "कम, कमी"),
    ],
)
def test_a_word_finds_all_its_forms_and_no_other_word(code, families):
    words = families.replace(",", "").split()
    search = WordSearch(words, Language(code))
    for family in map(str.split, families.split(",")):
        for word in family:
            assert [words[row] for row in search.find(word).rows] == family, word


def test_a_form_is_found_that_no_landmark_has(clustered):
    texts = planted((40, 40))[0]
    tails = [f"They {'cancelled' if row == 70 else 'kept'} it." for row in range(80)]
    study = clustered(corpus_from_texts([*map(" ".join, zip(texts, tails, strict=True))]), k=2)
    features = study.current.run.features
    without = replace(features, landmark_tokens=features.landmark_tokens.select(np.arange(0)))
    assert Finder(study.corpus, without).find(Query("cancel")).rows.tolist() == [70]


def test_nltk_is_loaded_only_for_a_search():
    code = "import sys, cedl_core.methods, cedl_core.study.finder; sys.exit('nltk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_what_matched_is_highlighted_and_nothing_else():
    text = "Straße CAFE\u0301 cafés: I didn’t go, not ever; top up"
    search = WordSearch([text], Language("en"))
    patterns = search.find("strasse café didn't top-up -tea").patterns
    lit = [part for part, on in marked(text, (), Variants(Language("en")), patterns) if on]
    assert lit == ["Straße", "CAFE\u0301", "cafés", "didn’t", "top up"]


@given(st.text(max_size=20) | st.text('"*-\\[(+? a\u0301', max_size=8))
def test_anything_can_be_typed(query):
    hits = WORDS.find(query)
    assert set(hits.rows) <= set(range(len(TEXTS)))
    pieces = marked(TEXTS[0], (), Variants(Language("en")), hits.patterns)
    assert "".join(part for part, _ in pieces) == TEXTS[0]


def test_meaning_finds_documents_without_the_word(study):
    finder = finder_of(study)
    literal = finder.find(Query("telescope")).rows
    near = finder.find(Query("telescope", by_meaning=True, strictness=0.1)).rows
    assert set(literal) <= set(near) <= set(range(50, 75))
    assert not len(finder.find(Query("zzzz", by_meaning=True)).rows)


def test_more_like_this_starts_with_the_document_and_stays_on_topic(study):
    rows = finder_of(study).find(Query(like=30)).rows
    assert rows[0] == 30
    assert len(rows) > 2
    assert set(rows[:5]) <= set(range(25, 50))


def test_filters_take_values_parts_numbers_and_dates(study):
    def passed(*filters, text=""):
        return finder_of(study).find(Query(text, filters=filters)).rows.tolist()

    assert passed(Filter("topic", values=("(blank)",))) == [77]
    assert passed(Filter("topic", containing="FOOT"), Filter("age", between=(9, 26))) == [25, 26]
    february = number_of(date(2024, 2, 1)), number_of(date(2024, 2, 29))
    assert passed(Filter("day", between=february)) == list(range(15, 30))
    assert passed(Filter("topic", values=("stars",)), text="flour") == []


def test_hits_are_counted_by_cluster_and_the_unplaced_are_listed(study):
    hits = finder_of(study).find(Query("galaxy"))
    everything, first, *others = entries(respondents_of(study), hits)
    assert first.list_id == study.clustering.assignments[50]
    assert everything.hits == first.hits == len(hits.rows) > 0
    assert listed(study.clustering, others[-1].list_id).tolist() == [77]


def test_lists_are_in_reading_order(study):
    scores = np.linspace(0.99, 0.4, 78)
    clustering = replace(study.clustering, scores=scores)
    everything = listed(clustering, ALL)
    assert sorted(everything[:3]) == [0, 25, 50]
    assert sorted(everything) == list(range(78))
    assert listed(clustering, UNCERTAIN).tolist() == list(range(76, 66, -1))
    assert listed(replace(clustering, scores=scores + 0.22), UNCERTAIN).tolist() == [76, 75, 74]


def test_why_here_names_what_the_document_shares_with_its_cluster(study):
    why = explain(60, study.clustering, finder_of(study))
    assert why.home.cluster.number == study.clustering.assignments[60]
    assert why.runner_up.cluster.number == study.clustering.runners_up[60]
    assert why.score == study.clustering.scores[60]
    assert why.home.phrases
    assert all(each in study.corpus.texts[60] for each in why.home.phrases)
    assert not why.runner_up.phrases


def test_why_here_follows_edits(study):
    bread, football, stars = study.clustering.assignments[[0, 25, 50]].tolist()
    for edit in Move([60], bread), AlsoIn([60], football), SetAside([61]):
        study.apply(edit)
    why = explain(60, study.clustering, finder_of(study))
    ties = why.home, why.runner_up, *why.further
    assert [tie.cluster.number for tie in ties] == [bread, stars, football]
    assert explain(61, study.clustering, finder_of(study)).home is None


def test_an_excerpt_reaches_a_late_hit_and_the_full_text_is_kept(study):
    text = "Opening words. " + "filler " * 500 + "two black holes" + " tail" * 9000
    pieces = marked(text, ["black hole"], finder_of(study).variants)
    assert "".join(part for part, _ in pieces) == text
    short = excerpt(pieces)
    assert short[0][0].startswith("Opening words.")
    assert ("black holes", True) in short
    assert sum(len(part) for part, _ in short) < 400


def test_the_halves_of_a_joined_label_are_highlighted_too():
    assert wording_of(Cluster(0, "rye and oats", ("oats",))) == ("rye and oats", "rye", "oats")
    assert wording_of(Cluster(0, "rye (flour)")) == ("rye (flour)", "rye", "flour")


def test_a_title_that_the_text_repeats_is_shown_once():
    def shown(text):
        return "".join(part for part, _ in marked(text, (), Variants(Language("en"))))

    assert shown("Black holes\n\nBlack holes\n\nThey spin.") == "Black holes\n\nThey spin."
    assert shown("No\n\nNothing else.") == "No\n\nNothing else."
