"""What the cells of a column look like, whatever its name."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_SAMPLE = 200
_HEAD = 600  # characters of a cell that are looked at
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"[\d_@=\\]|://|^www\.")
_NUMBER = re.compile(r"[-−+($€£]{0,2}\d[\d.,:\s]{0,30}(e[-+]?\d+)?[-%)€]?", re.IGNORECASE)
_MONTH = r"[^\W\d_]{3,9}\.?"
_DATE = re.compile(
    rf"""(?: \d{{4}}[-/.]\d\d?(?:[-/.]\d\d?)? | \d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?
           | (?:[a-z]{{3,9}},?\ )? (?: \d\d?\.?[-\ ]{_MONTH}[-\ ,]+\d\d(?:\d\d)?
                                     | {_MONTH}\ \d\d?,?\ \d{{4}} )
           | \d{{4}}年\d\d?月(?:\d\d?日)? )
        (?: [T\ ,]+\d\d?:\d\d.{{0,24}} )?""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Profile:
    name: str
    rows: int
    filled: int
    distinct: int
    once: int  # values that occur in one row only
    words: float  # in a filled cell, on average
    worded: float  # share of filled cells that are words, not numbers, codes, links or dates
    dated: float  # share of filled cells that are dates

    @property
    def repeats(self) -> bool:
        """Whether a few short values fill the column, as categories do."""
        return self.distinct <= self.filled / 2 and self.words < 6

    @property
    def wording(self) -> float:
        """About how much there is to read. A repeated value, like a set answer, counts as one."""
        return self.once * self.words + self.distinct - self.once


def is_figure(cell: str) -> bool:
    """Whether a cell is a number or a date."""
    return bool(_NUMBER.fullmatch(cell) or _DATE.fullmatch(cell))


def count_words(cell: str) -> float:
    if _DATE.fullmatch(cell):
        return 0
    head = cell[:_HEAD]
    unspaced = len(_UNSPACED.findall(head))
    spaced = sum(1 for token in head.split() if _LETTER.search(token) and not _CODE.search(token))
    return max(spaced, unspaced / 2) * len(cell) / max(len(head), 1)


def profiles_of(table: pd.DataFrame) -> list[Profile]:
    # On Arrow's arrays, since pandas takes a millisecond a column however short it is.
    return [_profile(str(name), pa.array(column.array)) for name, column in table.items()]


def _profile(name: str, cells: pa.Array) -> Profile:
    lengths = np.asarray(pc.utf8_length(cells))
    # Cells are drawn by length, not by place, so that the order of rows does not matter.
    by_length = np.argsort(lengths, kind="stable")[np.count_nonzero(lengths == 0) :]
    drawn = by_length
    if len(drawn) > _SAMPLE:
        drawn = drawn[np.linspace(0, len(drawn) - 1, _SAMPLE).astype(int)]
    sample = Counter(filter(None, map(str.strip, cells.take(drawn).to_pylist())))
    if not sample:
        return Profile(name, len(cells), 0, 0, 0, 0, 0, 0)
    values, counts = pc.value_counts(cells).flatten()
    counts = np.asarray(counts)[np.asarray(pc.binary_length(values)) > 0]
    words, size = {cell: count_words(cell) for cell in sample}, sample.total()
    return Profile(
        name=name,
        rows=len(cells),
        filled=len(by_length),
        distinct=len(counts),
        once=int(np.count_nonzero(counts == 1)),
        words=sum(words[cell] * times for cell, times in sample.items()) / size,
        worded=sum(times for cell, times in sample.items() if words[cell]) / size,
        dated=sum(times for cell, times in sample.items() if _DATE.fullmatch(cell)) / size,
    )
