"""The map, and what a click or a lasso on it does."""

from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cedl_core.arrays import Indices
from cedl_core.dashboard.explore.view import View, finder_for
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.background import computed
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.figures.document_map import MOST_POINTS, MapView, document_map
from cedl_core.runtime.progress import Progress
from cedl_core.study import Study
from cedl_core.study.layout import Points, inside, layout_key, map_points

_LARGE = (960, 720)
_TOOLS = {"Click": "pan", "Lasso": "lasso"}
_CONFIG = {"modeBarButtonsToRemove": ["select2d", "lasso2d", "pan2d", "autoScale2d"]}


def is_large() -> bool:
    return view_state.get_all("large") == ["true"]


def map_panel(study: Study, view: View, focus: Indices | None, tools: DeltaGenerator) -> None:
    points = _points(study)
    if points is None:
        st.skeleton(height=MapView.frame[1] - 60)
        return
    with tools:
        columns = [name for name in study.corpus.table if name not in study.corpus.text_columns]
        column = view_state.choice(
            st.selectbox, "colour", "Colour by", columns, optional=True, width=200,
            format_func="Colour by {}".format, placeholder="Colour by cluster",
            label_visibility="collapsed",
        )  # fmt: skip
        tool = view_state.choice(
            st.segmented_control, "tool", "Tool", _TOOLS, label_visibility="collapsed"
        )
        view_state.flag(st.toggle, "large", "Large")
    shown = MapView(
        None if column is None else finder_for(study).facet(column),
        focus,
        None if view.from_map else view.reading,
        view.list_id if isinstance(view.list_id, int) else None,
        _LARGE if is_large() else MapView.frame,
    )
    figure = document_map(points, study.clustering, shown)
    key = f"map-{view.picks}"
    show_chart(
        figure.update_layout(dragmode=_TOOLS[tool]),
        _caption(points, tool, study.corpus.noun),
        key,
        on_select=partial(_picked, view, points, key),
        selection_mode=("lasso",) if tool == "Lasso" else ("points",),
        config=_CONFIG,
        alt=f"A map of the {study.corpus.noun}s, with similar ones close together",
    )


def _points(study: Study) -> Points | None:
    run, rows = study.current.run, len(study.corpus)
    key = layout_key(run)
    known = study.maps.get(key)
    if known is not None and len(known) == rows:
        return known

    def work(progress: Progress) -> Points:
        points = map_points(run, known, progress)
        study.keep_map(key, points)
        return points

    return computed("map", (key, rows), work, heavy=False, patience=0)


def _picked(view: View, points: Points, key: str) -> None:
    selection = st.session_state[key]["selection"]
    if selection["lasso"]:
        # From the outline, not from the dots: a large corpus has rows that are not drawn.
        outline = selection["lasso"][-1]
        view.pick(inside(points, np.column_stack([outline["x"], outline["y"]])))
    elif selection["points"]:
        view.read(int(np.ravel(selection["points"][-1]["customdata"])[0]), from_map=True)


def _caption(points: Points, tool: str, noun: str) -> str:
    count = int(np.isfinite(points[:, 0]).sum())
    use = "Draw around some to list them." if tool == "Lasso" else "Click one to read it below."
    said = f"Each dot is a {noun}, and similar ones lie close together. {use}"
    if count > MOST_POINTS:
        said += f" A sample of {MOST_POINTS:,} is drawn; a lasso selects among all {count:,}."
    if count < len(points):
        said += f" Not drawn: {len(points) - count:,} with no known word."
    return said
