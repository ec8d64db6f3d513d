"""Choosing what to break the clusters down by."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.dashboard import view_state
from cedl_core.dashboard.state import current_desk
from cedl_core.evaluation import breakdowns
from cedl_core.evaluation.breakdowns import Grouping, Groups
from cedl_core.evaluation.breakdowns.dates import ORDERS
from cedl_core.evaluation.breakdowns.groups import MOST_GROUPS, SEPARATORS, guess_separator
from cedl_core.study import Study

Value = TypeVar("Value")

_ORDERS = {"day first": "3 April", "month first": "March 4"}
_SPLITS = {"": "No", **{mark: f"Between {name}" for mark, name in SEPARATORS.items()}}
_MOST_KEPT = 24


@dataclass
class _Memo:
    """What has been read from a corpus's columns. No edit or run changes it."""

    corpus: Corpus
    kept: dict[Hashable, Any] = field(default_factory=dict)

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        value = self.kept.pop(key) if key in self.kept else compute()
        self.kept = {**dict(list(self.kept.items())[-_MOST_KEPT:]), key: value}
        return value


def choose_groups(study: Study) -> tuple[Grouping, Groups] | None:
    """Draws the controls. None if the corpus has no column but its text."""
    memo = _memo(study)
    choices = memo.get("choices", lambda: breakdowns.choices_in(study.corpus))
    if not choices.all:
        return None
    column = view_state.choice(st.selectbox, "column", "Break down by", choices.all, width=240)
    cells = study.corpus.table[column]
    as_dates = column in choices.dates
    if memo.get(("dated", column), lambda: breakdowns.may_be_dates(cells)) and not as_dates:
        as_dates = view_state.flag(st.toggle, f"dates.{column}", "These are dates")
    return _periods(memo, column) if as_dates else _values(memo, column)


def _periods(memo: _Memo, column: str) -> tuple[Grouping, Groups]:
    cells, order = memo.corpus.table[column], None
    dates = memo.get(("dates", column, None), lambda: breakdowns.read_dates(cells))
    if dates.order_in_doubt:
        order = view_state.choice(
            st.segmented_control, f"order.{column}", "Which day is 3/4/2020?", ORDERS,
            optional=True, format_func=_ORDERS.__getitem__, clears=[f"period.{column}"],
        )  # fmt: skip
        dates = memo.get(("dates", column, order), lambda: breakdowns.read_dates(cells, order))
    units, best = memo.get(
        ("units", column, order), lambda: (breakdowns.units_for(dates), breakdowns.best_unit(dates))
    )
    unit = view_state.choice(
        st.selectbox, f"period.{column}", "Period", units, best, format_func=str.capitalize,
        width=130,
    )  # fmt: skip
    grouping = Grouping(column, True, order, unit)
    return grouping, memo.get(grouping, lambda: breakdowns.periods_of(dates, unit))


def _values(memo: _Memo, column: str) -> tuple[Grouping, Groups]:
    guess = memo.get(("separator", column), lambda: guess_separator(memo.corpus.table[column]))
    mark = view_state.choice(
        st.selectbox, f"split.{column}", "Several values a cell", _SPLITS, guess,
        format_func=_SPLITS.__getitem__, width=190,
    )  # fmt: skip
    most = view_state.number(
        st.number_input, f"most.{column}", "Most groups", 2, 200, MOST_GROUPS, width=130,
        help="Rarer values are pooled.",
    )  # fmt: skip
    grouping = Grouping(column, False, separator=mark, most=most)
    return grouping, memo.get(grouping, lambda: grouping.groups_in(memo.corpus))


def _memo(study: Study) -> _Memo:
    memos = current_desk().memo
    if "trends" not in memos or memos["trends"].corpus is not study.corpus:
        memos["trends"] = _Memo(study.corpus)
    return memos["trends"]
