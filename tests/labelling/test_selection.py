"""Kinds of bad label, each on a corpus made to invite it."""

from cedl_core import CEDL, Settings
from cedl_core.cache import Stage
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.wording import is_mixed, parts_of
from cedl_core.preparation import Supplied, prepare
from tests.planted import planted

PLACES = [
    "station", "airport", "office", "hotel", "shop", "museum", "library", "harbour", "stadium",
    "market", "cinema", "school", "clinic", "garage", "bakery",
]  # fmt: skip
OPINIONS = ["good", "bad", "cheap", "new", "old", "fine", "poor", "great"]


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


def at_places(*frames):
    return [frame.format(place) for frame in frames for place in PLACES]


def label_of(texts, others):
    """The label of the texts as one cluster, beside the others as another."""
    prepared = prepare([*texts, *others], Settings(), Stage(), Supplied(), False)
    groups = (prepared.features.landmark_rows >= len(texts)).astype(int)
    return label_clusters(prepared.label_data, groups, Settings())[0].label


PARKING = at_places("The parking at the {} is full.", "Parking near the {} costs a lot.")


def test_a_compound_that_most_documents_say_beats_its_words():
    texts = at_places("Customer service at the {}.", "The {} has customer service.")
    assert (
        label_of([*texts, "A customer waits.", "I am a customer."], PARKING) == "customer service"
    )


def test_phrases_that_speak_for_a_part_are_given_as_examples():
    dishes = "risotto lasagne gnocchi tiramisu ravioli focaccia polenta pesto salami ricotta"
    label = label_of(dishes.split() * 2 + ["pasta"] * 4, PARKING)
    assert label.endswith(", etc.") and "pasta" in parts_of(label)


def test_a_cluster_on_two_subjects_is_called_mixed_with_both():
    texts = [f"{word} {subject}" for subject in ("tennis", "mortgage") for word in OPINIONS]
    label = label_of(texts, [f"{word} {place}" for place in PLACES for word in OPINIONS])
    assert is_mixed(label) and sorted(parts_of(label)) == ["mortgage", "tennis"]


def test_two_sides_of_the_subject_of_a_whole_corpus_are_not_mixed():
    def reviews(*things):
        return [f"The airport lounge has {word} {thing}." for thing in things for word in OPINIONS]

    assert not is_mixed(label_of(reviews("chairs", "soup"), reviews("showers", "wifi")))


def test_words_without_vowels_can_name_a_cluster():
    texts = at_places("The pdf export fails at the {}.", "The sms code is late at the {}.")
    assert all(map(str.startswith, sorted(labels(texts, k=2)), ("pdf export", "sms code")))


def test_a_formula_that_opens_most_texts_names_no_cluster():
    subjects = ("fuel tax", "school meals", "veteran pensions", "forest roads")
    texts = at_places(*(f"This bill amends the {each} rules for the {{}}." for each in subjects))
    assert "amend" not in str(labels(texts, k=4))


def test_an_acronym_that_writers_keep_spelling_out_is_spelled_out():
    texts = at_places("A traumatic brain injury (TBI) at the {}. The TBI, a TBI, that TBI.")
    assert label_of(texts, PARKING) == "traumatic brain injury"
