"""The sections of the Quality page: measures, sweeps, stability, separability and speed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import isnan

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import clickable_chart, empty_state, md, show_chart
from cedl_core.dashboard.widgets.progress import computed, on_request
from cedl_core.dashboard.widgets.tables import measure_columns, sort_and_offer
from cedl_core.evaluation import sweeps
from cedl_core.evaluation.breakdowns.columns import choices_in
from cedl_core.evaluation.measures import confusion, measures
from cedl_core.evaluation.scorecard import (
    MEASURES,
    MOST_ROWS_A_CLUSTER,
    internal_measures,
    true_topics,
)
from cedl_core.evaluation.separability import FOLDS, REPEATS, separability
from cedl_core.evaluation.stability import ROUNDS, stability
from cedl_core.evaluation.sweeps import GRIDS, Changes, Point
from cedl_core.figures import evaluation as figures
from cedl_core.methods import Run
from cedl_core.settings import METHODS, method_name
from cedl_core.study import Study
from cedl_core.text.features import text_settings

_SHOWN = ("f", "purity", "entropy", "contamination", "nmi", "ari", "coverage")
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
    key = study.revision, column
    found = computed("purity", key, lambda _: (measures(cells, rows), confusion(cells, rows)))
    if found is None:
        return
    scores, parts = found
    _show_metrics({name: getattr(scores, name) for name in _SHOWN})
    caption = f"Each bar is a cluster, coloured by “{md(column)}”. A pure cluster has one colour."
    if scores.without_topic:
        caption += f" Rows where it is blank are left out: {scores.without_topic:,}."
    show_chart(figures.purity_bars(parts, clustering), caption, key="purity")


def _choose_column(study: Study) -> str | None:
    corpus = study.corpus
    choices = computed("columns", len(corpus), lambda _: choices_in(corpus))
    if choices is None:
        return None
    truth = [corpus.truth_column] if true_topics(corpus) is not None else []
    likely = [*truth, *choices.groups]
    options = {n: f"{n} (true topics)" if n in truth else n for n in [*likely, *choices.all]}
    if not options:
        empty_state("No column to compare with", "Purity needs one, such as a category or a team.")
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = view_state.choice(
            st.selectbox,
            "column",
            "Compare the clusters with",
            options,
            optional=not likely,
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
    rows = clustering.assignments
    found = computed("cohesion", study.revision, lambda _: internal_measures(features, rows))
    if found is None:
        return
    _show_metrics({"silhouette": found.silhouette, "cohesion": found.cohesion})
    caption = "A long bar is a cluster of like documents. A short one is broad, or a mixture."
    if found.sizes.max() > MOST_ROWS_A_CLUSTER:
        caption += f" Measured on up to {MOST_ROWS_A_CLUSTER:,} documents of each."
    show_chart(figures.cohesion_bars(found, clustering), caption, key="cohesion")


def _show_metrics(scores: Mapping[str, float]) -> None:
    with st.container(horizontal=True, gap="large"):
        for name, value in scores.items():
            shown = "–" if isnan(value) else f"{value:.3f}"
            st.metric(MEASURES[name].title, shown, help=MEASURES[name].help, width="content")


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
        _show_chart(kind, points, measure)
        _show_table(kind, points, study)


def _choose_grid(run: Run) -> tuple[str, Sequence[Changes]]:
    kinds = ["k", *(kind for kind, grid in GRIDS.items() if sweeps.applies(grid, run.settings))]
    titles = {kind: _TITLES[kind] for kind in kinds}
    kind = view_state.choice(st.selectbox, "sweep", "Setting", titles, width=220)
    if kind != "k":
        return kind, GRIDS[kind]
    # The usual range follows k. The last one is kept, so that its sweep is found again.
    page_data = current_session().page_data
    last = page_data.get("k-range") or sweeps.usual_ks(run)
    most = max(100, last[1], sweeps.usual_ks(run)[1])
    ends = view_state.number(st.slider, "ks", "From and to", 2, most, last, width=220)
    page_data["k-range"] = ends
    view_state.put("ks", ends)
    return kind, sweeps.k_grid(*ends)


def _choose_measure(points: Sequence[Point]) -> str:
    titles = {name: MEASURES[name].title for name in points[0].scores if name != "coverage"}
    measure = view_state.choice(st.selectbox, "measure", "Judge by", titles, width=150)
    if best := sweeps.best(points, measure):
        label = f"Use the best: {best.description}"
        st.button(label, on_click=current_session().use, args=(best.settings,), key="use-best")
    return measure


def _show_chart(kind: str, points: Sequence[Point], measure: str) -> None:
    if kind == "h":
        figure = figures.sweep_heatmap(points, measure)
    else:
        drawn = (*_BY_K, measure) if kind == "k" else (measure,)
        figure = figures.sweep_lines(points, [each for each in points[0].scores if each in drawn])

    def adopt(clicked: dict) -> None:
        current_session().use(points[clicked["customdata"]].settings)

    caption = f"{_CAPTIONS[kind]} Click a point to use its settings."
    clickable_chart(figure, caption, f"sweep-of-{kind}", adopt)


def _show_table(kind: str, points: Sequence[Point], study: Study) -> None:
    table = sort_and_offer(sweeps.as_table(points), study, f"sweep of {kind}")
    listed, key = [points[place] for place in table.index], f"adopted-{kind}"

    def adopt() -> None:
        current_session().use(listed[st.session_state[key].row].settings)

    use = st.column_config.ButtonColumn("", key=key, on_click=adopt)
    shares = dict.fromkeys(("h1", "h2"), st.column_config.NumberColumn(format="percent"))
    labels = st.column_config.ListColumn(width=1000)
    shown = table.reset_index(drop=True).assign(Labels=[list(each.labels) for each in listed])
    now = study.current.run.settings
    shown.insert(0, "use", ["In use" if each.settings == now else "Use" for each in listed])
    st.dataframe(
        shown, column_config={"use": use, "Labels": labels, **shares, **measure_columns()},
        hide_index=True, height="content", placeholder="–",
    )  # fmt: skip


def show_stability(study: Study) -> None:
    entry, clustering = study.current, study.clustering
    st.markdown(
        f"Would another sample give the same clusters? The method runs {ROUNDS} more times, each "
        "on two thirds of the documents that it was fitted on."
    )
    key = entry.id, hash(clustering.assignments.tobytes())
    found = computed("stability", key, partial(stability, entry.run, clustering), heavy=True)
    if found is None:
        return
    (st.warning if found.has_structure is False else st.info)(found.summary)
    caption = (
        "How much of each cluster comes back. Right of both lines it is solid; left of both, it "
        "splits or is absorbed, so try another k or merge it."
    )
    show_chart(figures.stability_bars(found, clustering), caption, key="stability")


def show_separability(study: Study) -> None:
    features, truth = study.current.run.features, true_topics(study.corpus)
    if truth is None:
        empty_state("No true topics", "Under Measures, choose a column and use it as true topics.")
        return
    st.markdown(
        "Can the true topics be told apart at all? Two classifiers learn them from the words, "
        f"and are tested by {FOLDS}-fold cross-validation, {REPEATS} times over."
    )
    key = text_settings(study.current.run.settings), study.corpus.truth_column, len(study.corpus)
    found = computed("separability", key, partial(separability, features, truth), heavy=True)
    if found is None:
        return
    classifiers = {"Fisher's discriminant (LFDA)": found.lfda, "Linear SVM": found.svm}
    with st.container(horizontal=True, gap="large"):
        for title, each in classifiers.items():
            spread = f"± {each.deviation:.1%} between repeats"
            st.metric(title, f"{each.mean:.1%}", delta_description=spread, width="content")
        st.metric("Always the largest topic", f"{found.guessing:.1%}", width="content")
    rare = f" Topics with too few documents are left out: {found.rare_topics:,}."
    st.caption(
        f"Accuracy on {found.documents:,} distinct documents of {len(study.corpus):,} rows, in "
        f"{found.topics} topics.{rare * bool(found.rare_topics)} Where a classifier that is shown "
        "the topics does badly, no clustering is likely to find them."
    )


def show_speed(study: Study) -> None:
    run, corpus = study.current.run, study.corpus
    st.markdown("How does the time grow? Each point is a whole run on a part of this corpus.")
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    names = {method: method_name(method) for method in METHODS}
    chosen = view_state.choices(
        bar.pills, "methods", "Methods", names, [run.settings.method], selection_mode="multi"
    )
    k = run.clustering.resolved["k"]
    contenders = [replace(run.settings, method=method, k=k) for method in chosen] or [run.settings]
    work = partial(sweeps.timings, corpus.texts, contenders)
    found = on_request("timings", (tuple(contenders), len(corpus)), work, bar, "Measure")
    if found is None:
        return
    captions = {
        "documents": f"More documents, up to {sweeps.MOST_DOCUMENTS:,}.",
        "words": f"The same documents (at most {sweeps.MOST_FOR_VOCABULARY:,}), cut to an eighth, "
        "a quarter and a half, then whole.",
    }
    for column, (grown, caption) in zip(st.columns(2, gap="medium"), captions.items(), strict=True):
        with column:
            show_chart(figures.time_lines(found, grown), caption, key=f"time-by-{grown}")
    st.caption("Other work on this computer lengthens the times.")
