"""The grid of clusters and groups, and the documents behind a cell."""

from functools import partial

import streamlit as st

from cedl_core.clustering import Clustering
from cedl_core.dashboard import view_state
from cedl_core.dashboard.charts import show_chart
from cedl_core.dashboard.downloads import file_name
from cedl_core.dashboard.explore.documents import document_list
from cedl_core.dashboard.safe_text import md
from cedl_core.evaluation.breakdowns import Breakdown, wording
from cedl_core.export.csv_table import table_bytes
from cedl_core.figures.trends import grid_columns, trend_grid
from cedl_core.study import Study

_CLUSTER, _GROUP, _CLICKS = "cell.cluster", "cell.group", "trends-clicks"


def show_grid(study: Study, breakdown: Breakdown, measure: str) -> None:
    # A new key after each click clears the selection, so that a cell can be clicked again.
    key = f"trends-grid-{st.session_state.get(_CLICKS, 0)}"
    show_chart(
        trend_grid(breakdown, measure),
        f"Click a cell to read its {breakdown.noun}s. {md(wording.MARKS_KEY)}",
        key,
        on_select=partial(_clicked, key, breakdown),
        selection_mode="points",
        config={"modeBarButtonsToRemove": ["select2d", "lasso2d"]},
        alt="A grid of clusters against groups",
    )
    with st.container(horizontal=True):
        st.button(
            f"List a cell’s {breakdown.noun}s",
            "trends-list",
            on_click=_open,
            args=(breakdown, 0, 0),
        )
        st.download_button(
            "Download the figures",
            partial(_figures, breakdown, breakdown.clustering is study.clustering),
            file_name(study, f"by {breakdown.groups.column}", ".csv"),
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
    if view_state.get(_CLUSTER, int, None) in [each.number for each in breakdown.clusters]:
        _show_cell(study, study.clustering, breakdown)
    else:
        _close()


def _figures(breakdown: Breakdown, numbered: bool) -> bytes:
    """Subtopics have no numbers that mean anything elsewhere."""
    cells = breakdown.cells().assign(base=wording.base_statement(breakdown))
    return table_bytes(cells if numbered else cells.drop(columns="cluster"))


def _clicked(key: str, breakdown: Breakdown) -> None:
    if points := st.session_state[key]["selection"]["points"]:
        _open(breakdown, int(points[-1]["y"]), int(grid_columns(breakdown)[int(points[-1]["x"])]))


def _open(breakdown: Breakdown, cluster: int, group: int) -> None:
    view_state.put(_CLUSTER, breakdown.clusters[cluster].number)
    view_state.put(_GROUP, group)
    st.session_state[_CLICKS] = st.session_state.get(_CLICKS, 0) + 1


def _close() -> None:
    view_state.forget(_CLUSTER, _GROUP)


@st.dialog("One cell", width="large", on_dismiss=_close)
def _show_cell(study: Study, seen: Clustering, breakdown: Breakdown) -> None:
    if study.clustering is not seen:
        _close()  # The clusters have changed since the click.
        st.rerun()
    labels, names = {each.number: each.label for each in breakdown.clusters}, breakdown.groups.names
    left, right = st.columns(2)
    number = view_state.choice(
        left.selectbox, _CLUSTER, "Cluster", labels, format_func=labels.__getitem__
    )
    group = view_state.choice(
        right.selectbox, _GROUP, "Group", range(len(names)), format_func=names.__getitem__
    )
    cluster = list(labels).index(number)
    st.markdown(md(wording.cell_statement(breakdown, cluster, group)))
    document_list(study, breakdown.rows_in(cluster, group), "trends")
