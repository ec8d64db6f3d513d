"""Survey weights: reading them from a column, and how many respondents they are worth."""

import numpy as np
import pandas as pd

from cedl_core.corpus.numbers import numbers_in
from cedl_core.corpus.tables.column_names import head_word
from cedl_core.runtime.errors import CedlError


def names_a_weight(name: str) -> bool:
    return head_word(name) in ("weight", "weights", "wt", "wgt", "pweight")


def read_weights(column: pd.Series) -> np.ndarray:
    """Scaled to a mean of 1."""
    cells = column.str.strip()
    of_row, distinct = cells.factorize()
    # SPSS and Stata write 0.5 as .5.
    weights = numbers_in(distinct.str.replace(r"^(-?)([.,])", r"\g<1>0\2", regex=True).tolist())
    weights, blank = weights[of_row], (cells == "").to_numpy()
    faults = {"blank": blank, "negative": weights < 0, "no number": np.isnan(weights) & ~blank}
    said = [
        _fault(fault, np.flatnonzero(rows), cells[rows].iloc[0])
        for fault, rows in faults.items()
        if rows.any()
    ]
    if said or not weights.any():
        cause = ", and ".join(said) or "0 in every row"
        raise CedlError(
            f"“{column.name}” cannot be the weight: it is {cause}. Give every row a "
            "number of 0 or more, or use no weight. A row with 0 stays in the table and counts "
            "in no share."
        )
    return weights / weights.mean()


def _fault(fault: str, rows: np.ndarray, example: str) -> str:
    where = f"row {rows[0] + 1:,}" + f" (“{example[:30]}”)" * bool(example)
    if len(rows) == 1:
        return f"{fault} in {where}"
    return f"{fault} in {len(rows):,} rows, first in {where}"


def effective_base(weights: np.ndarray) -> float:
    """Kish's: how many respondents of equal weight would give shares as exact as these do."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0
