"""The columns that the user has chosen to publish crosstabs by. Looking at one is no choice."""

from dataclasses import dataclass, field

import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.evaluation.breakdowns.columns import Grouping


@dataclass
class _Choice:
    columns: list[str] = field(default_factory=list)
    groupings: dict[str, Grouping] = field(default_factory=dict)
    """As each column was last left on Trends."""


def chosen_crosstabs(corpus: Corpus) -> list[Grouping]:
    choice = _choice()
    present = (name for name in choice.columns if name in corpus.table)
    return [choice.groupings.get(name, Grouping(name)) for name in present]


def crosstab_checkbox(grouping: Grouping) -> None:
    choice, name = _choice(), grouping.column
    choice.groupings[name] = grouping

    def changed(wanted: bool) -> None:
        choice.columns = [each for each in choice.columns if each != name] + [name] * wanted

    chosen = name in choice.columns
    st.checkbox(
        "Add to the report",
        chosen,
        help="The report and the workbook get this crosstab. It names the column’s values.",
        **view_state.bound("in-report", chosen, changed, name),
    )


def crosstab_list(corpus: Corpus) -> None:
    choice, chosen = _choice(), [each.column for each in chosen_crosstabs(corpus)]
    columns = [name for name in corpus.table if name not in corpus.text_columns]

    def changed(names: list[str]) -> None:
        choice.columns = names

    if columns:
        st.multiselect(
            "Crosstabs in the report and workbook",
            columns,
            chosen,
            placeholder="None",
            **view_state.bound("crosstabs", chosen, changed, columns),
        )


def _choice() -> _Choice:
    return current_session().memo.setdefault("crosstabs", _Choice())
