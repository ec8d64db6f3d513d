"""Finds phrases, and their variants, in a text as it was typed."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cedl_core.text.phrases import empty_pool
from cedl_core.text.tokens import FULL_STOP, TOKEN, Tokens
from cedl_core.text.variants import Variants


def highlight(text: str, phrases: Sequence[str], variants: Variants) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is one of the phrases."""
    language = variants.language
    spellings = TOKEN.findall(language.segment(text.replace("’", "'")))
    numbers = {".": FULL_STOP}
    ids = np.array([numbers.setdefault(each, len(numbers)) for each in [*spellings, "."]], np.int32)
    words = [language.analyse(spelling) for spelling in numbers]
    tokens = Tokens(language, list(numbers), words, ids, np.array([0, len(ids)]))
    spans, _ = empty_pool(variants).including(phrases).find(tokens)
    begins, ends = _offsets(text.replace("’", "'"), spellings)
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
