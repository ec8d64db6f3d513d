"""Finds stretches of running text: those that fit a grammar, and those that are given phrases."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from numpy.typing import NDArray

from cedl_core.arrays import Indices
from cedl_core.text import tags
from cedl_core.text.tokens import Tokens
from cedl_core.text.variants import Keys, Variants

LONGEST_PHRASE = 5


class Spans(NamedTuple):
    starts: Indices
    ends: Indices
    keys: Keys

    def where(self, chosen: NDArray[np.bool_] | Indices) -> "Spans":
        return Spans(self.starts[chosen], self.ends[chosen], self.keys[chosen])


def fitting(tokens: Tokens, grammar: str, variants: Variants) -> Spans:
    """Every span whose tags fit the grammar, nested ones too."""
    pattern = regex.compile(grammar)
    starts = np.arange(len(tokens.ids))
    shapes = np.zeros(len(starts), np.int64)
    found = []
    for length in range(1, LONGEST_PHRASE + 1):
        # The regex sees each distinct sequence of tags once, packed into an integer.
        shapes = shapes * 256 + tokens.tags[starts + length - 1]
        shape_of, distinct = pd.factorize(shapes)
        fits = [
            pattern.fullmatch(shape.to_bytes(length).decode(), partial=True)
            for shape in distinct.tolist()
        ]
        whole = np.array([fit is not None and not fit.partial for fit in fits], bool)[shape_of]
        found.append(starts[whole])
        may_grow = np.array([fit is not None for fit in fits], bool)[shape_of]
        starts, shapes = starts[may_grow], shapes[may_grow]
    firsts = np.concatenate(found)
    ends = firsts + np.repeat(np.arange(1, LONGEST_PHRASE + 1), [len(each) for each in found])
    totals = _running_totals(variants.word_keys(tokens))
    return Spans(firsts, ends, variants.canonical(totals[ends] - totals[firsts]))


def occurrences(tokens: Tokens, wanted: Keys, variants: Variants, longest: int) -> Spans:
    """Every span of at most `longest` tokens that is a variant of a wanted phrase."""
    word_keys = variants.word_keys(tokens)
    totals = _running_totals(word_keys)
    is_break = tokens.tagged(tags.BREAK)
    starts = np.flatnonzero(word_keys)
    found = []
    for length in range(1, longest + 1):
        starts = starts[~is_break[starts + length - 1]]
        firsts = starts[word_keys[starts + length - 1] != 0]
        keys = variants.canonical(totals[firsts + length] - totals[firsts])
        spans = Spans(firsts, firsts + length, keys)
        found.append(spans.where(pd.Series(keys).isin(wanted).to_numpy()))
    return Spans(*map(np.concatenate, zip(*found, strict=True)))


def _running_totals(word_keys: Keys) -> Keys:
    return np.concatenate([np.zeros(1, np.uint64), np.cumsum(word_keys)])
