"""The chart of the whole corpus: the map, the levels, the hierarchy, or each document's mix."""

from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cedl_core.arrays import Indices
from cedl_core.corpus.passages import DOCUMENT_NUMBER, document_mix, document_names
from cedl_core.dashboard.explore.view import View
from cedl_core.dashboard.findings import findings_of
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.runtime.following import follow_clusters
from cedl_core.dashboard.widgets.documents import finder_for
from cedl_core.dashboard.widgets.page import Point, clickable_chart, show_chart
from cedl_core.dashboard.widgets.progress import computed
from cedl_core.evaluation.breakdowns.mean_years import MeanYears
from cedl_core.figures.composition import mix_bars, treemap
from cedl_core.figures.document_map import MOST_POINTS, MapView, colours_note, document_map
from cedl_core.figures.levels import icicle, is_close_up
from cedl_core.runtime.progress import Progress
from cedl_core.settings import DECLARATIONS
from cedl_core.study import Study, is_passages, is_statements, respondents_of
from cedl_core.study.finder import Facet
from cedl_core.study.hierarchy import Branch, branches
from cedl_core.study.layout import Points, inside, layout_key, map_points
from cedl_core.study.levels import levels_around
from cedl_core.study.listing import ALL, clusters_on

_MEAN_YEAR = "mean year"
_LARGE = (960, 720)
_TOOLS = {"Click": "pan", "Lasso": "lasso"}
_CONFIG = {"modeBarButtonsToRemove": ["select2d", "lasso2d", "pan2d", "autoScale2d"]}
_DOCUMENTS_A_PAGE = 10


def show_overview(study: Study, view: View, focus: Indices | None) -> None:
    tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    kinds = ["Map", *["Levels"] * study.current.has_levels, "Hierarchy"]
    kinds += ["Mix"] * is_passages(study.corpus) + ["Hide"]
    kind = view_state.choice(
        tools.segmented_control, "chart", "Picture", kinds, label_visibility="collapsed",
        clears=["large"],
    )  # fmt: skip
    tools.space("stretch")
    if kind == "Levels":
        _show_levels(study, view)
    elif kind == "Hierarchy":
        _show_hierarchy(study, view, tools)
    elif kind == "Mix":
        _show_mix(study, view, tools)
    elif kind == "Map":
        _show_map(study, view, focus, tools)
    # Only now, so that the picture's own work comes first.
    current_session().look_ahead(afterwards=finder_for(study).word_search)


def _show_levels(study: Study, view: View) -> None:
    session, entry, noun = current_session(), study.current, study.corpus.noun
    key = entry.id, study.revision
    levels = computed("levels", key, partial(levels_around, entry, study.corpus, session.cache))
    if levels is None:
        return

    chosen = clusters_on(entry.clustering, view.list_id)

    def clicked(bar: Point) -> None:
        level, number = levels[round(bar["x"])], int(np.ravel(bar["customdata"])[0])
        if key != (study.current.id, study.revision):  # Another tab has changed the study.
            return
        block = next((each for each in level.blocks if each.number == number), None)
        if block and (level.is_current or level.is_themes):
            above = level.is_themes and block.home in entry.clustering.theme_labels
            (view.show_theme if above else view.show)(block.home)
            if clusters_on(entry.clustering, view.list_id) == chosen:  # A second click.
                view.show(ALL)
        elif not level.is_current:
            study.add(level.run, entry.seconds)
            follow_clusters(session)
            if block:
                view.show(number)

    caption = (
        f"Each column is a level, and a block's height its number of {noun}s. Click a block to "
        "list them, or a heading to go to that level."
    )
    if is_close_up(levels, chosen):
        caption = (
            "A close-up of the part that you chose. Click its block again to see the whole, or a "
            "heading to go to that level."
        )
    figure = icicle(levels, entry.clustering.colours, chosen, respondents_of(study).noun)
    alt, config = "The clusters of several levels, side by side", {"displayModeBar": False}
    clickable_chart(figure, caption, "levels", clicked, alt=alt, config=config)


def _show_hierarchy(study: Study, view: View, tools: DeltaGenerator) -> None:
    settings, tree = study.current.run.settings, branches(study.clustering)
    noun = study.corpus.noun
    levels = DECLARATIONS["depth"]
    if settings.method in levels.methods:
        depths = {"Fewer subtopics": settings.depth - 1, "Find subtopics": settings.depth + 1}
        for label, depth in depths.items():
            if 1 <= depth <= (levels.high or depth):
                tools.button(label, on_click=current_session().change, kwargs={"depth": depth})
    wanted = view.list_id, view.subtopic.path if view.subtopic else ()
    chosen = next((at for at, each in enumerate(tree) if (each.cluster, each.path) == wanted), None)
    clickable_chart(
        treemap(tree, respondents_of(study), chosen, study.clustering.colours),
        f"A tile's area is its number of {noun}s. Click one to list them, and again to go back."
        + " The figures count respondents." * is_statements(study.corpus),
        "hierarchy",
        partial(_tile_clicked, view, tree, chosen),
        alt="The clusters and their subtopics, by size",
    )


def _tile_clicked(view: View, tree: list[Branch], chosen: int | None, point: Point) -> None:
    """A second click on a tile goes back up."""
    tile = str(point.get("id"))
    place = int(tile) if tile.isdigit() else None
    if place is not None and place == chosen:
        place = tree[place].parent
    if place is None:
        view.show(ALL)
    else:
        view.show(tree[place].cluster, tree[place] if tree[place].path else None)


def is_large() -> bool:
    return view_state.get_all("large") == ["true"]


def _show_map(study: Study, view: View, focus: Indices | None, tools: DeltaGenerator) -> None:
    points = _map_points(study)
    if points is None:
        st.skeleton(height=MapView.frame[1] - 60)
        return
    with tools:
        columns = [name for name in study.corpus.table if name not in study.corpus.text_columns]
        by_year = [_MEAN_YEAR] * (study.corpus.date_column is not None)
        column = view_state.choice(
            st.selectbox, "colour", "Colour by", by_year + columns, optional=True, width=200,
            format_func="Colour by {}".format, placeholder=f"Colour by {study.clustering.kind}",
            label_visibility="collapsed",
        )  # fmt: skip
        tool = view_state.choice(
            st.segmented_control, "tool", "Tool", list(_TOOLS), label_visibility="collapsed"
        )
        view_state.flag(st.toggle, "large", "Large")
    shown = MapView(
        _colouring(study, column),
        focus,
        None if view.from_map else view.reading,
        view.list_id if isinstance(view.list_id, int) else None,
        _LARGE if is_large() else MapView.frame,
        column or "",
    )
    figure = document_map(points, study.clustering, shown)
    key, colours = f"map-{view.picks}", colours_note(study.clustering, shown.colour_by)
    show_chart(
        figure.update_layout(dragmode=_TOOLS[tool]),
        f"{_map_caption(points, tool, study.corpus.noun)} {colours}".strip(),
        key,
        on_select=partial(_map_selected, view, points, key),
        selection_mode=("lasso",) if tool == "Lasso" else ("points",),
        config=_CONFIG,
        alt=f"A map of the {study.corpus.noun}s, with similar ones close together",
    )


def _colouring(study: Study, column: str | None) -> Facet | MeanYears | None:
    if column == _MEAN_YEAR and column not in study.corpus.table:
        return findings_of(study).mean_years
    return None if column is None else finder_for(study).facet(column)


def _map_points(study: Study) -> Points | None:
    run, rows = study.current.run, len(study.corpus)
    key = layout_key(run)
    known = study.maps.get(key)
    if known is not None and len(known) == rows:
        return known

    def work(progress: Progress) -> Points:
        points = map_points(run, known, progress)
        study.keep_map(key, points)
        return points

    return computed("map", (key, rows), work, patience=0)


def _map_selected(view: View, points: Points, key: str) -> None:
    selection = st.session_state[key]["selection"]
    if selection["lasso"]:
        # From the outline, not from the dots: a large corpus has rows that are not drawn.
        outline = selection["lasso"][-1]
        view.pick(inside(points, np.column_stack([outline["x"], outline["y"]])))
    elif selection["points"]:
        view.read(int(np.ravel(selection["points"][-1]["customdata"])[0]), from_map=True)


def _map_caption(points: Points, tool: str, noun: str) -> str:
    count = int(np.isfinite(points[:, 0]).sum())
    use = "Draw around some to list them." if tool == "Lasso" else "Click one to read it below."
    said = f"Each dot is a {noun}, and similar ones lie close together. {use}"
    if count > MOST_POINTS:
        said += f" A sample of {MOST_POINTS:,} is drawn; a lasso selects among all {count:,}."
    if count < len(points):
        said += f" Not drawn: {len(points) - count:,} with no word to place."
    return said


def _show_mix(study: Study, view: View, tools: DeltaGenerator) -> None:
    mix = document_mix(study.corpus, study.clustering)
    pages = -(-len(mix) // _DOCUMENTS_A_PAGE)
    page = tools.pagination(pages, max_visible_pages=5, width=260, key=f"mix-page-{study.id}")
    shown = mix.iloc[(page - 1) * _DOCUMENTS_A_PAGE : page * _DOCUMENTS_A_PAGE]

    def clicked(bar: Point) -> None:
        view.pick(np.flatnonzero(study.corpus.table[DOCUMENT_NUMBER] == shown.index[int(bar["y"])]))
        view.show(int(np.ravel(bar["customdata"])[0]))

    figure = mix_bars(
        shown, document_names(study.corpus), study.clustering.labels, study.clustering.colours
    )
    caption = (
        "Each bar is a document, split by how much of its text is in each cluster. Click a part "
        "to read those passages."
    )
    clickable_chart(figure, caption, "mix", clicked, alt="Each document's mix of clusters")
