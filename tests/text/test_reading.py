"""Typos, names and variants of one text."""

import random

import numpy as np
import pytest

from cedl_core import CEDL, read_corpus
from cedl_core.methods import run
from cedl_core.settings import Settings
from cedl_core.study.finder import WordSearch
from cedl_core.text.documents import distinct_documents
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from cedl_core.text.features import build_features
from cedl_core.text.phrases.candidates import find_candidates
from cedl_core.text.reading import learn_reader
from tests.planted import planted

ANSWERS = [
    f"{start} {thing}"
    for start in ("the", "we need a better", "worried about", "fix the", "too little on", "our")
    for thing in ("economy", "parking", "delivery", "station", "government", "credit card")
]
SAID = ["the parcel came late", "my invoice is wrong", "we all laughed", "the login fails"]


def reader_for(texts, **settings):
    documents = distinct_documents(texts)
    distinct = [texts[row] for row in documents.rows]
    return learn_reader(distinct, documents.copies, Settings(**settings))[0]


def as_read(text, among=ANSWERS, **settings):
    return encoder_inputs(reader_for([*among, text], **settings).read([text]))[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ecinomy", "economy"),
        ("Enconomy", "Economy"),
        ("ECONMOY", "Economy"),
        ("more parkng", "more parking"),
        ("goverment", "government"),
        ("dellivery", "delivery"),
        ("edlivery", "delivery"),
        ("ecomony", "economy"),
        ("my creditcard", "my credit card"),
        ("I donot care", "I do not care"),
    ],
)
def test_a_typo_is_read_as_its_word(typed, meant):
    assert as_read(typed) == meant
    assert as_read(typed, as_typed=True) == typed


@pytest.mark.parametrize(
    "text",
    [
        "my statin",
        "packing",
        "deliveroo",
        "ask Parkang",
        "Parkin",
        "economy2",
        "eConomi",
        "kubectl",
        "the delivary and that delivary",
    ],
)
def test_rare_words_names_codes_and_jargon_stay(text):
    assert as_read(text) == text.removeprefix("the ")


def test_among_much_jargon_a_near_word_is_no_typo():
    jargon = [f"{a}{b}ase" for a in ("glyc", "thym", "nucl", "ribo") for b in ("ox", "ul", "yn")]
    assert as_read("ecinomy", [*ANSWERS, *jargon]) == "ecinomy"


def test_a_likely_typo_that_stays_is_no_phrase():
    texts = [*ANSWERS, "deliverx", "late deliverx", "deliverx again", "kubectl", "kubectl again"]
    features = run(texts, Settings(k=3, words_only=True)).features
    assert "deliverx" in features.vectoriser.vocabulary.lemmas
    phrases = " ".join(find_candidates(features, Settings()).pool.texts)
    assert "kubectl" in phrases and "deliverx" not in phrases


def test_the_copies_of_an_answer_count_for_its_spelling():
    assert as_read("ecinomy", ["economy"] * 20 + ["ecinomy", "jobs"]) == "economy"


def test_later_texts_and_queries_are_mended_and_search_finds_what_was_typed():
    texts = [*ANSWERS, "ecinomy"]
    vectoriser = run(texts, Settings(k=3)).features.vectoriser
    for vectors in (vectoriser.transform, vectoriser.of_phrases):
        right, seen, unseen = vectors(["economy", "ecinomy", "econamy"]).embeddings
        assert np.array_equal(right, seen) and np.array_equal(right, unseen)
    assert WordSearch(texts, vectoriser.language).find("ecinomy").rows.tolist() == [len(ANSWERS)]


@pytest.mark.parametrize(
    "text",
    [
        "@acme_help my bag is lost",
        ".@JaneDoe my bag is lost @x99",
        "Hi Jane, my bag is lost",
        "hi jane, my bag is lost",
        "Hello Jane my bag is lost",
        "Dear Mr. van Dyke,\r\n\r\nmy bag is lost\r\n\r\nRegards,\r\nMark Hill\r\nSales",
        "Dear Acme team,\nmy bag is lost.\nBest,\nMark",
        "my bag is lost. Thanks, Mark",
        "my bag is lost, thanks Priya!",
        "my bag is lost. - Sarah Jones",
        "@Sarah Jones my bag is lost",
        "Hello! My name is Jane Doe. my bag is lost",
        "Jane Doe wrote: my bag is lost",
        "On Mon, 3 May 2021 at 10:02, jane doe <jane@example.org> wrote:\n> my bag is lost",
        "From: Jane Doe <jane@example.org>\nmy bag is lost",
        "RT @jane_doe: my bag is lost via @acme_news",
        "u/jane_doe my bag is lost",
        "[~jdoe] my bag is lost ^JD",
        "[quote=jdoe]my bag is lost[/quote]",
        "This is Jane Doe. my bag is lost",
        "my bag is lost\n\n--\nJane Doe\nHead of Sales",
        "my bag is lost\n\nSent from my iPhone",
    ],
)
def test_who_wrote_and_who_is_addressed_is_left_out(text):
    assert as_read(text) == "my bag is lost"


@pytest.mark.parametrize(
    "text",
    [
        "Best Buy",
        "Good morning!",
        "Hello World in Rust",
        "Thanks, Great Service",
        "Jane was rude",
        "Slow shipping - Amazon",
        "Weather warning - London",
        "Billing: charged twice",
        "Drupal: views fail",
        "@Override fails",
        "open @ 5",
        "This is Netflix, too slow",
        "Notes\n--\nBackups fail",
    ],
)
def test_a_name_that_is_the_subject_stays(text):
    assert as_read(text).split() == "".join(c if c.isalnum() else " " for c in text).split()


@pytest.mark.parametrize(
    "speakers",
    [
        ("Corin", "Odile", "Mark", "Rose"),
        ("JANE DOE", "JOHN SMITH"),
        ("Interviewer", "P07", "Speaker 2"),
        ("[10:02] Dr. Hill", "Anna (Support)"),
        ("Agent", "customer"),
    ],
)
def test_speakers_are_left_out_and_headings_stay(speakers):
    texts = [f"{who}: {what}" for who in speakers for what in SAID]
    reader = reader_for([*texts, "Billing: charged twice", "Shipping: slow"])
    bare = encoder_inputs(reader.read(SAID))
    assert encoder_inputs(reader.read(texts)) == bare * len(speakers)
    later = ["Billing: charged twice", "Shipping: slow", "Yusuf: slow"]
    assert encoder_inputs(reader.read(later)) == ["Billing charged twice", "Shipping slow", "slow"]


@pytest.mark.parametrize(
    "layout",
    [
        "[{name}] {said}",
        "{name} - {said}",
        "{name}\t{said}",
        "**{name}:** {said}",
        "{name}:{said}",
        "{name}  0:05\n{said}",
        "{name} <me@example.org>: {said}",
        "10:04:11 From {name} to Everyone: {said}",
        "[12:04] <{login}> {said}",
        "{login}: {said}",
    ],
)
def test_speakers_are_found_in_the_layouts_of_chats_and_transcripts(layout):
    people = {"Priya Nair": "dark_knight99", "Chen Wei": "sunnygirl", "Will Baker": "bookworm"}
    texts = [layout.format(name=a, login=b, said=c) for a, b in people.items() for c in SAID]
    reader = reader_for(texts)
    assert encoder_inputs(reader.read(texts)) == encoder_inputs(reader.read(SAID)) * len(people)


def test_turns_within_one_text_are_left_out():
    texts = [f"Rose: {a}.\nHunter: {b}. Rose: fine, Hunter?" for a in SAID for b in SAID]
    assert as_read(texts[1], texts) == "parcel came late my invoice is wrong fine"


@pytest.mark.parametrize(
    "headings",
    [
        ("Billing:", "Customer Service:", "Jira:"),
        ("Windows 10:", "PayPal:", "Outlook:"),
        ("[Firefox]", "[Ubuntu]", "Netflix -"),
        ("fix:", "docs:", "usb:", "feat:"),
    ],
)
def test_a_corpus_of_headings_has_no_speakers(headings):
    assert not reader_for([f"{a} {b}" for a in headings for b in SAID]).names.speakers


def test_a_name_that_the_texts_talk_about_is_no_speaker():
    texts = [f"{name}: {what} in {name} today" for name in ("Drupal", "Magento") for what in SAID]
    assert not reader_for(texts).names.speakers


def test_speakers_form_no_clusters_and_the_user_is_told():
    texts, topics = planted((20, 20, 20))
    names = random.Random(0).choices(["Corin", "Marlo", "Odile"], k=len(texts))
    spoken = run([f"{a}: {b}" for a, b in zip(names, texts, strict=True)], Settings(k=3)).clustering
    assert len(set(zip(topics, spoken.assignments, strict=True))) == 3
    assert any("speakers" in note for note in spoken.notes)


def test_articles_case_and_punctuation_make_no_other_document():
    long = "the parking is full " * 20
    alike = [
        ["parking", "Parking.", "the parking", "THE PARKING!", '"a parking"', "parking"],
        ["late, and a bit cold", "Late and bit cold"],
        ["Windows 10", "windows 10."],
        [long, long.upper().replace("THE ", "") + "!"],
    ]
    apart = ["Windows 11", "Windows 1.0", "plan", "plan A", "no good", "No, good", "C#", "C"]
    groups = [*alike, *([each] for each in apart)]
    texts = [text for group in groups for text in group]
    documents = distinct_documents(texts)
    assert [len(set(documents.find(group))) for group in groups] == [1] * len(groups)
    assert len(documents) == len(groups)
    assert texts[documents.rows[documents.of_row[1]]] == "parking"


@pytest.mark.parametrize("words_only", [False, True])
def test_a_number_tells_two_names_apart(words_only):
    texts = [f"Windows {n} {what}" for n in (10, 11) for what in ("hangs", "froze", "is slow")]
    features = CEDL(k=2, words_only=words_only).fit(texts).run_.features
    assert {"Windows 10", "Windows 11"} <= set(features.vectoriser.vocabulary.spellings)
    first, second = features.of_rows(np.array([0, 3])).embeddings
    assert first @ second < 0.99


def test_dropping_rows_changes_no_other_embedding(shared):
    texts = read_corpus(shared / "corpora" / "agnews_2k.jsonl.gz").texts[:200]

    def embeddings(some):
        features = build_features(some, distinct_documents(some), Settings(), lambda step: None)
        return features.of_rows(np.arange(198)).embeddings

    assert np.array_equal(embeddings(texts), embeddings(texts[:198]))
