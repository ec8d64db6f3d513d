"""The runs' measures, settings and labels, and where the documents moved."""

import numpy as np
import pandas as pd
import streamlit as st

from cedl_core.dashboard.compare.managing import choose_run, is_stale, titles
from cedl_core.dashboard.runtime.background import computed
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.dashboard.widgets.tables import (
    measure_columns,
    offer_csv,
    sort_and_offer,
    widths_to_fit,
)
from cedl_core.evaluation.comparison import (
    aligned_labels,
    differences,
    flows,
    unshared,
    was_stopped,
    yardstick,
)
from cedl_core.evaluation.scorecard import MEASURES, scorecard, true_topics
from cedl_core.figures.palette import ACCENT, translucent
from cedl_core.figures.sankey import MOST_BANDS, sankey
from cedl_core.study import Study, StudyRun

_BEST = f"background-color: {translucent(ACCENT, 0.22)}"


def show_measures(study: Study) -> None:
    runs, truth, names = study.runs, true_topics(study.corpus), titles(study)
    judge = runs[yardstick([each.run for each in runs])]
    scores = computed(
        "scorecards",
        (study.revision, len(runs)),
        lambda _: [scorecard(judge.run.features, e.clustering.assignments, truth) for e in runs],
        heavy=False,
    )
    if scores is None:
        return
    table = pd.DataFrame(
        {
            "Run": names[each.number],
            "Note": _note(each, study),
            "Current": "✓" if each.id == study.current.id else "",
            "Clusters": len(each.clustering.clusters),
            **own,
            "Seconds": each.seconds,
        }
        for each, own in zip(runs, scores, strict=True)
    )
    columns = measure_columns() | {
        "Run": st.column_config.TextColumn(width=220, pinned=True),
        "Seconds": st.column_config.NumberColumn(format="%.1f"),
    }
    if not table["Note"].any():
        del table["Note"]
    racing = [
        place for place, e in enumerate(runs) if not (was_stopped(e.run) or is_stale(e, study))
    ]
    table = sort_and_offer(table, study, "comparison")
    shown = table.style.apply(_best, subset=(racing, list(scores[0])))
    st.dataframe(
        shown,
        column_config=columns,
        hide_index=True,
        height="content",
        placeholder="–",
        key=_fresh("measures", study),
    )
    basis = f"Judged against “{md(study.corpus.truth_column)}”."
    if truth is None:
        basis = f"With no true topics, all are measured on the vectors of “{md(judge.title)}”, "
        basis += "which favours that run."
    st.caption(
        f"{basis} The best of each measure is shaded, among runs that are finished and up to date. "
        "A run made by changing a setting is timed only for the stages that ran again, until the "
        "other methods are added to it."
    )


def _note(entry: StudyRun, study: Study) -> str:
    """What makes this run no like-for-like rival of the current one."""
    notes = ["edited"] * bool(entry.edits) + ["stopped early"] * was_stopped(entry.run)
    if differing := ", ".join(unshared(entry.run, study.current.run)).lower():
        notes.append(f"{'out of date' if is_stale(entry, study) else 'differs'}: {differing}")
    return "; ".join(notes)


def _fresh(name: str, study: Study) -> str:
    """A table that keeps its key also keeps its columns' widths, and cuts longer text off."""
    return f"{name}-{study.revision}"


def _best(values: pd.Series) -> list[str]:
    best = values.max() if MEASURES[str(values.name)].higher_is_better else values.min()
    return [_BEST if value == best and values.nunique() > 1 else "" for value in values]


def show_differences(study: Study) -> None:
    if not (found := differences([each.run for each in study.runs])):
        st.caption("These runs have the same settings.")
        return
    table = pd.DataFrame({"Run": list(titles(study).values()), **found})
    st.dataframe(
        table, hide_index=True, height="content", width="content", key=_fresh("settings", study)
    )
    offer_csv(table, study, "settings")


def show_labels(study: Study) -> None:
    runs = sorted(study.runs, key=lambda each: each.id != study.current.id)
    columns = aligned_labels(study.clustering, [each.clustering for each in runs])
    table = pd.DataFrame(
        {titles(study)[e.number]: own for e, own in zip(runs, columns, strict=True)}
    )
    st.dataframe(
        table,
        column_config=widths_to_fit(table),
        hide_index=True,
        height="content" if len(table) <= 25 else 640,
        key=_fresh("labels", study),
    )
    st.caption(
        "Labels, with their clusters' sizes. Beside each of the current run's clusters is its "
        "partner in every other run; clusters with no partner come last."
    )
    offer_csv(table, study, "labels")


def show_moves(study: Study) -> None:
    other = next(each for each in study.runs if each.id != study.current.id)
    with st.container(horizontal=True):
        before = choose_run(study, "from", "From", study.current)
        after = choose_run(study, "to", "To", other)
    moved = flows(before.clustering, after.clustering)
    share = moved.kept / len(study.corpus)
    st.markdown(f"**{share:.1%}** of the documents stay in their cluster's partner.")
    caption = "Each band carries documents from a cluster on the left to one on the right."
    if np.count_nonzero(moved.counts) > MOST_BANDS:
        caption += " The thinnest bands are left out."
    show_chart(sankey(moved, before.clustering, after.clustering), caption, key="moves")
