"""Read the numbers in a column as people type them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

_WHOLE = r"(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+)"
_AMOUNT = rf"[-+]?(?:[$€£¥] ?)?{_WHOLE}(?:[{{point}}][0-9]+)?(?:[eE][-+]?[0-9][0-9]?)?(?: ?[%$€£])?"
_DIGIT = re.compile("[0-9]")


def numbers_in(values: Sequence[str]) -> np.ndarray:
    """NaN for what is no number. The column as a whole says whether 1,043 has a decimal comma."""
    if not any(map(_DIGIT.search, values)):
        return np.full(len(values), np.nan)
    cells = pd.Series(values, dtype="str")
    readings = []
    for thousands, point in (",.", ".,"):
        amounts = cells.where(cells.str.fullmatch(_AMOUNT.format(thousands=thousands, point=point)))
        plain = amounts.str.replace(rf"[^-0-9eE{point}]", "", regex=True).str.replace(point, ".")
        readings.append(plain.astype(float).to_numpy())
    return max(readings, key=lambda numbers: int(np.isfinite(numbers).sum()))
