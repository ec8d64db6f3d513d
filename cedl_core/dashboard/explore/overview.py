"""The picture of the whole: the map, the hierarchy, or each long document's mix."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cedl_core.arrays import Indices
from cedl_core.dashboard.explore.map_panel import map_panel
from cedl_core.dashboard.explore.mix_panel import mix_panel
from cedl_core.dashboard.explore.view import View
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.state import change_settings
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.figures.treemap import treemap
from cedl_core.settings import DECLARATIONS
from cedl_core.study import Study, is_passages
from cedl_core.study.hierarchy import Branch, branches
from cedl_core.study.listing import ALL


def show_overview(study: Study, view: View, focus: Indices | None) -> None:
    tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    kinds = ["Map", "Hierarchy"] + ["Mix"] * is_passages(study.corpus) + ["Hide"]
    kind = view_state.choice(
        tools.segmented_control, "chart", "Picture", kinds, label_visibility="collapsed",
        clears=["large"],
    )  # fmt: skip
    tools.space("stretch")
    if kind == "Hierarchy":
        _hierarchy(study, view, tools)
    elif kind == "Mix":
        mix_panel(study, view, tools)
    elif kind == "Map":
        map_panel(study, view, focus, tools)


def _hierarchy(study: Study, view: View, tools: DeltaGenerator) -> None:
    settings, tree = study.current.run.settings, branches(study.clustering)
    noun = study.corpus.noun
    levels = DECLARATIONS["depth"]
    if settings.method in levels.methods:
        for label, depth in (
            ("Fewer levels", settings.depth - 1),
            ("Find subtopics", settings.depth + 1),
        ):
            if 1 <= depth <= (levels.high or depth):
                tools.button(
                    label, on_click=change_settings, kwargs={"depth": depth}, size="medium"
                )
    key, wanted = (
        f"hierarchy-{view.picks}",
        (view.list_id, view.subtopic.path if view.subtopic else ()),
    )
    chosen = next((at for at, each in enumerate(tree) if (each.cluster, each.path) == wanted), None)
    show_chart(
        treemap(tree, study.clustering.labels, chosen, noun),
        f"A tile's area is its number of {noun}s. Click one to list them, and again to go back.",
        key,
        on_select=partial(_picked, view, tree, chosen, key),
        selection_mode="points",
        alt="The clusters and their subtopics, by size",
    )


def _picked(view: View, tree: list[Branch], chosen: int | None, key: str) -> None:
    """A second click on a tile goes back up."""
    points = st.session_state[key]["selection"]["points"]
    tile = str(points[0].get("id")) if points else ""
    place = int(tile) if tile.isdigit() else None
    if place is not None and place == chosen:
        place = tree[place].parent
    view.picks += 1
    if place is None:
        view.show(ALL)
    else:
        view.show(tree[place].cluster, tree[place] if tree[place].path else None)
