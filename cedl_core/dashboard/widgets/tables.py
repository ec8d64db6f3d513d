"""Tables: their widths, and how runs' measures are shown, sorted and downloaded."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from cedl_core.dashboard.explore.downloads import file_name
from cedl_core.dashboard.runtime import view_state
from cedl_core.evaluation.scorecard import MEASURES
from cedl_core.export.table import table_bytes
from cedl_core.study import Study

_LETTER, _PADDING, _WIDEST = 6.3, 24, 420


def widths_to_fit(table: pd.DataFrame) -> dict[str, Any]:
    """A `column_config` for columns of short text."""
    letters = {name: max(map(len, [name, *cells])) for name, cells in table.items()}
    return {
        name: {"width": min(round(_PADDING + _LETTER * count), _WIDEST)}
        for name, count in letters.items()
    }


def measure_columns() -> dict[str, Any]:
    """A `column_config` for columns that are named by the keys of `MEASURES`."""
    return {
        name: st.column_config.NumberColumn(measure.title, help=measure.help, format="%.3f")
        for name, measure in MEASURES.items()
    }


def sort_and_offer(table: pd.DataFrame, study: Study, content: str) -> pd.DataFrame:
    """Draws the choice of an order, and the download. Gives the table in that order."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = view_state.choice(
            st.selectbox, "sort", "Sort by", table.select_dtypes("number"), optional=True,
            format_func=_order, placeholder="As they were run", width=260,
        )  # fmt: skip
        if column:
            table = table.sort_values(column, ascending=not _highest_first(column), kind="stable")
        offer_csv(table, study, content)
    return table


def offer_csv(table: pd.DataFrame, study: Study, content: str) -> None:
    """The table's own download button is hidden, since it lets a label run as a formula."""
    st.download_button(
        "Download the table",
        partial(table_bytes, table.rename(columns=_title)),
        file_name(study, content, ".csv"),
        "text/csv",
        key=f"download-{content}",
        on_click="ignore",
        icon=":material/download:",
    )


def _title(column: str) -> str:
    return MEASURES[column].title if column in MEASURES else column


def _highest_first(column: str) -> bool:
    return column in MEASURES and MEASURES[column].higher_is_better


def _order(column: str) -> str:
    return f"{_title(column)}, {'highest' if _highest_first(column) else 'lowest'} first"
