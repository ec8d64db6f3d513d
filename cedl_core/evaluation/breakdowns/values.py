"""A column's values as a reader takes them: which are the same, which are numbers, their order."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices
from cedl_core.corpus.tables.categories import plainly_spaced
from cedl_core.evaluation.breakdowns.date_forms import MONTHS, folded

_WHOLE = r"(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+)"
_AMOUNT = rf"[-+]?(?:[$€£¥] ?)?{_WHOLE}(?:[{{point}}][0-9]+)?(?:[eE][-+]?[0-9][0-9]?)?(?: ?[%$€£])?"
_DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_BELOW = r"<|≤|under|below|less than|fewer than|up to"
_ABOVE = r">|≥|over|above|more than"
_BAND = re.compile(rf"(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))?[\s$€£¥(\[=]*(?P<minus>-)?[0-9]")
_WEEKDAYS = (
    "monday mon, tuesday tue tues, wednesday wed, thursday thu thur thurs, friday fri, "
    "saturday sat, sunday sun"
)
_RATINGS = (
    "strongly disagree, disagree, somewhat disagree, neither agree nor disagree, neutral, "
    "somewhat agree, agree, strongly agree",
    "very dissatisfied, dissatisfied, somewhat dissatisfied, neither satisfied nor dissatisfied, "
    "neutral, somewhat satisfied, satisfied, very satisfied",
    "very poor, poor, neither good nor poor, fair, average, good, very good, excellent",
    "never, rarely, sometimes, often, usually, always",
    "very low, low, medium, high, very high",
)
_SCALES = (
    MONTHS,
    {name: day for day, names in enumerate(_WEEKDAYS.split(", ")) for name in names.split()},
    *({name: step for step, name in enumerate(scale.split(", "))} for scale in _RATINGS),
)

Rank = tuple[float, ...]


def value_key(value: str) -> str:
    """The same for “North”, “north” and “North ”."""
    return plainly_spaced(value).casefold()


def one_spelling(spellings: Sequence[str], counts: Indices) -> tuple[Indices, list[str]]:
    """Each spelling's value, and for each value the commonest spelling, which stands for it."""
    of_spelling, _ = pd.factorize(np.array([value_key(each) for each in spellings], object))
    order = np.lexsort((-counts, of_spelling))
    _, firsts = np.unique(of_spelling[order], return_index=True)
    return of_spelling, [spellings[at] for at in order[firsts]]


def numbers_in(values: Sequence[str]) -> np.ndarray:
    """NaN for what is no number. The column as a whole says whether 1,043 has a decimal comma."""
    cells = pd.Series(values, dtype="str")
    readings = []
    for thousands, point in (",.", ".,"):
        amounts = cells.where(cells.str.fullmatch(_AMOUNT.format(thousands=thousands, point=point)))
        plain = amounts.str.replace(rf"[^-0-9eE{point}]", "", regex=True).str.replace(point, ".")
        readings.append(plain.astype(float).to_numpy())
    return max(readings, key=lambda numbers: int(np.isfinite(numbers).sum()))


def natural_order(values: Sequence[str]) -> list[str]:
    """Those of the values that lie on one scale, rising. None, unless at least half of them do."""
    plain = [folded(value).removesuffix(".") for value in values]
    scales: list[list[Rank | None]] = [
        [(number,) if np.isfinite(number) else None for number in numbers_in(values)],
        *(_steps(plain, scale) for scale in _SCALES),
        [_band(each) for each in plain],
        _series(plain),
    ]
    ranks = max(scales, key=lambda scale: len(scale) - scale.count(None))
    ranked = sorted((rank, value) for rank, value in zip(ranks, values, strict=True) if rank)
    return [value for _, value in ranked] if len(ranked) >= max(len(values) / 2, 2) else []


def _steps(values: list[str], scale: dict[str, int]) -> list[Rank | None]:
    return [(scale[each],) if each in scale else None for each in values]


def _band(value: str) -> Rank | None:
    """As in “1 - Poor”, “18–24”, “65+” and “Under 18”."""
    if not (found := _BAND.match(value)):
        return None
    first, *rest = _numbers(value)
    side = -1 if found["below"] else 1 if found["above"] else 0
    return -first if found["minus"] else first, side, *rest


def _series(values: list[str]) -> list[Rank | None]:
    """The most values that differ only in their numbers, as “Wave 2” and “Wave 10” do."""
    stems = [_DIGITS.sub("0", value) for value in values]
    counts = Counter(stems)
    usual = max(sorted(counts), key=counts.__getitem__, default="")
    return [
        _numbers(value) or None if stem == usual else None
        for value, stem in zip(values, stems, strict=True)
    ]


def _numbers(value: str) -> Rank:
    return tuple(float(each.replace(",", "")) for each in _DIGITS.findall(value))
