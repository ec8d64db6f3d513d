"""The parts of the Trends page: the choice of a column, the grid and the chart."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import may_be_dates, read_dates
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.documents import document_list
from cedl_core.dashboard.widgets.page import clickable_chart, md, show_chart
from cedl_core.dashboard.widgets.tables import offer_csv
from cedl_core.evaluation.breakdowns import wording
from cedl_core.evaluation.breakdowns.columns import Grouping, choices_in
from cedl_core.evaluation.breakdowns.crosstab import Breakdown
from cedl_core.evaluation.breakdowns.groups import MOST_GROUPS, SEPARATORS, Groups, guess_separator
from cedl_core.evaluation.breakdowns.periods import best_unit, periods_of, units_for
from cedl_core.figures.trends import MOST_LINES, grid_columns, lines_note, trend_chart, trend_grid
from cedl_core.study import Study

Value = TypeVar("Value")

_ORDERS = {"day first": "3 April", "month first": "March 4"}
_SPLITS = {"": "No", **{mark: f"Between {name}" for mark, name in SEPARATORS.items()}}
_CLUSTER, _GROUP = "cell.cluster", "cell.group"


def choose_groups(study: Study) -> tuple[Grouping, Groups] | None:
    """Draws the controls. None if the corpus has no column but its text."""
    corpus = study.corpus
    choices = _cached(corpus, "choices", lambda: choices_in(corpus))
    if not choices.all:
        return None
    column = view_state.choice(st.selectbox, "column", "Break down by", choices.all, width=240)
    cells = corpus.table[column]
    as_dates = column in choices.dates
    if _cached(corpus, ("dated", column), lambda: may_be_dates(cells)) and not as_dates:
        as_dates = view_state.flag(st.toggle, f"dates.{column}", "These are dates")
    return _periods(corpus, column) if as_dates else _values(corpus, column)


def _periods(corpus: Corpus, column: str) -> tuple[Grouping, Groups]:
    cells, order = corpus.table[column], None
    dates = _cached(corpus, ("dates", column, None), lambda: read_dates(cells))
    if dates.order_in_doubt:
        order = view_state.choice(
            st.segmented_control, f"order.{column}", "Which day is 3/4/2020?", _ORDERS,
            optional=True, clears=[f"period.{column}"],
        )  # fmt: skip
        dates = _cached(corpus, ("dates", column, order), lambda: read_dates(cells, order))
    units, best = _cached(
        corpus, ("units", column, order), lambda: (units_for(dates), best_unit(dates))
    )
    unit = view_state.choice(
        st.selectbox, f"period.{column}", "Period", units, best, format_func=str.capitalize,
        width=130,
    )  # fmt: skip
    grouping = Grouping(column, True, order, unit)
    return grouping, _cached(corpus, grouping, lambda: periods_of(dates, unit))


def _values(corpus: Corpus, column: str) -> tuple[Grouping, Groups]:
    guess = _cached(corpus, ("separator", column), lambda: guess_separator(corpus.table[column]))
    mark = view_state.choice(
        st.selectbox, f"split.{column}", "Several values a cell", _SPLITS, guess, width=190
    )
    most = view_state.number(
        st.number_input, f"most.{column}", "Most groups", 2, 200, MOST_GROUPS, width=130,
        help="Rarer values are pooled.",
    )  # fmt: skip
    grouping = Grouping(column, False, separator=mark, most=most)
    return grouping, _cached(corpus, grouping, lambda: grouping.groups_in(corpus))


def _cached(corpus: Corpus, key: Hashable, compute: Callable[[], Value]) -> Value:
    """For what is read from a corpus's columns, which no edit or run changes."""
    return current_session().cache.get(("trends", corpus, key), compute)


def show_grid(study: Study, breakdown: Breakdown, measure: str) -> None:
    def open_cell(cluster: int = 0, group: int = 0) -> None:
        view_state.put(_CLUSTER, breakdown.clusters[cluster].number)
        view_state.put(_GROUP, group)

    clickable_chart(
        trend_grid(breakdown, measure),
        f"Click a cell to read its {breakdown.noun}s. {md(wording.MARKS_KEY)}",
        "trends-grid",
        lambda cell: open_cell(int(cell["y"]), int(grid_columns(breakdown)[int(cell["x"])])),
        config={"modeBarButtonsToRemove": ["select2d", "lasso2d"]},
        alt="A grid of clusters against groups",
    )
    with st.container(horizontal=True):
        st.button(f"List a cell’s {breakdown.noun}s", "trends-list", on_click=open_cell)
        cells = breakdown.cells().assign(base=wording.base_statement(breakdown))
        if breakdown.clustering is not study.clustering:  # Subtopics have no numbers elsewhere.
            del cells["cluster"]
        offer_csv(cells, study, f"by {breakdown.groups.column}", "figures")
    if view_state.get(_CLUSTER, int, None) in [each.number for each in breakdown.clusters]:
        _show_cell(study, study.clustering, breakdown)
    else:
        _close()


def _close() -> None:
    view_state.forget(_CLUSTER, _GROUP)


@st.dialog("One cell", width="large", on_dismiss=_close)
def _show_cell(study: Study, seen: Clustering, breakdown: Breakdown) -> None:
    if study.clustering is not seen:
        _close()  # The clusters have changed since the click.
        st.rerun()
    labels, names = {each.number: each.label for each in breakdown.clusters}, breakdown.groups.names
    left, right = st.columns(2)
    number = view_state.choice(left.selectbox, _CLUSTER, "Cluster", labels)
    group = view_state.choice(right.selectbox, _GROUP, "Group", dict(enumerate(names)))
    cluster = list(labels).index(number)
    st.markdown(md(wording.cell_statement(breakdown, cluster, group)))
    document_list(study, breakdown.rows_in(cluster, group), "trends")


def show_trend_chart(breakdown: Breakdown, measure: str) -> None:
    labels = {cluster.number: cluster.label for cluster in breakdown.clusters}
    largest = f"The {MOST_LINES} largest clusters, or choose others"
    numbers = view_state.choices(
        st.multiselect,
        "clusters",
        "Clusters to draw",
        labels,
        placeholder=largest if len(labels) > MOST_LINES else "All clusters",
        label_visibility="collapsed",
    )
    if breakdown.groups.starts is None:
        caption = "Each bar is a group, divided among the clusters."
    else:
        undated = breakdown.groups.known < len(breakdown.groups.names)
        caption = "Each line is a cluster." + " Rows without a date are in the grid only." * undated
        caption = f"{caption} {lines_note(breakdown, measure)}"
    show_chart(trend_chart(breakdown, measure, numbers), caption, "trends", alt=caption)
