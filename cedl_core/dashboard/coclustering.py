"""The parts of the Co-clustering page: a search under way, its result, and earlier searches."""

from dataclasses import dataclass
from functools import partial
from math import nan
from typing import Any

import pandas as pd
import streamlit as st

from cedl_core.cache import Stage, StageCache
from cedl_core.cocluster.evolution import Curves, Interim
from cedl_core.cocluster.pipeline import cluster
from cedl_core.cocluster.trace import GeneticTrace, block_summary, curve_notes, word_table
from cedl_core.corpus import Corpus
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.runtime.jobs import HEAVY, LIGHT, Job
from cedl_core.dashboard.widgets.documents import document_list
from cedl_core.dashboard.widgets.page import md, show_chart
from cedl_core.evaluation.measures import match_topics
from cedl_core.figures import coclustering as figures
from cedl_core.figures.palette import ACCENT, SECOND
from cedl_core.methods import Run
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.progress import Progress
from cedl_core.settings import DECLARATIONS, Settings
from cedl_core.study import Study, StudyRun

_SEARCHES, _FORGOTTEN, _KEPT = "genetic-searches", "forgotten-runs", 6
_ALWAYS_LISTED = ("population", "crossover", "mutation")


def is_evolving() -> bool:
    session = current_session()
    return session.job is not None and session.settings.method == "genetic"


@st.fragment(run_every=0.7)
def show_live() -> None:
    session = current_session()
    job = session.job
    if not (job and isinstance(job.detail, Interim)):
        st.caption("The curves appear here once the search begins.")
        st.skeleton(height=280)
        return
    curves = job.detail.curves
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.metric("Generation", f"{len(curves.best) - 1:,}", width=140)
        st.metric("Best fitness", f"{curves.best[-1]:.3f}", width=140)
        if st.button("Stop and keep the best", icon=":material/pause:", type="primary"):
            keep_best_so_far()
            st.rerun()
    # Streamlit's own charts take new points in place; a Plotly figure would blink at each redraw.
    table, (left, right) = figures.curve_table(curves), st.columns([3, 2], gap="medium")
    axis: dict[str, Any] = {"x_label": "Generation", "height": 320}
    left.line_chart(table[["Best", "Mean"]], y_label="Fitness", color=[ACCENT, SECOND], **axis)
    right.line_chart(table["Diversity"], y_label="Diversity", color=ACCENT, **axis)
    left.caption("The search ends when the best candidate stops improving.")
    right.caption("The share of genes that differ from the best candidate's.")


def keep_best_so_far() -> None:
    """The search itself is only given up, for others may be waiting on the same one."""
    session = current_session()
    job, corpus = session.job, session.corpus
    if not (job and job.running and corpus is not None and isinstance(job.detail, Interim)):
        return
    assert isinstance(job.key, Settings)
    session.cancel()
    session.use(job.key)
    session.job = Job(
        partial(_concluded, corpus, job.key, session.cache, job.detail), LIGHT, job.key
    )


def run_to_the_end() -> None:
    session = current_session()
    if session.corpus is not None and session.job is None:
        session.start_run(HEAVY)


def _concluded(
    corpus: Corpus, settings: Settings, cache: StageCache, interim: Interim, progress: Progress
) -> Run:
    prepared = prepare(corpus, settings, Stage(cache, progress), Supplied(), offer_ks=True)
    return Run(settings, prepared.features, cluster(prepared, interim))


def fitted_labels(study: Study) -> dict[int, str]:
    """The co-clusters as they were found, under the names that they have now."""
    fitted = study.current.run.clustering.labels
    return {number: study.clustering.labels.get(number, label) for number, label in fitted.items()}


def show_headline(study: Study, trace: GeneticTrace) -> None:
    direction = study.current.run.settings.direction
    known = "word" if direction == "documents" else "document"
    found, wanted = trace.count, study.current.run.clustering.resolved["k"]
    short = trace.stopped and found < wanted
    count = f"{found} of {wanted}" if short else f"{found}"
    tau_title = f"τ_b of only {found}" if short else "τ_b"
    tau_help = (
        f"The share of wrong guesses about the {direction}' group that knowing a {known}'s "
        "group saves (Eq. 5). It falls as k rises, so compare it only at one k."
    )
    chi_help = "The blocks' χ² (Eq. 2) as a share of the whole table's (Eq. 1)."
    metric = partial(st.metric, width=150)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        metric("Co-clusters", count, help="Each is a group of documents with its own words.")
        metric(tau_title, f"{trace.tau_b(direction):.3f}", help=tau_help)
        metric("χ² kept", f"{trace.chi_squared_kept:.1%}", help=chi_help)
        metric("Generations", f"{trace.curves.generations:,}", help="Over all of its searches.")
        if trace.stopped:
            st.button("Run to the end", icon=":material/play_arrow:", on_click=run_to_the_end)
    for note in study.clustering.notes:
        st.info(md(note), icon=":material/info:")


def show_checkerboard(study: Study, trace: GeneticTrace) -> None:
    rows, columns = trace.table.cells.shape
    before, after = st.columns([4, 5], gap="medium")
    with before:
        caption = "**Before.** A row is a document and a column a word; ink is use."
        if max(rows, columns) > figures.MOST_PIXELS:
            caption += " Neighbouring cells are pooled."
        show_chart(figures.checkerboard(trace), caption, key="table-before")
    with after:
        caption = "**After.** The same table, reordered. A good co-cluster holds its rows' ink."
        figure = figures.checkerboard(trace, fitted_labels(study), study.clustering.colours)
        show_chart(figure, caption, key="table-after")
    if rows < len(study.corpus):
        st.caption(
            f"The table holds {rows:,} of {len(study.corpus):,} documents: landmarks, with repeats "
            "counted once. The rest were placed by the classifier."
        )
    if study.current.edits:
        st.caption("The table, words and documents are as the search left them, before your edits.")


def show_contents(study: Study, trace: GeneticTrace) -> None:
    run, labels = study.current.run, fitted_labels(study)
    words = word_table(trace, run.features.vectoriser.vocabulary.spellings)
    share = partial(st.column_config.ProgressColumn, format="percent", step=0.01)
    columns = {
        "Own words": share(help="The share of its rows' ink in its own block."),
        "Nearest": st.column_config.TextColumn(help="By χ² distance between profiles (Eq. 3)."),
        "Used here": share(help="The share of its use in this co-cluster."),
        "χ² distance": st.column_config.NumberColumn(
            format="%.1f", help="From the profile of all the co-cluster's words (Eq. 4)."
        ),
        "cluster": None,
    }
    summary = block_summary(trace, words, labels, run.clustering.sizes)
    st.dataframe(summary, hide_index=True, column_config=columns)
    number = view_state.choice(st.selectbox, "cluster", "Look inside", labels, width=420)
    left, right = st.columns([2, 3], gap="medium")
    left.markdown("**Its words**, the most overused here first")
    own = words[words["cluster"] == number]
    left.dataframe(own, hide_index=True, column_config=columns, height=460)
    right.markdown("**Its documents**, the most typical first")
    with right, st.container(height=460):
        document_list(study, run.clustering.rows_of(number), "cocluster", list(own["Word"][:30]))


def show_confusion(study: Study) -> None:
    column = study.corpus.truth_column
    if column is None:
        st.caption("Choose a column of true topics on the Corpus page to see a confusion matrix.")
        return
    matching = match_topics(study.corpus.table[column], study.clustering.assignments)
    caption = (
        f"Documents by cluster and by “{md(column)}”. Matched one to one, along the diagonal, "
        f"**{matching.accuracy:.1%}** of {matching.judged:,} are right."
    )
    show_chart(figures.confusion_chart(matching, study.clustering.labels), caption, key="confusion")


@dataclass(frozen=True, eq=False)
class Search:
    """Enough of a run to compare it, after the study has replaced it with the next."""

    number: int
    settings: Settings
    values: dict[str, object]
    curves: Curves
    found: int
    """How many co-clusters."""
    tau_b: float
    stopped: bool

    @property
    def name(self) -> str:
        return f"Run {self.number}" + " (stopped)" * self.stopped


def searches(study: Study) -> list[Search]:
    """The current one first, then the latest. One that was stopped and went on is one search."""
    kept = current_session().page_data
    seen, forgotten = kept.setdefault(_SEARCHES, {}), kept.get(_FORGOTTEN, ())
    for entry in study.runs:
        if entry.id not in forgotten and entry.run.settings not in seen:
            _remember(seen, entry)
    if not _remember(seen, study.current):
        return []
    return list(reversed(seen.values()))[:_KEPT]


def show_curves(found: list[Search], trace: GeneticTrace) -> None:
    """`trace` is that of the first search."""
    runs = {each.name: each.curves for each in found}
    left, right = st.columns([3, 2], gap="medium")
    with left:
        caption = "Solid: the best candidate. Dotted: the mean."
        if any(curves.search.any() for curves in runs.values()):
            caption += " The paper preset starts afresh for each co-cluster."
        caption = " ".join([caption, *curve_notes(trace, found[0].settings)])
        show_chart(figures.fitness_chart(runs, found[0].tau_b), caption, key="fitness")
    with right:
        caption = "The share of genes that differ from the best candidate's. Near 0, all are alike."
        show_chart(figures.diversity_chart(runs), caption, key="diversity")


def show_comparison(study: Study, found: list[Search]) -> None:
    if len(found) == 1:
        st.caption(
            "Change the population, crossover or mutation in the sidebar, and the new run is "
            "drawn over this one."
        )
        return
    table, decimals = _differences(found), st.column_config.NumberColumn(format="%.3f")
    scores = [name for name in table if name.startswith("τ_b of ")]
    st.dataframe(table, column_config=dict.fromkeys(scores, decimals), placeholder="–")
    if len(scores) > 1:
        st.caption("Fewer co-clusters give a higher τ_b, so compare runs only within one column.")
    with st.container(horizontal=True, gap="xsmall"):
        for earlier in (each for each in found[1:] if not each.stopped):
            label = f"Back to run {earlier.number}"
            st.button(label, on_click=current_session().use, args=(earlier.settings,))
        st.button("Clear earlier runs", on_click=_forget, args=(study,), type="tertiary")


def _remember(seen: dict[Settings, Search], entry: StudyRun) -> bool:
    """As the latest search, if the run had one."""
    settings, fitted = entry.run.settings, entry.run.clustering
    if not isinstance(trace := fitted.trace, GeneticTrace) or not len(trace.curves.best):
        return False
    number = seen.pop(settings).number if settings in seen else len(seen) + 1
    values = {name: fitted.resolved.get(name, getattr(settings, name)) for name in DECLARATIONS}
    outcome = trace.count, trace.tau_b(settings.direction), trace.stopped
    seen[settings] = Search(number, settings, values, trace.curves, *outcome)
    return True


def _differences(found: list[Search]) -> pd.DataFrame:
    columns: dict[str, list[object]] = {
        declared.title: [_shown(each.values[name]) for each in found]
        for name, declared in DECLARATIONS.items()
        if name in _ALWAYS_LISTED or len({getattr(each.settings, name) for each in found}) > 1
    }
    columns["Generations"] = [each.curves.generations for each in found]
    for count in sorted({each.found for each in found}):
        scores = [each.tau_b if each.found == count else nan for each in found]
        columns[f"τ_b of {count} co-cluster{'s' * (count > 1)}"] = [*scores]
    return pd.DataFrame(columns, index=[each.name for each in found])


def _shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, tuple) else "off" if value is None else str(value)


def _forget(study: Study) -> None:
    kept = current_session().page_data
    kept |= {_SEARCHES: {}, _FORGOTTEN: {each.id for each in study.runs}}
