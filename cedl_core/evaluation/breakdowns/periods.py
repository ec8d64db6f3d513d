"""Sorts dated rows into days, weeks, months, quarters, half-years, years or decades."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.corpus.dates import DAY, HALF, MONTH, QUARTER, WEEK, YEAR, Dates
from cedl_core.evaluation.breakdowns.groups import Groups, indicator_matrix

NO_DATE = "(no date)"
_MOST_PERIODS = 250
_EASY_PERIODS = 36
_EASY_ROWS = 80
"""In a period, on average. Shares of fewer rows are mostly noise."""


@dataclass(frozen=True)
class _Unit:
    """`length` of NumPy's units, counted from `zero` of them after 1970."""

    numpy_unit: str
    length: int
    precision: int
    name: Callable[[date], str]
    zero: int = 0

    def periods(self, days: np.ndarray) -> Indices:
        counted = days.astype(f"datetime64[{self.numpy_unit}]").astype(np.int64)
        return (counted - self.zero) // self.length

    def starts(self, periods: Indices) -> np.ndarray:
        counted = periods * self.length + self.zero
        return counted.astype(f"datetime64[{self.numpy_unit}]").astype("datetime64[D]")


_UNITS = {
    "day": _Unit("D", 1, DAY, date.isoformat),
    "week": _Unit("D", 7, WEEK, lambda day: "{}-W{:02}".format(*day.isocalendar()), zero=4),
    "month": _Unit("M", 1, MONTH, lambda day: day.isoformat()[:7]),
    "quarter": _Unit("M", 3, QUARTER, lambda day: f"{day.year} Q{(day.month + 2) // 3}"),
    "half-year": _Unit("M", 6, HALF, lambda day: f"{day.year} H{(day.month + 5) // 6}"),
    "year": _Unit("Y", 1, YEAR, lambda day: str(day.year)),
    "5 years": _Unit("Y", 5, YEAR, lambda day: f"{day.year}–{day.year + 4}"),
    "decade": _Unit("Y", 10, YEAR, lambda day: f"{day.year}s"),
}


def units_for(dates: Dates) -> list[str]:
    """The lengths of period that the dates can be shown in, the shortest first."""
    counts = {unit: len(_filled(dates, unit)) for unit in _UNITS}
    return [
        unit
        for unit, count in counts.items()
        if 1 < count <= _MOST_PERIODS or (unit == "year" and count <= 1)
    ] or ["decade"]


def best_unit(dates: Dates) -> str:
    """The shortest that nearly every date is exact enough for, and that is easy to read."""
    dated = np.count_nonzero(dates.precision)
    most = np.clip(dated // _EASY_ROWS, 12, _EASY_PERIODS)
    exact = [
        unit
        for unit in units_for(dates)
        if np.count_nonzero(dates.precision >= _UNITS[unit].precision) >= 0.95 * dated
    ]
    # People think in years, or in the weeks or half-years that they typed. Those are shown even
    # where they hold few rows, and nobody else is given half-years unasked.
    typed = {"week": WEEK, "half-year": HALF}
    usual = {"year", *(unit for unit in typed if (dates.precision == typed[unit]).any())}
    exact = [unit for unit in exact if unit in usual or unit != "half-year"]
    easy = (u for u in exact if _span(dates, u) <= (_EASY_PERIODS if u in usual else most))
    return next(easy, (exact or units_for(dates))[-1])


def periods_of(dates: Dates, unit: str | None = None) -> Groups:
    unit = unit or best_unit(dates)
    scale, periods = _UNITS[unit], _filled(dates, unit)
    # An empty period is shown, but one stray date must not bring a century of them.
    if len(periods) and np.ptp(periods) < max(2 * len(periods), _EASY_PERIODS):
        periods = np.arange(periods[0], periods[-1] + 1)
    else:  # The first empty period stands for each gap.
        periods = np.union1d(periods, periods[:-1] + 1)
    starts = scale.starts(periods)
    names = [scale.name(day) for day in starts.tolist()]
    groups = np.searchsorted(periods, scale.periods(dates.days))
    vague = (dates.precision > 0) & (dates.precision < scale.precision)
    for name, rows in ((f"(no {unit})", vague), (NO_DATE, dates.precision == 0)):
        if rows.any():
            groups[rows] = len(names)
            names.append(name)
    members = indicator_matrix(np.arange(len(groups)), groups, (len(groups), len(names)))
    return Groups(dates.column, tuple(names), members, len(periods), dates.notes, starts)


def _span(dates: Dates, unit: str) -> int:
    """In periods, leaving out a few stray dates at each end."""
    periods = _UNITS[unit].periods(dates.days[dates.precision > 0])
    ends = np.quantile(periods, [0.01, 0.99]) if len(periods) else [0]
    return max(int(np.ptp(ends)) + 1, len(_filled(dates, unit)))


def _filled(dates: Dates, unit: str) -> Indices:
    scale = _UNITS[unit]
    return np.unique(scale.periods(dates.days[dates.precision >= scale.precision]))
