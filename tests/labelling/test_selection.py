"""Kinds of bad label, each on a corpus made to invite it."""

from cedl_core import CEDL, read_corpus
from cedl_core.app_folder import APP_FOLDER
from cedl_core.labelling.wording import parts_of
from tests.planted import planted

PLACES = [
    "station", "airport", "office", "hotel", "shop", "museum", "library", "harbour", "stadium",
    "market", "cinema", "school", "clinic", "garage", "bakery",
]  # fmt: skip


def labels(texts, **settings):
    return CEDL(**settings).fit(texts).cluster_labels_


def test_the_verb_and_the_negation_tell_tickets_apart():
    complaints = ["my top-up failed", "my top-up is pending", "my card is not working"]
    texts = [f"At the {place}, {complaint}." for complaint in complaints for place in PLACES]
    assert set(labels(texts, k=3)) == {"top-up failed", "top-up is pending", "card is not working"}


def test_the_search_term_behind_an_export_labels_nothing():
    texts = [f"Systematic review. {text} A systematic review." for text in planted()[0]]
    model = CEDL(k=3, words_only=True).fit(texts)
    assert "review" not in str(model.cluster_labels_ + model.cluster_phrases_).lower()


def test_titles_in_capitals_do_not_shout_but_acronyms_keep_theirs():
    texts = [f"HIV INFECTION NEAR THE {place.upper()}\n\nAn HIV infection." for place in PLACES]
    texts += [f"PRIME RATE AT THE {place.upper()}\n\nThe prime rate." for place in PLACES]
    assert set(labels(texts, k=2)) == {"HIV infection", "prime rate"}


def test_further_phrases_do_not_repeat_the_label_or_each_other():
    model = CEDL(k=3, words_only=True).fit(planted()[0])
    for label, phrases in zip(model.cluster_labels_, model.cluster_phrases_, strict=True):
        said = set(label.split())
        assert 1 <= len(phrases) <= 5
        for phrase in phrases:
            assert set(phrase.split()) - said
            said |= set(phrase.split())


def test_a_compound_that_most_documents_say_beats_its_head_word():
    texts = read_corpus(APP_FOLDER / "sample_corpora" / "research_abstracts.csv").texts
    parts = {part for label in labels(texts, k=15) for part in parts_of(label)}
    assert {"teacher retention", "antibiotic resistance"} <= parts
