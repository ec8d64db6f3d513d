"""Finds the documents that are not in a corpus's main language, and their stop words.

Each document is judged by its own words, so a single one is found, and no other row matters.
"""

from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd

from cedl_core.arrays import Flags
from cedl_core.text.languages import LANGUAGES, english
from cedl_core.text.languages.detection import NATIVE_SHARE
from cedl_core.text.languages.taggers import tagger_of
from cedl_core.text.tokens import Tokens


def find_foreign(tokens: Tokens) -> tuple[Flags, Flags]:
    """Which documents are in another language, and which running tokens are its stop words.

    Such a document has few words of the main language, and more stop words of the other.
    """
    language, documents = tokens.language, tokens.documents
    words = tokens.where(_is_word)
    native = words & tokens.where(language.is_native)
    lengths, natives = (
        np.bincount(documents[each], minlength=len(tokens)) for each in (words, native)
    )
    foreign, stop_words = np.zeros(len(tokens), bool), np.zeros(len(words), bool)
    at = np.flatnonzero(words & (natives < NATIVE_SHARE * lengths)[documents])
    if not len(at):
        return foreign, stop_words
    uses = pd.DataFrame({"at": at, "document": documents[at], "foreign": ~native[at]})
    uses["word"] = [each.lower() for each in tokens.spell(at)]
    uses["code"] = [_languages_of().get(word) for word in uses["word"].tolist()]
    uses = uses.dropna().explode("code")
    votes = uses.groupby(["document", "code"], as_index=False).agg(
        count=("word", "nunique"), foreign=("foreign", "any")
    )
    votes["main"] = votes["code"] == language.codes[0]
    votes["listed"] = votes["code"].isin(language.codes)
    best = votes.sort_values(["count", "main", "listed"]).drop_duplicates("document", keep="last")
    # One short word may be jargon, as in "upgrade magento os".
    is_sure = best["foreign"] & ((best["count"] > 1) | (natives[best["document"]] == 0))
    best = best[(is_sure | best["listed"]) & ~best["main"]]
    foreign[best["document"]] = True
    stop_words[uses.merge(best, on=["document", "code"])["at"]] = True
    return foreign, stop_words & tokens.counted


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
