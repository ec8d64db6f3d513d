"""Finds phrases in running text: those that fit a grammar, and the variants of given ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Hashes, Indices
from cedl_core.text import tags
from cedl_core.text.phrases.variants import Variants
from cedl_core.text.tokens import Tokens, tokenise

LONGEST_PHRASE = 5


class Spans(NamedTuple):
    starts: Indices
    ends: Indices
    keys: Hashes

    def where(self, chosen: Flags | Indices) -> "Spans":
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


def occurrences(tokens: Tokens, wanted: Hashes, variants: Variants, longest: int) -> Spans:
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


def _running_totals(word_keys: Hashes) -> Hashes:
    return np.concatenate([np.zeros(1, np.uint64), np.cumsum(word_keys)])


@dataclass(frozen=True, eq=False)
class PhrasePool:
    """Phrases, each of which stands for all its variants."""

    texts: tuple[str, ...]
    """Each phrase as the corpus most often writes it."""
    keys: Hashes
    variants: Variants

    def __len__(self) -> int:
        return len(self.texts)

    def find(self, tokens: Tokens) -> tuple[Spans, Indices]:
        """Where the phrases and their variants occur, and which phrase each is."""
        longest = max([LONGEST_PHRASE, *(len(text.split()) for text in self.texts)]) + 1
        spans = occurrences(tokens, self.keys, self.variants, longest)
        return spans, pd.Index(self.keys).get_indexer(spans.keys)

    def count(self, tokens: Tokens) -> csr_array:
        """Documents × phrases."""
        spans, phrases = self.find(tokens)
        cells = (tokens.documents[spans.starts], phrases.astype(np.int32))
        return csr_array((np.ones(len(phrases), np.float32), cells), (len(tokens), len(self)))

    def including(self, texts: Sequence[str]) -> "PhrasePool":
        """With these phrases first, spelled as given."""
        keys = np.concatenate([self.variants.keys_of(texts), self.keys])
        kept = np.flatnonzero(~pd.Index(keys).duplicated() & (keys != 0))
        spelled = (*texts, *self.texts)
        return PhrasePool(tuple(spelled[each] for each in kept), keys[kept], self.variants)


def empty_pool(variants: Variants) -> PhrasePool:
    return PhrasePool((), np.zeros(0, np.uint64), variants)


def highlight(text: str, phrases: Sequence[str], variants: Variants) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is one of the phrases."""
    plain = text.replace("’", "'")
    tokens = tokenise([plain], variants.language)
    spans, _ = empty_pool(variants).including(phrases).find(tokens)
    begins, ends = _offsets(plain, tokens.spell(slice(-1)))  # The last is the added full stop.
    marked = np.zeros(len(text) + 1, bool)
    for first, after in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True):
        marked[begins[first] : ends[after - 1]] = True
    cuts = sorted({0, *(np.flatnonzero(np.diff(marked)) + 1).tolist(), len(text)})
    return [(text[a:b], bool(marked[a])) for a, b in pairwise(cuts)]


def _offsets(text: str, spellings: list[str]) -> tuple[list[int], list[int]]:
    begins, ends = [], [0]
    for spelling in spellings:
        begins.append(text.index(spelling, ends[-1]))
        ends.append(begins[-1] + len(spelling))
    return begins, ends[1:]
