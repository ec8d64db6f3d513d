"""Room for a table's phrases. By itself, Streamlit judges by a few rows and cuts the rest off."""

from typing import Any

import pandas as pd

_LETTER, _PADDING, _WIDEST = 6.3, 24, 420


def widths_to_fit(table: pd.DataFrame) -> dict[str, Any]:
    """A `column_config` for columns of short text."""
    letters = {name: max(map(len, [name, *cells])) for name, cells in table.items()}
    return {
        name: {"width": min(round(_PADDING + _LETTER * count), _WIDEST)}
        for name, count in letters.items()
    }
