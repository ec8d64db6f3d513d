"""What the encoder is given of each document. Encoding takes most of a run's time, so a long
English text is cut down to its most telling words, taken from all of it."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cedl_core.text import tags
from cedl_core.text.tokens import FULL_STOP, Tokens
from cedl_core.text.vocabulary import Vocabulary

READ_WHOLE, TELLING_WORDS = 40, 24
OPENING = 96
"""Tokens, for the languages whose tagging is too rough to choose words by."""
_RARITY_CAP, _WORTH_OF_THE_RAREST, _WORTH_OF_A_NON_NOUN = 1.3, 0.6, 0.7
_LEAD_BONUS, _LEAD_WORDS = 1.5, 10


def encoder_inputs(tokens: Tokens, vocabulary: Vocabulary) -> list[str]:
    """One text a document, without what is ignored. It does not depend on the other documents."""
    kept = _single_stops(tokens)
    if tokens.language.is_english:
        is_long = are_cut(tokens)
        kept = ~tokens.tagged(tags.BREAK) | tokens.among({"?"})
        if is_long.any():
            kept = np.where(is_long[tokens.documents], _telling(tokens, vocabulary), kept)
    positions = np.flatnonzero(kept)
    bounds = np.searchsorted(positions, tokens.starts).tolist()
    return [
        tokens.language.join(tokens.spell(positions[start:end][:OPENING])).removesuffix(" .")
        for start, end in pairwise(bounds)
    ]


def are_cut(tokens: Tokens) -> NDArray[np.bool_]:
    """Which documents are too long to be given whole."""
    lengths = np.bincount(tokens.documents[_single_stops(tokens)], minlength=len(tokens))
    return lengths > (READ_WHOLE if tokens.language.is_english else OPENING)


def _single_stops(tokens: Tokens) -> NDArray[np.bool_]:
    is_stop = tokens.ids == FULL_STOP
    return ~(is_stop & np.roll(is_stop, 1))


def input_lengths(tokens: Tokens) -> NDArray[np.int64]:
    """At most how many tokens each gist has."""
    return np.minimum(np.diff(tokens.starts), READ_WHOLE if tokens.language.is_english else OPENING)


def _telling(tokens: Tokens, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """The first use of each document's weightiest words, with a negation that stands before it."""
    lemma_of, _ = pd.factorize(pd.Series([word.counted or None for word in tokens.words]))
    uses = np.flatnonzero(lemma_of[tokens.ids] >= 0)
    pairs = tokens.documents[uses].astype(np.int64) * len(lemma_of) + lemma_of[tokens.ids[uses]]
    _, first, counts = np.unique(pairs, return_index=True, return_counts=True)
    order = np.argsort(first)
    firsts, counts = uses[first[order]], counts[order]
    documents = tokens.documents[firsts]
    turns = np.arange(len(firsts)) - np.searchsorted(documents, documents)

    weights = (1 + np.log(counts)) * _rarity(tokens, vocabulary)[tokens.ids[firsts]]
    weights *= np.where(tokens.tagged(tags.NOUN + tags.PLURAL)[firsts], 1, _WORTH_OF_A_NON_NOUN)
    weights *= 1 + _LEAD_BONUS / (1 + turns / _LEAD_WORDS)
    telling = np.zeros(len(tokens.ids), bool)
    telling[firsts[np.lexsort((-weights, documents))][turns < TELLING_WORDS]] = True
    return telling | (tokens.tagged(tags.NEGATION) & np.roll(telling, -1))


def _rarity(tokens: Tokens, vocabulary: Vocabulary) -> NDArray[np.float32]:
    """idf for each spelling, capped: the rarest words are mostly names and slips."""
    rarest = vocabulary.idf.max()
    columns = [vocabulary.columns.get((*word.counted, "")[0], -1) for word in tokens.words]
    idf = np.append(vocabulary.idf, rarest)[columns]
    capped = np.minimum(idf, max(rarest - _RARITY_CAP, 1))
    return np.where(idf < rarest, capped, _WORTH_OF_THE_RAREST * capped)
