"""Which words a text negates."""

import pytest

from cedl_core.text.boilerplate import ignore
from cedl_core.text.languages import Language
from cedl_core.text.negation import find_negations
from cedl_core.text.tokens import tokenise


def negated(tokens):
    _, starts, ends = find_negations(tokens)
    stretches = (tokens.spell(slice(a, b)) for a, b in zip(starts, ends, strict=True))
    return [tokens.language.join(each) for each in stretches]


@pytest.mark.parametrize(
    ("code", "text", "stretch"),
    [
        ("en", "The session was not at all helpful to us", "not at all helpful"),
        ("en", "It could not be improved", "could not be improved"),
        ("en", "We have no major complaints", "no major complaints"),
        ("en", "I didn't feel safe", "didn't feel safe"),
        ("en", "I don't think the guide was helpful", "don't think the guide was helpful"),
        ("en", "A non-refundable fare", "non-refundable"),
        ("en", "Not cheap but good", "Not cheap"),
        ("en", "I never received my parcel", "never received"),
        ("en", "Nothing, all good", None),
        ("en", "Nothing all was good", None),
        ("en", "No. Good visit", None),
        ("en", "It was good not", None),
        ("en", "No need for improvement", "No need for improvement"),
        ("en", "It was not in the hotel", None),
        ("en", "Nothing excellent service", None),
        ("en", "It was nothing special", "nothing special"),
        ("en", "We did not meet any problems", "not meet any problems"),
        ("en", "Not only cheap", None),
        ("en", "I can't recommend it highly enough", None),
        ("en", "With or without milk", None),
        ("de", "Die App funktioniert leider nicht", "funktioniert leider nicht"),
        ("de", "Das Personal war nicht hilfreich", "nicht hilfreich"),
        ("fr", "Le site ne fonctionne pas", "ne fonctionne pas"),
        ("nl", "Het werkt niet en de levering", "werkt niet"),
        ("tr", "Uygulama çalışmıyor", "çalışmıyor"),
        ("cs", "Aplikace nefunguje", "nefunguje"),
        ("tr", "Personel faydalı değil", "faydalı değil"),
        ("ja", "親切ではない", "親切ではない"),
        ("zh", "我不满意", "不满意"),
    ],
)
def test_a_negation_reaches_its_word_and_no_further(code, text, stretch):
    found = negated(tokenise([text, "Good"], Language(code)))
    assert found[-1:] == ([stretch] if stretch else [])


@pytest.mark.parametrize(
    ("code", "text", "span"),
    [
        ("de", "Es funktioniert nicht schnell", "funktioniert nicht schnell"),
        ("nl", "Het werkt niet snel", "werkt niet snel"),
    ],
)
def test_a_verb_is_negated_by_a_negator_that_also_reaches_ahead(code, text, span):
    assert negated(tokenise([text], Language(code)))[0] == span


def test_a_stop_list_does_not_strip_the_negation_of_a_word_that_stays():
    tokens = tokenise(["It was not very helpful", "It is not very far"], Language("en"))
    tokens = ignore(tokens, ["not", "very", "far"])
    assert negated(tokens) == ["not very helpful"]
    assert tokens.spell(tokens.documents == 1) == ["It", "is", ".", ".", ".", "."]
