"""The part of a document that is worth showing in a list."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cedl_core.study.search import matched_spans
from cedl_core.text.highlights import highlight
from cedl_core.text.variants import Variants

Pieces = list[tuple[str, bool]]
"""A text in pieces, each with whether it is highlighted."""

_SEARCHED = 30_000
_LENGTH = 340
_OPENING, _LEAD_IN = 90, 70


def marked(
    text: str, phrases: Sequence[str], variants: Variants, patterns: Sequence[str] = ()
) -> Pieces:
    """The whole text, with the phrases and what a search's `patterns` match highlighted.

    In a very long text, only the first part is highlighted.
    """
    searched, lit = text[:_SEARCHED], np.zeros(len(text), bool)
    if searched and phrases:
        parts, marks = zip(*highlight(searched, phrases, variants), strict=True)
        lit[: len(searched)] = np.repeat(marks, [len(each) for each in parts])
    for start, end in matched_spans(searched, patterns) if patterns else ():
        lit[start:end] = True
    cuts = sorted({0, *(np.flatnonzero(np.diff(lit)) + 1).tolist(), len(text)})
    return [(text[a:b], bool(lit[a])) for a, b in pairwise(cuts)]


def excerpt(pieces: Pieces) -> Pieces:
    """The opening, and the first highlight even if that comes much later."""
    pieces = [(re.sub(r"\s+", " ", re.sub(r"\n\s*\n", " – ", text)), lit) for text, lit in pieces]
    if (
        len(pieces) > 1
        and not pieces[0][1]
        and pieces[1][1]
        and len(before := pieces[0][0]) > _LENGTH - _LEAD_IN
    ):
        pieces[0] = f"{_cut(before, _OPENING)} {before[-_LEAD_IN:].split(' ', 1)[-1]}", False
    kept: Pieces = []
    room = _LENGTH
    for text, lit in pieces:
        if len(text) > room and not lit:
            return [*kept, (_cut(text, max(room, 0)), False)]
        kept.append((text, lit))
        room -= len(text)
    return kept


def _cut(text: str, length: int) -> str:
    return f"{text[:length].rsplit(' ', 1)[0]} …"
