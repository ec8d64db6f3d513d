"""Adding, naming, choosing and removing runs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from cedl_core.dashboard.background import find_job, follow, start_job
from cedl_core.dashboard.safe_text import md
from cedl_core.errors import CedlError
from cedl_core.evaluation.comparison import Stopwatch, name_for, rivals
from cedl_core.evaluation.rounds import rounds_of
from cedl_core.progress import Progress
from cedl_core.settings import Settings
from cedl_core.study import Study, StudyRun
from cedl_core.study.runs import Contents

_JOB = "rivals"


def titles(study: Study) -> dict[str, str]:
    """By run id. Two runs of one name are told apart by their numbers."""
    named = [each.title for each in study.runs]
    return {
        each.id: each.title if named.count(each.title) == 1 else f"{each.title} (run {each.number})"
        for each in study.runs
    }


def show_controls(study: Study) -> None:
    runs = {each.id: each for each in study.runs}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Run",
            runs,
            index=list(runs).index(study.current.id),
            format_func=titles(study).__getitem__,
            key=f"run-{study.current.id}-{hash(tuple(titles(study).values()))}",
            width=230,
        )
        entry = runs[chosen]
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
            st.markdown(f"Remove “{md(entry.title)}”{edits}? This cannot be undone.")
            st.button("Remove it", on_click=study.remove_run, args=(entry,), key="remove-run")
        _offer_rivals(study)
    if job := find_job(_JOB):
        for problem in follow(_JOB, job, stop="Stop") or ():
            st.warning(md(problem))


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
    job = find_job(_JOB)
    if st.button(
        "Add the other methods",
        help="Runs every method in both presets, with the current run's number of clusters.",
        type="primary",
        icon=":material/add:",
        disabled=not missing or bool(job and job.running),
        key="add-rivals",
    ):
        if not study.current.name:
            study.rename_run(study.current, name_for(study.current.run.settings, missing[0].k))
        start_job(_JOB, partial(_add_runs, study, study.current, missing))
        st.rerun()


def _add_runs(
    study: Study, own: StudyRun, contenders: Sequence[Settings], progress: Progress
) -> list[str]:
    """Each run is added as it ends, so that stopping keeps those done. Returns what went wrong."""
    stopwatch, problems = Stopwatch(study.corpus), []
    for settings, report in rounds_of(contenders, "Running the other methods", progress):
        try:
            entry = StudyRun(*stopwatch.run(settings, report), name_for(settings, settings.k))
            study.change(partial(_behind, entry))
        except CedlError as error:
            problems.append(f"{name_for(settings, settings.k)} was left out. {error}")
    # It may have come from the cache in no time, which would flatter it.
    for settings, report in rounds_of([own.run.settings], "Timing the current run alike", progress):
        _, seconds = stopwatch.run(settings, report)
        study.change(partial(_timed, own.id, seconds))
    return problems


def _timed(id: str, seconds: float, now: Contents) -> Contents:
    entry = now.find(id)
    return now.holding(replace(entry, seconds=seconds)) if entry else now


def _behind(entry: StudyRun, now: Contents) -> Contents:
    return replace(now.beside(entry), current=now.current)
