"""Reads a column of dates, and never guesses between day and month."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices
from cedl_core.evaluation.breakdowns.date_forms import LONGEST_DATE, Order, read_date

ORDERS: tuple[Order, ...] = ("day first", "month first")
_CLOCK = (
    r"T?[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[AaPp][Mm])?"
    r"(?: ?(?:GMT|UTC)?[-+][0-9:]{1,5})?"
)
_NOTES = {
    "serial": "Numbers are read as spreadsheet dates: 45292 is 1 January 2024.",
    "unix": "Numbers are read as Unix time, in UTC.",
    "week": "Weeks are ISO weeks. Each counts in the month and year of its Thursday.",
    "day first": "Dates are read with the day first: 3/4/2020 is 3 April.",
    "month first": "Dates are read with the month first: 3/4/2020 is March 4.",
    "either": "The dates do not say whether the day or the month comes first, so only the year "
    "of a date such as 3/4/2020 is used.",
}


@dataclass(frozen=True, eq=False)
class Dates:
    column: str
    days: np.ndarray
    """For each row, the first day that its cell can mean, or a week's Thursday."""
    precision: Indices
    order_in_doubt: bool
    """The column does not say whether 3/4/2020 is in March or April."""
    counted: bool
    """The cells are counts of days or seconds, which any number could pass for."""
    notes: tuple[str, ...]


def read_dates(cells: pd.Series, order: Order | None = None) -> Dates:
    """`order` settles dates such as 3/4/2020. Left in doubt, they are known only by year."""
    of_row, distinct = cells.str.replace(_CLOCK, " ", regex=True).str.strip().factorize(sort=True)
    texts = distinct.tolist()
    readings = [read_date(text, None) for text in texts]
    kinds = {each.kind for each in readings}
    shown = [each for each in ORDERS if each in kinds]
    in_doubt = "either" in kinds and len(shown) != 1
    order = order if in_doubt else next(iter(shown), None)
    readings = [
        read_date(text, order) if each.kind == "either" else each
        for text, each in zip(texts, readings, strict=True)
    ]
    days = np.array([each.day for each in readings], "datetime64[D]")[of_row]
    precision = np.array([each.precision for each in readings], np.int64)[of_row]
    notes = [_NOTES[kind] for kind in ("serial", "unix", "week") if kind in kinds]
    if "either" in kinds:
        notes.append(_NOTES[order or "either"])
    if len(unread := cells[(precision == 0) & (cells.str.strip() != "").to_numpy()]):
        example = unread.min()[:LONGEST_DATE]
        notes.append(f"Cells not read as dates: {len(unread):,}, such as “{example}”.")
    counted = bool(kinds & {"serial", "unix"})
    return Dates(str(cells.name), days, precision, in_doubt, counted, tuple(notes))
