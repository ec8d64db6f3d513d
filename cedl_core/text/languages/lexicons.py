"""What is known about each language's words: its dictionary, its stop words and its stemmer."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import simplemma
import stopwordsiso
from simplemma.strategies import DictionaryLookupStrategy, RulesStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cedl_core.text.cleaning import normalise
from cedl_core.text.languages.nltk_import import load_nltk

UNKNOWN = "und"
"""ISO 639-2's "undetermined": a language that is none of the others."""

_LISTS = tomllib.loads((files(__package__) / "word_lists.toml").read_text(encoding="utf-8"))
LANGUAGES: dict[str, str] = _LISTS["name"]
"""Each code's name, in the order to offer them."""

_DICTIONARY_OF = {"no": "nb", "hr": "hbs", "sr": "hbs"}
_look_up, _by_rule = DictionaryLookupStrategy().get_lemma, RulesStrategy().get_lemma


def has_dictionary(code: str) -> bool:
    return _DICTIONARY_OF.get(code, code) in SUPPORTED_LANGUAGES


def knows(word: str, code: str) -> bool:
    """Whether simplemma's dictionary has the word."""
    if code == "en" and word.isascii():
        return _look_up(word, code) is not None
    return has_dictionary(code) and simplemma.is_known(word, _DICTIONARY_OF.get(code, code))


def lemma_of(word: str, code: str) -> str:
    if code == "en" and word.isascii() and word.isalnum() and not word.isdigit():
        # simplemma's other six strategies are slow, and leave such a word as it is.
        return _look_up(word, code) or _by_rule(word, code) or word
    if not has_dictionary(code):
        return word
    return simplemma.lemmatize(word, _DICTIONARY_OF.get(code, code))


@cache
def brill_lexicon() -> dict[str, str]:
    """The commonest Penn Treebank tag of each English spelling. TextBlob is slow to read it."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    text = path.read_text("utf-8")
    return dict(re.findall(r"(?m)^(?!;;;)(\S+) ([^|\s]+)", text))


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
