"""Which columns the clusters can be broken down by."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cedl_core.answers.recognition import names_a_rating
from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import Order, holds_dates, read_dates
from cedl_core.corpus.tables.column_names import name_words
from cedl_core.corpus.tables.columns import DOCUMENT_NUMBER, PASSAGE_NUMBER
from cedl_core.corpus.weights import names_a_weight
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
_UNFIT = re.compile(
    r"(first|last|full|sur|user)(name)?|(author|editor|creator|user|customer|client|patient|student"
    r"|employee|respondent|participant|manager|agent|assignee|reporter|owner|speaker|sender"
    r"|recipient|mail|email|phone|address|keyword|tag|topic|theme|label|intent|codes|cluster"
    r"|polaritie|sentiment)s?|by|from|to|cc"
)
_SENSITIVE = re.compile(r"diagnos|illness|disease|disab|ethnic|race$|religio|sexual|salar")
_MOST_EXAMINED = 30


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
        elif name not in (corpus.id_column, corpus.weight_column) and (
            count := _group_count(cells)
        ):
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

    def holds_dates_in(self, corpus: Corpus) -> bool:
        if self.as_dates is not None:
            return self.as_dates
        name = corpus.column_named(self.column)
        return _is_date_column(corpus, name, _sample(corpus.table[name]))

    def groups_in(self, corpus: Corpus) -> Groups:
        cells = corpus.table[corpus.column_named(self.column)]
        if self.holds_dates_in(corpus):
            return periods_of(read_dates(cells, self.order), self.unit)
        return groups_of(cells, self.separator, self.most)


def suitable_columns(corpus: Corpus, choices: Choices, rating: str = "") -> list[str]:
    """Those in which findings are sought unasked: the date, the rating, and fit groups.

    Beside the rating, further ones would only say the same again.
    """
    # Whatever a document has recurs among its passages, even its title.
    recurring = choices_in(corpus.whole).groups if corpus.whole else choices.groups
    groups = [
        name
        for name in corpus.table
        if name in recurring
        and name not in (DOCUMENT_NUMBER, PASSAGE_NUMBER, rating)
        and not names_a_weight(name)
        and not (rating and names_a_rating(name))
        and not any(map(_is_unfit, (name, corpus.questions.get(name, name))))
        and not any("@" in cell for cell in _sample(corpus.table[name]))
    ]
    return [*choices.dates[:1], *filter(None, [rating]), *groups[:_MOST_EXAMINED]]


def _is_unfit(name: str) -> bool:
    """Whether it names people, says something sensitive about them, or restates the text."""
    words = [each for each in name_words(name) if each not in ("name", "names", "id")]
    is_bare_name = not words and bool(name_words(name))
    head = words[-1] if words else ""
    return is_bare_name or bool(_UNFIT.fullmatch(head)) or any(map(_SENSITIVE.match, words))


def _sample(column: pd.Series) -> list[str]:
    """Some of the filled cells. Arrow is much quicker than pandas when columns are many."""
    cells = pa.array(column.array)
    filled = pc.indices_nonzero(pc.and_not(pc.not_equal(cells, ""), pc.utf8_is_space(cells)))
    return cells.take(filled[:: len(filled) // _SAMPLE_ROWS + 1]).to_pylist()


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
