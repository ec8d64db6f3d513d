"""Tables and their downloads, and the choice of the crosstabs that are exported."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.corpus.formats import without_file_type
from cedl_core.dashboard.runtime import view_state
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.evaluation.scorecard import MEASURES
from cedl_core.export.table import table_bytes
from cedl_core.study import Study

_LETTER, _PADDING, _WIDEST = 6.3, 24, 420
_LONGEST_STEM = 60
offer_file = partial(st.download_button, on_click="ignore")
"""A download needs no rerun."""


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
    """Draw the choice of an order and the download button. Return the table in that order."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = view_state.choice(
            st.selectbox, "sort", "Sort by", table.select_dtypes("number"), optional=True,
            format_func=_order, placeholder="As they were run", width=260,
        )  # fmt: skip
        if column:
            table = table.sort_values(column, ascending=not _highest_first(column), kind="stable")
        offer_csv(table, study, content)
    return table


def offer_csv(table: pd.DataFrame, study: Study, content: str, noun: str = "table") -> None:
    """The table's own download button is hidden, since it lets a label run as a formula."""
    make = partial(table_bytes, table.rename(columns=_title))
    name, icon = file_name(study.name, content, ".csv"), ":material/download:"
    offer_file(f"Download the {noun}", make, name, "text/csv", f"download-{content}", icon=icon)


def file_name(study_name: str, content: str, suffix: str) -> str:
    """A name made from the study's, in characters that every system allows."""
    stem = without_file_type(study_name)
    words = re.split(r"[\s\x00-\x1f<>:\"/\\|?*.;%]+", f"{stem[:_LONGEST_STEM]} {content}")
    return "-".join(filter(None, words))[: 2 * _LONGEST_STEM] + suffix


def _title(column: str) -> str:
    return MEASURES[column].title if column in MEASURES else column


def _highest_first(column: str) -> bool:
    return column in MEASURES and MEASURES[column].higher_is_better


def _order(column: str) -> str:
    return f"{_title(column)}, {'highest' if _highest_first(column) else 'lowest'} first"


def crosstab_checkbox(study: Study, grouping: Grouping) -> None:
    def changed(wanted: bool) -> None:
        now = study.reporting
        study.choose_reporting(
            now.with_crosstab(grouping) if wanted else now.without_crosstab(grouping.column)
        )

    chosen = grouping in study.reporting.crosstabs
    st.checkbox(
        "Add to the report",
        chosen,
        help="The report and the workbook get this crosstab, grouped as it is now. It names the "
        "column’s values.",
        **view_state.bound("in-report", chosen, changed, grouping),
    )


def crosstab_list(study: Study, corpus: Corpus) -> None:
    chosen = [each.column for each in study.reporting.crosstabs]
    columns = [name for name in corpus.table if name not in corpus.text_columns]

    def changed(names: list[str]) -> None:
        now = study.reporting
        crosstabs = tuple(now.crosstab_by(name) or Grouping(name) for name in names)
        study.choose_reporting(replace(now, crosstabs=crosstabs))

    if columns:
        st.multiselect(
            "Crosstabs in the report and workbook",
            columns,
            chosen,
            placeholder="None",
            **view_state.bound("crosstabs", chosen, changed, columns),
        )
