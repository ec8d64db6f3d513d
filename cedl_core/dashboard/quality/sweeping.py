"""Sweeps of the current run's settings, and adopting a point."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from cedl_core.dashboard.charts import show_chart
from cedl_core.dashboard.measure_table import measure_columns
from cedl_core.dashboard.quality.on_request import on_request
from cedl_core.dashboard.safe_text import md
from cedl_core.dashboard.state import current_desk, use_settings
from cedl_core.evaluation import sweeps
from cedl_core.evaluation.scorecard import MEASURES, true_topics
from cedl_core.evaluation.sweeps import GRIDS, Changes, Point
from cedl_core.figures.sweeps import sweep_heatmap, sweep_lines
from cedl_core.methods import Run
from cedl_core.study import Study

_TITLES = {
    "k": "Clusters (k)",
    "h": "Neighbours (h1 × h2)",
    "w": "Weights (w1–w3)",
    "a": "Distinctiveness (a)",
}
_CAPTIONS = {
    "k": "Finer clusters are always purer and tighter, so look for where the first line peaks.",
    "h": "Brighter is better.",
    "w": "Each weight moves alone, with the others at 1.",
    "a": "*a* changes labels far more than members, so read the labels below.",
}
_BY_K = ("f", "f_precision", "contamination", "silhouette", "cohesion")


def show_sweeps(study: Study) -> None:
    run, corpus, cache = study.current.run, study.corpus, current_desk().cache
    truth = true_topics(corpus)
    against = f"“{md(corpus.truth_column)}”" if truth is not None else "internal measures"
    st.markdown(f"What if one setting were different? Each point is a run, judged by {against}.")
    with (bar := st.container(horizontal=True, vertical_alignment="bottom")):
        kind, grid = _choose_grid(run)
    settings = sweeps.starting_point(run, grid)
    points = on_request(
        f"sweep-{kind}",
        (settings, str(grid), corpus.truth_column, len(corpus)),
        partial(sweeps.sweep, corpus, settings, grid, truth, cache),
        bar,
        f"Run {len(grid)} points",
    )
    if points:
        with bar:
            measure = _choose_measure(points)
        # A new key forgets the last click, so that the same point can be clicked again.
        _show_chart(kind, points, measure, key=f"sweep-of-{kind}-{study.revision}")
        _show_table(kind, points, run)


def _choose_grid(run: Run) -> tuple[str, Sequence[Changes]]:
    kinds = ["k", *(kind for kind, grid in GRIDS.items() if sweeps.applies(grid, run.settings))]
    kind = st.selectbox(
        "Setting", kinds, format_func=_TITLES.__getitem__, key="swept", width=220,
        persist_state="session",
    )  # fmt: skip
    if kind != "k":
        return kind, GRIDS[kind]
    # The first range is remembered, so that adopting a point does not discard its sweep.
    usual = current_desk().memo.setdefault("k-range", sweeps.usual_ks(run))
    key = f"swept-ks-{current_desk().id}"
    most = max(100, usual[1])
    ends = st.slider("From and to", 2, most, usual, key=key, width=220, persist_state="session")
    return kind, sweeps.k_grid(*ends)


def _choose_measure(points: Sequence[Point]) -> str:
    names = [name for name in points[0].scores if name != "coverage"]
    measure = st.selectbox("Judge by", names, format_func=lambda n: MEASURES[n].title, width=150)
    if best := sweeps.best(points, measure):
        label = f"Use the best: {best.description}"
        st.button(label, on_click=use_settings, args=(best.settings,), key="use-best")
    return measure


def _show_chart(kind: str, points: Sequence[Point], measure: str, key: str) -> None:
    if kind == "h":
        figure = sweep_heatmap(points, measure)
    elif kind == "k":
        figure = sweep_lines(
            points, [each for each in points[0].scores if each in (*_BY_K, measure)]
        )
    else:
        figure = sweep_lines(points, [measure])

    def adopt() -> None:
        for clicked in st.session_state[key].selection.points[:1]:
            use_settings(points[clicked["customdata"]].settings)

    caption = f"{_CAPTIONS[kind]} Click a point to use its settings."
    show_chart(figure, caption, key, on_select=adopt, selection_mode="points")


def _show_table(kind: str, points: Sequence[Point], run: Run) -> None:
    key = f"adopted-{kind}"
    use = st.column_config.ButtonColumn(
        "", key=key, on_click=lambda: use_settings(points[st.session_state[key].row].settings)
    )
    rows = [
        {
            "use": "In use" if point.settings == run.settings else "Use",
            "Setting": point.description,
            "Clusters": len(point.labels),
            **point.scores,
            "Labels": list(point.labels),
        }
        for point in points
    ]
    columns = {"use": use, "Labels": st.column_config.ListColumn(width=1000), **measure_columns()}
    st.dataframe(rows, column_config=columns, hide_index=True, height="content", placeholder="–")
