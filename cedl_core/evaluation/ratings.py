"""Which column holds a rating, and its values as numbers."""

import re

import numpy as np

from cedl_core.answers.recognition import names_a_rating
from cedl_core.corpus import Corpus
from cedl_core.corpus.numbers import numbers_in
from cedl_core.corpus.tables.column_names import name_words
from cedl_core.runtime.errors import CedlError

_LABELLED = re.compile(r"\s*(-?\d+(?:[.,]\d+)?)(?:\s*(?:/|out of)\s*\d+|[\s\-–=:.)(]+[^\d]*)")
"""As in "4/5", "4 stars" and "5 - Very good"."""
_MOST_POINTS = 101
_SAMPLE = 2000


def read_ratings(corpus: Corpus, column: str) -> np.ndarray:
    """One number a row, and NaN where the cell holds none, as with "Don't know"."""
    of_row, distinct = corpus.table[column].factorize()
    ratings = _numbers(distinct.tolist())
    if len(np.unique(ratings[np.isfinite(ratings)])) < 2:
        raise CedlError(
            f"“{column}” cannot be the rating: it does not hold two different numbers. Choose a "
            "column such as 1 to 5 stars, or 0 to 10."
        )
    return ratings[of_row]


def rating_columns(corpus: Corpus) -> list[str]:
    """The columns that could be a rating: mostly numbers, on a scale of at most 0 to 100."""
    taken = {*corpus.text_columns, corpus.id_column, corpus.date_column, corpus.weight_column}
    found = []
    for name in (each for each in corpus.table if each not in taken):
        cells = corpus.table[name].iloc[:: len(corpus) // _SAMPLE + 1]
        of_row, distinct = cells[cells != ""].factorize()
        values = _numbers(distinct.tolist()) if len(distinct) <= 2 * _MOST_POINTS else np.zeros(0)
        known = values[np.isfinite(values)]
        is_scale = 2 <= len(set(known)) <= _MOST_POINTS and np.abs(known).max() <= 100
        if is_scale and np.isfinite(values[of_row]).mean() > 0.5:
            found.append(name)
    return found


def guess_rating(corpus: Corpus) -> str:
    """The first that is named as a rating, or the overall one; else "".

    A mere "score" is not taken, since its best may be its lowest.
    """
    if not any(map(names_a_rating, corpus.table)):
        return ""
    named = list(filter(names_a_rating, rating_columns(corpus)))
    return min(named, key=lambda name: "overall" not in name_words(name), default="")


def _numbers(cells: list[str]) -> np.ndarray:
    plain = [found[1] if (found := _LABELLED.fullmatch(each)) else each.strip() for each in cells]
    return numbers_in(plain)
