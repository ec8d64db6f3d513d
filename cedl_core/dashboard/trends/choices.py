"""Choosing what to break the clusters down by."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.dashboard.state import current_desk
from cedl_core.evaluation import breakdowns
from cedl_core.evaluation.breakdowns import Groups
from cedl_core.evaluation.breakdowns.dates import ORDERS
from cedl_core.evaluation.breakdowns.groups import MOST_GROUPS, SEPARATORS, guess_separator
from cedl_core.study import Study

Value = TypeVar("Value")

_ORDERS = {"day first": "3 April", "month first": "March 4"}
_SPLITS = {"": "No", **{mark: f"Between {name}" for mark, name in SEPARATORS.items()}}
_MOST_KEPT = 24
_MOST_EXPORTED = 8


@dataclass
class _Memo:
    """What has been read from a corpus's columns. No edit or run changes it."""

    corpus: Corpus
    kept: dict[Hashable, Any] = field(default_factory=dict)
    seen: dict[str, Groups] = field(default_factory=dict)

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        value = self.kept.pop(key) if key in self.kept else compute()
        self.kept = {**dict(list(self.kept.items())[-_MOST_KEPT:]), key: value}
        return value


def breakdowns_seen(study: Study) -> tuple[Groups, ...]:
    """The columns last looked at, grouped as they were, for the exports to include."""
    return tuple(_memo(study).seen.values())[-_MOST_EXPORTED:]


def choose_groups(study: Study) -> Groups | None:
    """Draws the controls. None if the corpus has no column but its text."""
    memo = _memo(study)
    choices = memo.get("choices", lambda: breakdowns.choices_in(study.corpus))
    if not choices.all:
        return None
    column = st.selectbox("Break down by", choices.all, width=240, **_kept("column"))
    cells = study.corpus.table[column]
    as_dates = column in choices.dates
    if memo.get(("dated", column), lambda: breakdowns.may_be_dates(cells)) and not as_dates:
        as_dates = st.toggle("These are dates", **_kept("dated", column))
    groups = _periods(memo, column) if as_dates else _values(memo, column)
    memo.seen[column] = groups
    return groups


def _periods(memo: _Memo, column: str) -> Groups:
    cells, order = memo.corpus.table[column], None
    dates = memo.get(("dates", column, None), lambda: breakdowns.read_dates(cells))
    if dates.order_in_doubt:
        order = st.segmented_control(
            "Which day is 3/4/2020?",
            ORDERS,
            format_func=_ORDERS.__getitem__,
            **_kept("order", column),
        )
        dates = memo.get(("dates", column, order), lambda: breakdowns.read_dates(cells, order))
    units, best = memo.get(
        ("units", column, order), lambda: (breakdowns.units_for(dates), breakdowns.best_unit(dates))
    )
    state = _kept("unit", column, order)
    unit = st.selectbox("Period", units, units.index(best), str.capitalize, width=130, **state)
    return memo.get(("periods", column, order, unit), lambda: breakdowns.periods_of(dates, unit))


def _values(memo: _Memo, column: str) -> Groups:
    cells = memo.corpus.table[column]
    guess = list(_SPLITS).index(memo.get(("separator", column), lambda: guess_separator(cells)))
    mark = st.selectbox(
        "Several values a cell",
        _SPLITS,
        guess,
        _SPLITS.__getitem__,
        width=190,
        **_kept("split", column),
    )
    most = st.number_input(
        "Most groups", 2, 200, MOST_GROUPS, width=130, help="Rarer values are pooled.",
        **_kept("most", column),
    )  # fmt: skip
    return memo.get(("values", column, mark, most), lambda: breakdowns.groups_of(cells, mark, most))


def _kept(*names: object) -> dict[str, Any]:
    """For a widget that keeps its value while the user is on another page."""
    key = "-".join(map(str, ("trends", *names, current_desk().id)))
    return {"key": key, "persist_state": "session"}


def _memo(study: Study) -> _Memo:
    memos = current_desk().memo
    if "trends" not in memos or memos["trends"].corpus is not study.corpus:
        memos["trends"] = _Memo(study.corpus)
    return memos["trends"]
