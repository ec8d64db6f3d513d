"""The measures of the current run, and its purity and cohesion bars."""

from collections.abc import Mapping
from math import isnan

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.background import computed
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.dashboard.widgets.page import empty_state
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.evaluation.breakdowns.columns import choices_in
from cedl_core.evaluation.measures import measures, mixtures
from cedl_core.evaluation.scorecard import (
    MEASURES,
    MOST_ROWS_A_CLUSTER,
    internal_measures,
    true_topics,
)
from cedl_core.figures.quality import cohesion_bars, purity_bars
from cedl_core.study import Study

_SHOWN = ("f", "purity", "entropy", "contamination", "nmi", "ari", "coverage")


def show_overview(study: Study) -> None:
    """What can be judged against true topics comes first."""
    known = true_topics(study.corpus) is not None
    for section in (_show_purity, _show_cohesion)[:: 1 if known else -1]:
        with st.container():
            section(study)


def _show_purity(study: Study) -> None:
    corpus, clustering = study.corpus, study.clustering
    st.subheader("Purity", anchor=False)
    column = _choose_column(study)
    if column is None:
        return
    cells, rows = corpus.table[column], clustering.assignments
    found = computed(
        "purity",
        (study.revision, column),
        lambda _: (measures(cells, rows), mixtures(cells, rows)),
        heavy=False,
    )
    if found is None:
        return
    scores, parts = found
    _show_metrics({name: getattr(scores, name) for name in _SHOWN})
    caption = f"Each bar is a cluster, coloured by “{md(column)}”. A pure cluster has one colour."
    if scores.without_topic:
        caption += f" Rows where it is blank are left out: {scores.without_topic:,}."
    show_chart(purity_bars(parts, clustering), caption, key="purity")


def _choose_column(study: Study) -> str | None:
    corpus = study.corpus
    choices = computed("columns", len(corpus), lambda _: choices_in(corpus), heavy=False)
    if choices is None:
        return None
    truth = [corpus.truth_column] if true_topics(corpus) is not None else []
    likely = [*truth, *choices.groups]
    if not (options := list(dict.fromkeys([*likely, *choices.all]))):
        empty_state("No column to compare with", "Purity needs one, such as a category or a team.")
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = view_state.choice(
            st.selectbox,
            "column",
            "Compare the clusters with",
            options,
            optional=not likely,
            format_func=lambda name: f"{name} (true topics)" if name in truth else name,
            placeholder="Choose a column",
            width=320,
        )
        if column and column not in truth:
            st.button(
                "Use as true topics",
                help="Sweeps and comparisons will then be judged against this column.",
                on_click=lambda: study.choose_columns(truth=column),
                key="use-as-truth",
            )
    return column


def _show_cohesion(study: Study) -> None:
    features, clustering = study.current.run.features, study.clustering
    st.subheader("Cohesion", anchor=False)
    found = computed(
        "cohesion",
        study.revision,
        lambda _: internal_measures(features, clustering.assignments),
        heavy=False,
    )
    if found is None:
        return
    _show_metrics({"silhouette": found.silhouette, "cohesion": found.cohesion})
    caption = "A long bar is a cluster of like documents. A short one is broad, or a mixture."
    if found.sizes.max() > MOST_ROWS_A_CLUSTER:
        caption += f" Measured on up to {MOST_ROWS_A_CLUSTER:,} documents of each."
    show_chart(cohesion_bars(found, clustering), caption, key="cohesion")


def _show_metrics(scores: Mapping[str, float]) -> None:
    with st.container(horizontal=True, gap="large"):
        for name, value in scores.items():
            shown = "–" if isnan(value) else f"{value:.3f}"
            st.metric(MEASURES[name].title, shown, help=MEASURES[name].help, width="content")
