"""Which columns the clusters can be broken down by."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

import pandas as pd

from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import Order, holds_dates, read_dates
from cedl_core.evaluation.breakdowns.groups import (
    MOST_GROUPS,
    SEPARATORS,
    Groups,
    groups_of,
    guess_separator,
)
from cedl_core.evaluation.breakdowns.periods import periods_of

_SAMPLE_ROWS = 2_000
_TAG = r"[A-Z][A-Z0-9]{1,3}"
"""The names of a bibliographic export's internal fields, such as SB, PST and M3."""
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
        if "DOI" in table and re.fullmatch(_TAG, name):
            others.append(name)
        elif _is_date_column(corpus, name, cells):
            dates.append(name)
        elif name != corpus.id_column and (count := _group_count(cells)):
            groups[name] = count
        else:
            others.append(name)
    dates.sort(key=lambda name: name != corpus.date_column)
    return Choices(tuple(dates), tuple(sorted(groups, key=groups.__getitem__)), tuple(others))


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
        name = corpus.column_named(self.column)
        cells, as_dates = corpus.table[name], self.as_dates
        if as_dates is None:
            as_dates = _is_date_column(corpus, name, _sample(cells))
        if as_dates:
            return periods_of(read_dates(cells, self.order), self.unit)
        return groups_of(cells, self.separator, self.most)


def _sample(column: pd.Series) -> list[str]:
    """Some of the filled cells. A list is much quicker than a Series when columns are many."""
    filled = list(filter(str.strip, column.tolist()))
    return filled[:: len(filled) // _SAMPLE_ROWS + 1]


def _is_date_column(corpus: Corpus, name: str, sample: list[str]) -> bool:
    return holds_dates(sample, named=name == corpus.date_column or bool(_TIME_WORD.search(name)))


def _group_count(cells: list[str]) -> int:
    """The number of distinct values, or 0 if they are too long or too rarely repeated to group."""
    has_mark = not SEPARATORS.keys().isdisjoint("".join(cells))
    if separator := has_mark and guess_separator(pd.Series(cells, dtype="str")):
        cells = [part.strip() for cell in cells for part in cell.split(separator)]
    counts = Counter(cells).values()
    recurs = sum(n for n in counts if n > 1) >= len(cells) * (0.25 if separator else 0.75)
    is_short = median(map(len, cells)) <= 80
    return len(counts) if len(counts) > 1 and recurs and is_short else 0
