"""What is known about each language's words: its dictionary, its stop words and its stemmer."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

import simplemma
import stopwordsiso
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cedl_core.text.cleaning import normalise
from cedl_core.text.languages.nltk_import import load_nltk

UNKNOWN = "und"
"""ISO 639-2's "undetermined": a language that is none of the others."""

_LISTS = tomllib.loads((files(__package__) / "word_lists.toml").read_text(encoding="utf-8"))
LANGUAGES: dict[str, str] = _LISTS["name"]
"""Each code's name, in the order to offer them."""

_DICTIONARY_OF = {"no": "nb", "hr": "hbs", "sr": "hbs"}


def has_dictionary(code: str) -> bool:
    return _DICTIONARY_OF.get(code, code) in SUPPORTED_LANGUAGES


def knows(word: str, code: str) -> bool:
    """Whether simplemma's dictionary has the word."""
    return has_dictionary(code) and simplemma.is_known(word, _DICTIONARY_OF.get(code, code))


def lemma_of(word: str, code: str) -> str:
    if not has_dictionary(code):
        return word
    return simplemma.lemmatize(word, _DICTIONARY_OF.get(code, code))


@lru_cache(maxsize=100_000)
def stem_of(word: str, code: str) -> str:
    """The Snowball stem, or the word itself if NLTK has no stemmer for the language."""
    stemmer, name = load_nltk().stemmer, LANGUAGES[code].lower()
    # A new one for each word: some keep state, so threads cannot share them.
    return (stemmer(name).stem(word) or word) if name in stemmer.languages else word


@cache
def published_stop_words(code: str) -> frozenset[str]:
    return frozenset(map(normalise, stopwordsiso.stopwords(code)))


@cache
def word_list(code: str, name: str) -> frozenset[str]:
    """One of the lists in word_lists.toml. It is empty if the language has none."""
    return frozenset(_LISTS[name].get(code, "").split())
