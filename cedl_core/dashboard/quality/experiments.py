"""The sections that rerun or classify: stability, separability and speed."""

from dataclasses import replace

import streamlit as st

from cedl_core.dashboard.quality.on_request import on_request
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.background import computed
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.dashboard.widgets.page import empty_state
from cedl_core.evaluation import sweeps
from cedl_core.evaluation.scorecard import true_topics
from cedl_core.evaluation.separability import FOLDS, REPEATS, separability
from cedl_core.evaluation.stability import ROUNDS, stability
from cedl_core.figures.quality import stability_bars
from cedl_core.figures.sweeps import time_lines
from cedl_core.settings import METHODS, method_name
from cedl_core.study import Study
from cedl_core.text.features import text_settings


def show_stability(study: Study) -> None:
    entry, clustering = study.current, study.clustering
    st.markdown(
        f"Would another sample give the same clusters? The method runs {ROUNDS} more times, each "
        "on two thirds of the documents that it was fitted on."
    )
    key = entry.id, hash(clustering.assignments.tobytes())
    found = computed("stability", key, lambda progress: stability(entry.run, clustering, progress))
    if found is None:
        return
    (st.warning if found.has_structure is False else st.info)(found.summary)
    caption = (
        "How much of each cluster comes back. Right of both lines it is solid; left of both, it "
        "splits or is absorbed, so try another k or merge it."
    )
    show_chart(stability_bars(found, clustering), caption, key="stability")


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
    found = computed("separability", key, lambda progress: separability(features, truth, progress))
    if found is None:
        return
    with st.container(horizontal=True, gap="large"):
        for title, each in (
            ("Fisher's discriminant (LFDA)", found.lfda),
            ("Linear SVM", found.svm),
        ):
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
    with (bar := st.container(horizontal=True, vertical_alignment="bottom")):
        chosen = view_state.choices(
            st.pills,
            "methods",
            "Methods",
            METHODS,
            selection_mode="multi",
            default=[run.settings.method],
            format_func=method_name,
        )
    k = run.clustering.resolved["k"]
    contenders = [replace(run.settings, method=method, k=k) for method in chosen] or [run.settings]
    found = on_request(
        "timings",
        (tuple(contenders), len(corpus)),
        lambda progress: sweeps.timings(corpus.texts, contenders, progress),
        bar,
        "Measure",
    )
    if found is None:
        return
    captions = {
        "documents": f"More documents, up to {sweeps.MOST_DOCUMENTS:,}.",
        "words": f"The same documents (at most {sweeps.MOST_FOR_VOCABULARY:,}), cut to an eighth, "
        "a quarter and a half, then whole.",
    }
    for column, (grown, caption) in zip(st.columns(2, gap="medium"), captions.items(), strict=True):
        with column:
            show_chart(time_lines(found, grown), caption, key=f"time-by-{grown}")
    st.caption("Other work on this computer lengthens the times.")
