"""Which columns the clusters can be broken down by."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

import numpy as np
import pandas as pd

from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import HALF, QUARTER, WEEK, Order, read_dates
from cedl_core.corpus.tables.profiles import profiles_of
from cedl_core.evaluation.breakdowns.groups import (
    MOST_GROUPS,
    SEPARATORS,
    Groups,
    groups_of,
    guess_separator,
)
from cedl_core.evaluation.breakdowns.periods import periods_of

_SURVEYED_ROWS = 2_000
_TAG = r"[A-Z][A-Z0-9]{1,3}"
"""As a bibliographic export names its bookkeeping: SB, PST, M3."""
_MAY_BE_DATED = re.compile(r"\d{4}|\d\D+\d")
_TIME_WORD = re.compile(r"date|datum|fecha|time|day|created|updated|submitted|opened|closed", re.I)


@dataclass(frozen=True)
class Choices:
    dates: tuple[str, ...]
    """Columns that plainly hold dates."""
    groups: tuple[str, ...]
    """Columns that plainly hold groups, those with the fewest first."""
    others: tuple[str, ...]

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.dates[:1], *self.groups, *self.dates[1:], *self.others)


def choices_in(corpus: Corpus) -> Choices:
    table = corpus.table.drop(columns=list(corpus.text_columns))
    dates, groups, others = [], {}, []
    for name, column in table.items():
        cells = _sample(column)
        if not cells:
            continue
        if "DOI" in table and re.fullmatch(_TAG, str(name)):
            others.append(str(name))
        elif _holds_dates(str(name), cells, named=name == corpus.date_column):
            dates.append(str(name))
        elif name != corpus.id_column and (count := _group_count(cells)):
            groups[str(name)] = count
        else:
            others.append(str(name))
    dates.sort(key=lambda name: name != corpus.date_column)
    return Choices(tuple(dates), tuple(sorted(groups, key=groups.__getitem__)), tuple(others))


def may_be_dates(column: pd.Series) -> bool:
    return _holds_dates(str(column.name), _sample(column), named=True)


@dataclass(frozen=True)
class Grouping:
    """A column and how to group it. What is None is worked out from its cells."""

    column: str
    as_dates: bool | None = None
    order: Order | None = None
    unit: str | None = None
    separator: str | None = None
    most: int = MOST_GROUPS

    def groups_in(self, corpus: Corpus) -> Groups:
        name = corpus.with_columns(truth=self.column).truth_column
        cells, as_dates = corpus.table[name], self.as_dates
        if as_dates is None:
            as_dates = _holds_dates(str(name), _sample(cells), named=name == corpus.date_column)
        if as_dates:
            return periods_of(read_dates(cells, self.order), self.unit)
        return groups_of(cells, self.separator, self.most)


def _sample(column: pd.Series) -> list[str]:
    """A list, since each step in pandas takes its time however short the column is."""
    filled = list(filter(str.strip, column.tolist()))
    return filled[:: len(filled) // _SURVEYED_ROWS + 1]


def _holds_dates(name: str, sample: list[str], named: bool) -> bool:
    named = named or bool(_TIME_WORD.search(name))
    if not sample or not (named or any(map(_MAY_BE_DATED.search, sample))):
        return False
    cells = pd.Series(sample, name=name, dtype="str")
    dates = read_dates(cells)
    read = dates.precision > 0
    if named:
        return bool(read.mean() >= 0.5)
    # Prices, postcodes and names such as "Report 2019" can be read as dates too.
    is_year = cells.str.fullmatch(r"\s*(?:1[6-9]|20)[0-9]{2}\s*").mean() >= 0.9
    is_period = np.isin(dates.precision, (HALF, QUARTER, WEEK)).mean() >= 0.9
    is_plain = is_year or is_period or _typed_as_dates(cells)
    return bool(read.mean() >= 0.9 and not dates.counted and is_plain)


def _typed_as_dates(cells: pd.Series) -> bool:
    return profiles_of(cells.to_frame())[0].dated >= 0.8


def _group_count(cells: list[str]) -> int:
    """How many values there are, or 0 unless short ones recur."""
    has_mark = not SEPARATORS.keys().isdisjoint("".join(cells))
    if separator := has_mark and guess_separator(pd.Series(cells, dtype="str")):
        cells = [part.strip() for cell in cells for part in cell.split(separator)]
    counts = Counter(cells).values()
    recurs = sum(n for n in counts if n > 1) >= len(cells) * (0.25 if separator else 0.75)
    is_short = median(map(len, cells)) <= 80
    return len(counts) if len(counts) > 1 and recurs and is_short else 0
