"""Ranks candidate phrases by C-value (Eq. 1)."""

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices, Matrix
from cedl_core.text.phrases.variants import LONGEST_PHRASE, Spans


def c_values(words: Matrix, frequencies: Matrix, inner: Indices, outer: Indices) -> Matrix:
    """Eq. 1, where term `inner[i]` is nested in the longer term `outer[i]`.

    The paper counts a term among those that contain it, which would score every term that is
    nested in nothing 0. As in the standard C-value, only longer terms are subtracted.
    """
    containers = np.bincount(inner, minlength=len(words))
    nested_uses = np.bincount(inner, frequencies[outer], minlength=len(words))
    return np.log2(words) * (frequencies - nested_uses / np.maximum(containers, 1))


def nestings(spans: Spans) -> tuple[Indices, Indices]:
    """Every pair of spans of which the first lies inside the second."""
    room = LONGEST_PHRASE + 1
    lengths = spans.ends - spans.starts
    index = pd.Index(spans.starts * room + lengths)
    inner, outer = [], []
    for length in range(1, LONGEST_PHRASE):
        for offset in range(LONGEST_PHRASE - length + 1):
            holders = np.flatnonzero((lengths > length) & (lengths >= offset + length))
            held = index.get_indexer((spans.starts[holders] + offset) * room + length)
            inner.append(held[held >= 0])
            outer.append(holders[held >= 0])
    return np.concatenate(inner), np.concatenate(outer)
