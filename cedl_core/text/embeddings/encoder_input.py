"""What the encoder is given of each document. Encoding takes most of a run's time, so a long
English text is cut down to its keywords, taken from all of it."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cedl_core.arrays import Flags, Indices
from cedl_core.text import tags
from cedl_core.text.tokens import FULL_STOP, Tokens
from cedl_core.text.vocabulary import Vocabulary

READ_WHOLE, KEYWORDS = 40, 24
OPENING = 96
"""Tokens, for the languages whose tagging is too rough to choose words by."""
_IDF_CAP, _RAREST_WEIGHT, _NON_NOUN_WEIGHT = 1.3, 0.6, 0.7
_LEAD_BONUS, _LEAD_WORDS = 1.5, 10


def encoder_inputs(tokens: Tokens, vocabulary: Vocabulary) -> list[str]:
    """Each document's text, without what is ignored. It does not depend on the other documents."""
    kept = _single_stops(tokens)
    if tokens.language.is_english:
        is_long = are_cut(tokens)
        kept = ~tokens.tagged(tags.BREAK) | tokens.among({"?"})
        if is_long.any():
            kept = np.where(is_long[tokens.documents], _keywords(tokens, vocabulary), kept)
    positions = np.flatnonzero(kept)
    bounds = np.searchsorted(positions, tokens.starts).tolist()
    return [
        tokens.language.join(tokens.spell(positions[start:end][:OPENING])).removesuffix(" .")
        for start, end in pairwise(bounds)
    ]


def are_cut(tokens: Tokens) -> Flags:
    """Which documents are too long to be given whole."""
    lengths = np.bincount(tokens.documents[_single_stops(tokens)], minlength=len(tokens))
    return lengths > (READ_WHOLE if tokens.language.is_english else OPENING)


def _single_stops(tokens: Tokens) -> Flags:
    """Every token but the full stops that follow another, as those of ignored words do."""
    is_stop = tokens.ids == FULL_STOP
    return ~(is_stop & np.roll(is_stop, 1))


def input_lengths(tokens: Tokens) -> Indices:
    """At most how many tokens of each document the encoder is given."""
    return np.minimum(np.diff(tokens.starts), READ_WHOLE if tokens.language.is_english else OPENING)


def _keywords(tokens: Tokens, vocabulary: Vocabulary) -> Flags:
    """The first use of each document's highest-weighted words, with any negation before it."""
    lemma_of, _ = pd.factorize(pd.Series([word.counted or None for word in tokens.words]))
    uses = np.flatnonzero(lemma_of[tokens.ids] >= 0)
    pairs = tokens.documents[uses].astype(np.int64) * len(lemma_of) + lemma_of[tokens.ids[uses]]
    _, first, counts = np.unique(pairs, return_index=True, return_counts=True)
    order = np.argsort(first)
    firsts, counts = uses[first[order]], counts[order]
    documents = tokens.documents[firsts]
    ranks = np.arange(len(firsts)) - np.searchsorted(documents, documents)

    weights = (1 + np.log(counts)) * _capped_idf(tokens, vocabulary)[tokens.ids[firsts]]
    weights *= np.where(tokens.tagged(tags.NOUNS)[firsts], 1, _NON_NOUN_WEIGHT)
    weights *= 1 + _LEAD_BONUS / (1 + ranks / _LEAD_WORDS)
    is_keyword = np.zeros(len(tokens.ids), bool)
    is_keyword[firsts[np.lexsort((-weights, documents))][ranks < KEYWORDS]] = True
    return is_keyword | (tokens.tagged(tags.NEGATION) & np.roll(is_keyword, -1))


def _capped_idf(tokens: Tokens, vocabulary: Vocabulary) -> NDArray[np.float32]:
    """idf for each spelling, capped: the rarest words are mostly names and typos."""
    rarest = vocabulary.idf.max()
    columns = [vocabulary.columns.get((*word.counted, "")[0], -1) for word in tokens.words]
    idf = np.append(vocabulary.idf, rarest)[columns]
    capped = np.minimum(idf, max(rarest - _IDF_CAP, 1))
    return np.where(idf < rarest, capped, _RAREST_WEIGHT * capped)
