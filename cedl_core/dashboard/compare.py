"""The parts of the Compare page: managing runs, and their measures, settings and labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import md, show_chart, undo_buttons
from cedl_core.dashboard.widgets.progress import computed, find_job, follow, start_job
from cedl_core.dashboard.widgets.tables import (
    measure_columns,
    offer_csv,
    sort_and_offer,
    widths_to_fit,
)
from cedl_core.evaluation.comparison import (
    Stopwatch,
    aligned_labels,
    differences,
    differences_from_baseline,
    flows,
    is_untuned,
    missing_baselines,
    name_for,
    reference_run,
    was_stopped,
)
from cedl_core.evaluation.scorecard import MEASURES, scorecard, true_topics
from cedl_core.figures.evaluation import MOST_BANDS, sankey
from cedl_core.figures.palette import ACCENT, translucent
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, rounds_of
from cedl_core.settings import Settings
from cedl_core.study import Study, StudyRun
from cedl_core.study.runs import Contents

_JOB, _ADDED = "rivals", "others"
_BEST = f"background-color: {translucent(ACCENT, 0.22)}"


def titles(study: Study) -> dict[int, str]:
    """By run number. Two runs of one name are told apart by their numbers."""
    named = [each.title for each in study.runs]
    return {
        each.number: each.title + f" (run {each.number})" * (named.count(each.title) > 1)
        for each in study.runs
    }


def choose_run(study: Study, name: str, label: str, default: StudyRun) -> StudyRun:
    number = view_state.choice(st.selectbox, name, label, titles(study), default.number, width=240)
    return next(each for each in study.runs if each.number == number)


def is_stale(entry: StudyRun, study: Study) -> bool:
    """A baseline, as it was added, that no longer reads the texts as the current run does."""
    settings = entry.run.settings
    untouched = entry.name == name_for(settings, settings.k) and not (entry.edits or entry.undone)
    is_baseline = untouched and is_untuned(entry.run)
    return is_baseline and bool(differences_from_baseline(entry.run, study.current.run))


def show_controls(study: Study) -> None:
    runs = study.runs
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entry = choose_run(study, "run", "Run", study.current)
        _name(study, entry)
        st.button(
            "Make current",
            help="Every page and export shows the current run.",
            on_click=study.make_current,
            args=(entry,),
            disabled=entry.id == study.current.id,
            key="make-current",
        )
        with st.popover("Remove", disabled=len(runs) == 1, key=f"remove-{entry.id}"):
            edits = f" and its edits ({len(entry.edits)})" * bool(entry.edits)
            st.markdown(f"Remove “{md(entry.title)}”{edits}? Undo brings it back.")
            st.button("Remove it", on_click=_remove, args=(study, entry), key="remove-run")
        _offer_rivals(study)
        undo_buttons(study)
    if job := find_job(_JOB):
        for problem in follow(_JOB, job, stop="Stop") or ():
            st.warning(md(problem))
    if any(is_stale(each, study) for each in runs) and not (job and job.running):
        st.warning(
            "Some of the other methods are out of date, as the table notes. "
            "**Add the other methods** runs them again.",
            icon=":material/history:",
        )


def _remove(study: Study, entry: StudyRun) -> None:
    study.remove_run(entry)
    view_state.forget("run", _ADDED)


def _name(study: Study, entry: StudyRun) -> None:
    key = f"name-{entry.id}-{entry.name}"
    st.text_input(
        "Name",
        entry.name or "",
        placeholder="Name it to keep it",
        help="A run with no name and no edits gives way to the next when a setting changes.",
        on_change=lambda: study.rename_run(entry, st.session_state[key]),
        max_chars=80,
        key=key,
        width=200,
    )


def _offer_rivals(study: Study) -> None:
    missing = missing_baselines(study.current.run, [each.run for each in study.runs])
    stale = any(is_stale(each, study) for each in study.runs)
    # A link brings the sample and its settings, so the other runs can be made again.
    linked = view_state.get_all(_ADDED) and current_session().sample and len(study.runs) == 1
    job = find_job(_JOB)
    pressed = st.button(
        "Add the other methods",
        help="Runs every method in both presets, with nothing tuned. They share the current "
        "run's number of clusters, language and word lists.",
        type="primary",
        icon=":material/add:",
        disabled=not (missing or stale) or bool(job and job.running),
        key="add-rivals",
    )
    if pressed or (linked and job is None):
        if not (own := study.current).name:
            name = name_for(own.run.settings, own.run.clustering.resolved["k"])
            study.rename_run(own, f"{name}, yours")
        view_state.put(_ADDED, True)
        start_job(_JOB, partial(_add_runs, study, study.current, missing))
        st.rerun()


def _add_runs(
    study: Study, own: StudyRun, contenders: Sequence[Settings], progress: Progress
) -> list[str]:
    """Each run is added as it ends, so that stopping keeps those done. Returns what went wrong."""
    stopwatch, problems = Stopwatch(study.corpus), []
    stale = {each.id for each in study.runs if is_stale(each, study)}
    for settings, report in rounds_of(contenders, "Running the other methods", progress):
        try:
            study.add_behind(*stopwatch.run(settings, report), name_for(settings, settings.k))
        except CedlError as error:
            problems.append(f"{name_for(settings, settings.k)} was left out. {error}")
    for entry in study.runs:
        if entry.id in stale and is_stale(entry, study):
            study.remove_run(entry)
    # It may have come from the cache in no time, which would flatter it.
    again = [] if was_stopped(own.run) else [own.run.settings]
    for settings, report in rounds_of(again, "Timing the current run alike", progress):
        _, seconds = stopwatch.run(settings, report)
        study.change(partial(_timed, own.id, seconds))
    return problems


def _timed(id: str, seconds: float, now: Contents) -> Contents:
    entry = now.find(id)
    return now.holding(replace(entry, seconds=seconds)) if entry else now


def show_measures(study: Study) -> None:
    runs, truth, names = study.runs, true_topics(study.corpus), titles(study)
    reference = runs[reference_run([each.run for each in runs])]

    def judge(_: Progress) -> list[dict[str, float]]:
        return [scorecard(reference.run.features, e.clustering.assignments, truth) for e in runs]

    scores = computed("scorecards", (study.revision, len(runs)), judge)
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
    comparable = [
        place for place, e in enumerate(runs) if not (was_stopped(e.run) or is_stale(e, study))
    ]
    table = sort_and_offer(table, study, "comparison")
    shown = table.style.apply(_best, subset=(comparable, list(scores[0])))
    _show_table(shown, "measures", study, column_config=columns, placeholder="–")
    basis = f"Judged against “{md(study.corpus.truth_column)}”."
    if truth is None:
        basis = f"With no true topics, all are measured on the vectors of “{md(reference.title)}”, "
        basis += "which favours that run."
    st.caption(
        f"{basis} The best of each measure is shaded, among runs that are finished and up to date. "
        "A run is timed only for the stages that had not been computed before, until the "
        "other methods are added to it."
    )


def _note(entry: StudyRun, study: Study) -> str:
    """Why this run cannot be compared like for like with the current one."""
    notes = ["edited"] * bool(entry.edits) + ["stopped early"] * was_stopped(entry.run)
    if differing := ", ".join(differences_from_baseline(entry.run, study.current.run)).lower():
        notes.append(f"{'out of date' if is_stale(entry, study) else 'differs'}: {differing}")
    return "; ".join(notes)


def _show_table(table: Any, name: str, study: Study, height: Any = "content", **more: Any) -> None:
    """A table that keeps its key also keeps its columns' widths, and cuts longer text off."""
    st.dataframe(table, hide_index=True, height=height, key=f"{name}-{study.revision}", **more)


def _best(values: pd.Series) -> list[str]:
    best = values.max() if MEASURES[str(values.name)].higher_is_better else values.min()
    return [_BEST if value == best and values.nunique() > 1 else "" for value in values]


def show_differences(study: Study) -> None:
    if not (found := differences([each.run for each in study.runs])):
        st.caption("These runs have the same settings.")
        return
    table = pd.DataFrame({"Run": list(titles(study).values()), **found})
    _show_table(table, "settings", study, width="content")
    offer_csv(table, study, "settings")


def show_labels(study: Study) -> None:
    runs = sorted(study.runs, key=lambda each: each.id != study.current.id)
    names = [titles(study)[each.number] for each in runs]
    columns = aligned_labels(study.clustering, [each.clustering for each in runs])
    table = pd.DataFrame(dict(zip(names, columns, strict=True)))
    height = "content" if len(table) <= 25 else 640
    _show_table(table, "labels", study, height, column_config=widths_to_fit(table))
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
