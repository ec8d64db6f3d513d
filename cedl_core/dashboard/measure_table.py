"""How measures are shown in a table."""

from typing import Any

import streamlit as st

from cedl_core.evaluation.scorecard import MEASURES


def measure_columns() -> dict[str, Any]:
    """A `column_config` for columns that are named by the keys of `MEASURES`."""
    return {
        name: st.column_config.NumberColumn(measure.title, help=measure.help, format="%.3f")
        for name, measure in MEASURES.items()
    }
