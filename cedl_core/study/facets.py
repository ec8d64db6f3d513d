"""A column as something to filter and colour by."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.evaluation.breakdowns import may_be_dates, read_dates
from cedl_core.evaluation.breakdowns.groups import BLANK
from cedl_core.evaluation.breakdowns.values import numbers_in, one_spelling, value_key
from cedl_core.study.search import fold

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Facet:
    name: str
    values: list[str]
    """The commonest first, each in its commonest spelling."""
    codes: Indices
    """Each row's place in `values`."""
    numbers: Matrix | None
    """Where most filled cells are numbers. The others are NaN."""
    dated: bool = False
    """The cells are dates, and `numbers` are days since 1970."""

    @property
    def span(self) -> tuple[float, float]:
        assert self.numbers is not None
        return float(np.nanmin(self.numbers)), float(np.nanmax(self.numbers))

    def among(self, wanted: Collection[str]) -> Mask:
        keys = pd.Index([value_key(each) for each in self.values])
        return keys.isin([value_key(each) for each in wanted])[self.codes]

    def containing(self, text: str) -> Mask:
        found = pc.match_substring(fold(self.values), fold([text.strip()])[0].as_py())
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def between(self, low: float, high: float) -> Mask:
        assert self.numbers is not None
        return (self.numbers >= low) & (self.numbers <= high)


def facet_of(column: pd.Series) -> Facet:
    typed, spellings = column.str.strip().replace("", BLANK).factorize(sort=True)
    of_spelling, values = one_spelling(spellings.tolist(), np.bincount(typed))
    codes = of_spelling[typed]
    order = np.argsort(-np.bincount(codes), kind="stable")
    numbers = numbers_in(values)[codes]
    numeric = np.isfinite(numbers).sum() > np.sum((spellings != BLANK)[typed]) / 2
    ranks = np.argsort(order)[codes]
    dated = not numeric and may_be_dates(column)
    if dated:
        dates = read_dates(column)
        numbers = np.where(dates.precision > 0, dates.days.astype(float), np.nan)
    known = numbers if numeric or dated else None
    return Facet(str(column.name), [values[at] for at in order], ranks, known, dated)


def day_of(number: float) -> date:
    return np.datetime64(int(number), "D").item()


def number_of(day: date) -> float:
    return float(np.datetime64(day, "D").astype(float))
