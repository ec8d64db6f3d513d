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

_NAMES = """
    af Afrikaans, sq Albanian, am Amharic, ar Arabic, hy Armenian, az Azerbaijani, eu Basque,
    be Belarusian, bn Bengali, br Breton, bg Bulgarian, my Burmese, ca Catalan, zh Chinese,
    hr Croatian, cs Czech, da Danish, nl Dutch, en English, eo Esperanto, et Estonian, fi Finnish,
    fr French, gl Galician, ka Georgian, de German, el Greek, gu Gujarati, ha Hausa, he Hebrew,
    hi Hindi, hu Hungarian, is Icelandic, id Indonesian, ga Irish, it Italian, ja Japanese,
    kn Kannada, kk Kazakh, km Khmer, ko Korean, ku Kurdish, lo Lao, la Latin, lv Latvian,
    lt Lithuanian, mk Macedonian, ms Malay, ml Malayalam, mt Maltese, mr Marathi, mn Mongolian,
    ne Nepali, no Norwegian, or Odia, fa Persian, pl Polish, pt Portuguese, pa Punjabi,
    ro Romanian, ru Russian, sr Serbian, si Sinhala, sk Slovak, sl Slovenian, so Somali,
    st Sotho, es Spanish, sw Swahili, sv Swedish, tl Tagalog, ta Tamil, te Telugu, th Thai,
    tr Turkish, uk Ukrainian, ur Urdu, uz Uzbek, vi Vietnamese, cy Welsh, yo Yoruba, zu Zulu"""

LANGUAGES: dict[str, str] = {
    **dict(entry.split() for entry in _NAMES.split(",")),
    UNKNOWN: "Another language",
}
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
    return frozenset(_word_lists().get(code, {}).get(name, "").split())


@cache
def _word_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "word_lists.toml").read_text(encoding="utf-8"))
