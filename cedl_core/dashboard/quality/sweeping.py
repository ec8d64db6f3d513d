"""Sweeps of the current run's settings, and adopting a point."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from cedl_core.dashboard.quality.on_request import on_request
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.state import current_session, use_settings
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.dashboard.widgets.tables import measure_columns, sort_and_offer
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
    run, corpus, cache = study.current.run, study.corpus, current_session().cache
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
        _show_table(kind, points, study)


def _choose_grid(run: Run) -> tuple[str, Sequence[Changes]]:
    kinds = ["k", *(kind for kind, grid in GRIDS.items() if sweeps.applies(grid, run.settings))]
    kind = view_state.choice(
        st.selectbox, "sweep", "Setting", kinds, format_func=_TITLES.__getitem__, width=220
    )
    if kind != "k":
        return kind, GRIDS[kind]
    # The usual range follows k. The last one is kept, so that its sweep is found again.
    memo = current_session().memo
    last = memo.get("k-range") or sweeps.usual_ks(run)
    most = max(100, last[1], sweeps.usual_ks(run)[1])
    ends = view_state.number(st.slider, "ks", "From and to", 2, most, last, width=220)
    memo["k-range"] = ends
    view_state.put("ks", ends)
    return kind, sweeps.k_grid(*ends)


def _choose_measure(points: Sequence[Point]) -> str:
    names = [name for name in points[0].scores if name != "coverage"]
    measure = view_state.choice(
        st.selectbox, "measure", "Judge by", names, format_func=lambda n: MEASURES[n].title,
        width=150,
    )  # fmt: skip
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


def _show_table(kind: str, points: Sequence[Point], study: Study) -> None:
    table = sort_and_offer(sweeps.as_table(points), study, f"sweep of {kind}")
    listed, key = [points[place] for place in table.index], f"adopted-{kind}"
    use = st.column_config.ButtonColumn(
        "", key=key, on_click=lambda: use_settings(listed[st.session_state[key].row].settings)
    )
    shares = dict.fromkeys(("h1", "h2"), st.column_config.NumberColumn(format="percent"))
    labels = st.column_config.ListColumn(width=1000)
    shown = table.reset_index(drop=True).assign(Labels=[list(each.labels) for each in listed])
    now = study.current.run.settings
    shown.insert(0, "use", ["In use" if each.settings == now else "Use" for each in listed])
    st.dataframe(
        shown, column_config={"use": use, "Labels": labels, **shares, **measure_columns()},
        hide_index=True, height="content", placeholder="–",
    )  # fmt: skip
