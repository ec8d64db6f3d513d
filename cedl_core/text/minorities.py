"""Finds the documents that are not in a corpus's main language, and their stop words.

Each document is judged by its own words, so a single one is found, and no other row matters.
"""

from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd

from cedl_core.arrays import Flags
from cedl_core.text.languages import LANGUAGES, Language, english
from cedl_core.text.languages.detection import NATIVE_SHARE
from cedl_core.text.languages.language import function_word
from cedl_core.text.languages.taggers import tagger_of
from cedl_core.text.tokens import Tokens

_FEW_WORDS = 3


def find_foreign(tokens: Tokens) -> tuple[Flags, Flags]:
    """Which documents are in another language, and which counted tokens are its stop words.

    Such a document has few words of the main language, and more stop words of the other.
    """
    documents, words = tokens.documents, tokens.where(_is_word)
    native = words & tokens.where(tokens.language.is_native)
    lengths, natives = tokens.totals(words), tokens.totals(native)
    at = np.flatnonzero(words & (natives < NATIVE_SHARE * lengths)[documents])
    foreign, stop_words = np.zeros(len(tokens), bool), np.zeros(len(words), bool)
    lower = [each.lower() for each in tokens.spell(at)]
    if any(word in _languages_of() for word in lower):
        uses = pd.DataFrame({"at": at, "document": documents[at], "foreign": ~native[at]})
        uses["word"] = lower
        is_bare = (natives == 0) & (lengths <= _FEW_WORDS)
        uses = uses.merge(_other_languages(uses, is_bare, tokens.language), on="document")
        pairs = zip(uses["word"].tolist(), uses["code"].tolist(), strict=True)
        foreign[uses["document"]] = True
        stop_words[uses["at"]] = [bool(function_word(word, code)) for word, code in pairs]
    return foreign, stop_words & tokens.counted


def _other_languages(uses: pd.DataFrame, is_bare: Flags, language: Language) -> pd.DataFrame:
    """Each document's language by its stop words, where that is not the main one."""
    listed = uses.assign(code=[_languages_of().get(word) for word in uses["word"].tolist()])
    votes = listed.dropna().explode("code").groupby(["document", "code"], as_index=False)
    best = votes.agg(count=("word", "nunique"), foreign=("foreign", "any"))
    best["main"] = best["code"] == language.codes[0]
    best["in_mix"] = best["code"].isin(language.codes)
    best = best.sort_values(["count", "main", "in_mix"]).drop_duplicates("document", keep="last")
    # One stop word tells the language of "zu teuer", but is jargon in "upgrade magento os".
    is_sure = best["foreign"] & ((best["count"] > 1) | is_bare[best["document"]])
    return best.loc[(is_sure | best["in_mix"]) & ~best["main"], ["document", "code"]]


def in_other_words(tokens: Tokens) -> Flags:
    """Which documents or phrases of a mix have more words of its other languages than English."""
    language = tokens.language
    sides = [
        bool(word.counted) * (-1 if language.is_native(each) else language.source_of(each) != "en")
        for each, word in zip(tokens.spellings, tokens.words, strict=True)
    ]
    return np.bincount(tokens.documents, np.array(sides)[tokens.ids], len(tokens)) > 0


def _is_word(spelling: str) -> bool:
    """Numbers and acronyms belong to no language."""
    return spelling[0].isalpha() and not (spelling.isupper() and spelling.isalnum())


@cache
def _languages_of() -> dict[str, list[str]]:
    """The languages in which each word is a stop word."""
    codes = defaultdict(list)
    for code in LANGUAGES:
        for word in english.TAG_OF_CLOSED if code == "en" else tagger_of(code).stop_words:
            codes[word].append(code)
    return dict(codes)
