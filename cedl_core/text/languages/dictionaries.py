"""Published word lists: simplemma's forms and lemmas, and the Stopwords ISO lists."""

from functools import cache

import simplemma
import stopwordsiso
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cedl_core.text.cleaning import normalise

_DICTIONARY_OF = {"no": "nb", "hr": "hbs", "sr": "hbs"}


def has_dictionary(code: str) -> bool:
    return _DICTIONARY_OF.get(code, code) in SUPPORTED_LANGUAGES


def knows(word: str, code: str) -> bool:
    return has_dictionary(code) and simplemma.is_known(word, _DICTIONARY_OF.get(code, code))


def lemma_of(word: str, code: str) -> str:
    if not has_dictionary(code):
        return word
    return simplemma.lemmatize(word, _DICTIONARY_OF.get(code, code))


@cache
def published_stop_words(code: str) -> frozenset[str]:
    return frozenset(map(normalise, stopwordsiso.stopwords(code)))


def is_inflected(word: str, code: str) -> bool:
    """Whether the dictionary has it as a form of another word."""
    return knows(word, code) and lemma_of(word, code).lower() != word.lower()


def is_form_of(word: str, lemma: str, code: str) -> bool:
    return knows(word, code) and lemma_of(word, code).lower() == lemma.lower()
