"""What the encoder is given of each document. Encoding is slow, so a long
English text is cut down to its keywords, taken from all of it."""

from itertools import pairwise

import numpy as np
import pandas as pd

from cedl_core.arrays import Flags, Indices
from cedl_core.text import tags
from cedl_core.text.tokens import FULL_STOP, Tokens

READ_WHOLE, KEYWORDS = 32, 24
"""Words. Either fills about as many word pieces as the built-in encoder reads."""
OPENING = 96
"""Tokens, for the languages whose tagging is too rough to choose words by."""
_ARTICLES = frozenset({"a", "an", "the", "An", "The", "AN", "THE"})


def encoder_inputs(tokens: Tokens) -> list[str]:
    """Each document's text, without what is ignored. It does not depend on the other documents."""
    kept = _readable(tokens)
    if tokens.language.is_english and (is_long := are_cut(tokens)).any():
        kept = np.where(is_long[tokens.documents], _keywords(tokens), kept)
    positions = np.flatnonzero(kept)
    bounds = np.searchsorted(positions, tokens.starts).tolist()
    return [
        tokens.language.join(tokens.spell(positions[start:end][:OPENING])).removesuffix(" .")
        for start, end in pairwise(bounds)
    ]


def are_cut(tokens: Tokens) -> Flags:
    """Which documents are too long to be given whole."""
    lengths = np.bincount(tokens.documents[_readable(tokens)], minlength=len(tokens))
    return lengths > (READ_WHOLE if tokens.language.is_english else OPENING)


def input_lengths(tokens: Tokens) -> Indices:
    """At most how many tokens of each document the encoder is given."""
    return np.minimum(np.diff(tokens.starts), READ_WHOLE if tokens.language.is_english else OPENING)


def _readable(tokens: Tokens) -> Flags:
    """English goes without articles and punctuation, which change no topic. Other languages lose
    only the full stops that follow another, as those of ignored words do."""
    if not tokens.language.is_english:
        is_stop = tokens.ids == FULL_STOP
        return ~(is_stop & np.roll(is_stop, 1))
    is_break = tokens.tagged(tags.BREAK)
    # The "A" of "vitamin A" is none.
    is_article = tokens.where(_ARTICLES.__contains__) | (tokens.among({"a"}) & np.roll(is_break, 1))
    return ~is_break & ~(is_article & ~np.roll(is_break, -1))


def _keywords(tokens: Tokens) -> Flags:
    """The first use of each document's commonest words, with any negation before it.

    Of words that are equally common, the earlier are taken.
    """
    lemma_of, _ = pd.factorize(pd.Series([word.counted or None for word in tokens.words]))
    uses = np.flatnonzero(lemma_of[tokens.ids] >= 0)
    pairs = tokens.documents[uses].astype(np.int64) * len(lemma_of) + lemma_of[tokens.ids[uses]]
    _, first, counts = np.unique(pairs, return_index=True, return_counts=True)
    firsts = uses[first]
    documents = tokens.documents[firsts]
    ranks = np.arange(len(firsts)) - np.searchsorted(documents, documents)
    is_keyword = np.zeros(len(tokens.ids), bool)
    is_keyword[firsts[np.lexsort((firsts, -counts, documents))][ranks < KEYWORDS]] = True
    return is_keyword | (tokens.tagged(tags.NEGATION) & np.roll(is_keyword, -1))
