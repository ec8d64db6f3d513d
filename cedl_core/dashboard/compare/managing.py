"""Adding, naming, choosing and removing runs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.background import find_job, follow, start_job
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.dashboard.widgets.undo import undo_buttons
from cedl_core.evaluation.comparison import (
    Stopwatch,
    is_untuned,
    name_for,
    rivals,
    unshared,
    was_stopped,
)
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, rounds_of
from cedl_core.settings import Settings
from cedl_core.study import Study, StudyRun
from cedl_core.study.runs import Contents

_JOB, _ADDED = "rivals", "others"


def titles(study: Study) -> dict[int, str]:
    """By run number. Two runs of one name are told apart by their numbers."""
    named = [each.title for each in study.runs]
    return {
        each.number: each.title + f" (run {each.number})" * (named.count(each.title) > 1)
        for each in study.runs
    }


def choose_run(study: Study, name: str, label: str, default: StudyRun) -> StudyRun:
    runs, names = {each.number: each for each in study.runs}, titles(study)
    number = view_state.choice(
        st.selectbox, name, label, runs, default.number, format_func=names.__getitem__, width=240
    )
    return runs[number]


def is_stale(entry: StudyRun, study: Study) -> bool:
    """A baseline, as it was added, that no longer reads the texts as the current run does."""
    settings = entry.run.settings
    untouched = entry.name == name_for(settings, settings.k) and not (entry.edits or entry.undone)
    return untouched and is_untuned(entry.run) and bool(unshared(entry.run, study.current.run))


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
    missing = rivals(study.current.run, [each.run for each in study.runs])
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
    study: Study,
    own: StudyRun,
    contenders: Sequence[Settings],
    progress: Progress,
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
