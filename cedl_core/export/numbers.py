"""Which cells of text are numbers that a typed format can hold without changing them."""

import pandas as pd

_MOST_DIGITS = 15
"""What a spreadsheet or a browser keeps of a number."""


def are_numbers(cells: pd.Series) -> pd.Series:
    """Beside a code such as 007 or a 19-digit id, other runs of digits are codes too."""
    shaped = cells.str.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
    if not shaped.any():
        return shaped
    exact = shaped & (cells.str.count(r"[0-9]") <= _MOST_DIGITS) & (cells != "-0")
    digits = cells.str.fullmatch(r"[0-9]+")
    return exact & ~digits if (digits & ~exact).any() else exact
