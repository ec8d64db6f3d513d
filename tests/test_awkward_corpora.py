"""Ordinary input that has broken other clustering tools. Every method has to cope with it."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from cedl_core import CedlError, Settings
from cedl_core.clustering import UNPLACED
from cedl_core.corpus import read_list, read_uploads
from cedl_core.evaluation.measures import f_measure
from cedl_core.methods import run
from tests.every_method import EVERY_METHOD
from tests.planted import planted

TEXTS, TOPICS = planted((20, 20, 20))
UNRELATED = [
    "Glaciers retreat quickly",
    "Violins need rosin",
    "Parliament debated tariffs",
    "Otters eat urchins",
    "Compilers optimise loops",
]


@pytest.fixture(scope="module", params=EVERY_METHOD)
def cluster(request):
    return lambda texts, **more: run(texts, replace(request.param, **more)).clustering


@pytest.fixture(scope="module")
def clean(cluster):
    return cluster(TEXTS, k=3)


def said(result):
    return " | ".join(text for each in result.clusters for text in (each.label, *each.phrases))


def f_on_the_planted(result):
    return f_measure(TOPICS, result.assignments[: len(TEXTS)])


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("k", [None, 8])
def test_a_few_documents_make_as_many_clusters_as_make_sense(cluster, count, k):
    result = cluster(TEXTS[::12][:count], k=k)
    assert 1 <= len(result.clusters) <= count
    assert (result.assignments != UNPLACED).all() and all(result.labels.values())
    assert k is None or result.notes


def test_rows_without_words_stay_out_and_change_nothing(cluster, clean):
    result = cluster([*TEXTS, "", "  ", "?!…", "the and of it"], k=3)
    assert result.assignments.tolist() == [*clean.assignments, *[UNPLACED] * 4]
    assert result.row_labels()[-4:] == [*["(blank)"] * 3, "(no words to cluster on)"]
    assert result.clusters == clean.clusters


def test_a_column_of_empty_texts_is_named():
    with pytest.raises(CedlError, match="“answer”"):
        read_uploads([("survey.csv", b"id,answer\n1,\n2,\n")], text="answer")


def test_texts_that_are_all_empty_get_one_message(cluster):
    with pytest.raises(CedlError, match="No text has a word"):
        cluster(["", " ", "..."])


@pytest.mark.parametrize("k", [None, 3])
def test_texts_that_are_all_the_same_make_one_cluster(cluster, k):
    result = cluster([TEXTS[0]] * 20, k=k)
    assert result.sizes == {0: 20}
    assert any("No split" in note for note in result.notes)


def test_a_text_in_half_the_rows_does_not_drown_the_rest(cluster, clean):
    result = cluster([*TEXTS, *[TEXTS[0]] * len(TEXTS)], k=3)
    assert set(result.assignments[len(TEXTS) :]) == {result.assignments[0]}
    assert f_on_the_planted(result) >= f_on_the_planted(clean) - 0.03


def test_answers_of_a_word_or_two_get_short_labels(cluster):
    answers = ["price"] * 9 + ["Price", "high price", "delivery", "slow delivery"] * 2
    answers += ["delivery"] * 5 + ["NA"] * 6 + ["none"] * 5
    result = cluster(answers, k=4)
    assert (result.assignments[:-11] != UNPLACED).all()
    label_of = dict(zip(answers, map(str.casefold, result.row_labels()), strict=True))
    assert (label_of["NA"], label_of["none"]) == ("(not applicable)", "(nothing)")
    assert "price" in label_of["price"] and "delivery" in label_of["delivery"]
    assert all(len(label.split()) <= 2 for label in result.labels.values())


def test_a_cluster_in_which_no_phrase_repeats_is_labelled_from_its_words(cluster):
    result = cluster(UNRELATED, k=3)
    for number, label in result.labels.items():
        own = " ".join(UNRELATED[row] for row in result.rows_of(number)).casefold()
        assert label == "Other" or any(word in own for word in label.casefold().split())


def test_one_very_long_document_counts_in_full_and_does_not_dominate(cluster, clean):
    stars = [text for text, topic in zip(TEXTS, TOPICS, strict=True) if topic == "stars"]
    result = cluster([*TEXTS, " ".join([TEXTS[0]] * 5 + stars * 50)], k=3)
    assert f_on_the_planted(result) >= f_on_the_planted(clean) - 0.15
    company = [TOPICS[row] for row in result.rows_of(result.assignments[-1]) if row < len(TEXTS)]
    assert "stars" in company


def test_links_tags_and_entities_are_neither_labels_nor_clusters(cluster, clean):
    chance = random.Random(0)
    dress = '<div class="post"><p>{}&nbsp;</p> &amp; https://example.org/page?ref={}</div>'
    result = cluster([dress.format(text, chance.random()) for text in TEXTS], k=3)
    assert not re.search(r"div|class|nbsp|amp\b|http|example|[<>&]", said(result))
    assert f_on_the_planted(result) >= f_on_the_planted(clean) - 0.15


def test_a_shared_footer_is_neither_a_label_nor_a_cluster(cluster, clean):
    footer = " Copyright Acme Publishing Group. All rights reserved by the copyright holder."
    result = cluster([text + footer * (row % 2) for row, text in enumerate(TEXTS)], k=3)
    assert not re.search(r"copyright|acme|publishing|rights|holder", said(result), re.IGNORECASE)
    assert f_on_the_planted(result) >= f_on_the_planted(clean) - 0.15


def test_shuffled_rows_give_the_same_clusters_and_labels(cluster, clean):
    order = np.random.default_rng(0).permutation(len(TEXTS))
    result = cluster([TEXTS[row] for row in order], k=3)
    assert result.row_labels() == [clean.row_labels()[row] for row in order]


def test_each_entry_of_a_stop_list_takes_effect(cluster):
    entries = read_list("\ufeffbread\r\nfootball club\r\nstar\r\n".encode())
    result = cluster(TEXTS, k=3, stop_words=entries)
    assert not re.search(r"\b(bread|football club|star)\b", said(result))


def test_a_stop_list_that_leaves_nothing_is_named(cluster):
    with pytest.raises(CedlError, match="stop_words"):
        cluster(["rye bread", "rye", "bread"], stop_words=["rye", "bread"])


def test_a_phone_number_with_letters_on_it_is_no_label():
    texts = [f"Ring tel0770090012{n} about it" for n in (1, 2) for _ in range(5)]
    clusters = run(texts, Settings(k=2, words_only=True)).clustering.clusters
    assert "0770" not in repr(clusters)
