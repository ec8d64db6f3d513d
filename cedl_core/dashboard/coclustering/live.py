"""A search under way: its curves as they grow, and a stop that keeps the best so far."""

from functools import partial
from typing import Any

import streamlit as st

from cedl_core.cache import Stage, StageCache
from cedl_core.cocluster.evolution import Interim
from cedl_core.cocluster.pipeline import cluster
from cedl_core.corpus import Corpus
from cedl_core.dashboard.runtime.jobs import HEAVY, LIGHT, Job
from cedl_core.dashboard.runtime.runs import start_run
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.figures.coclustering import curve_table
from cedl_core.figures.palette import ACCENT, SECOND
from cedl_core.methods import Run
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.progress import Progress
from cedl_core.settings import Settings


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
    table, (left, right) = curve_table(curves), st.columns([3, 2], gap="medium")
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
        session.job = start_run(session.corpus, session.settings, session.cache, HEAVY)


def _concluded(
    corpus: Corpus, settings: Settings, cache: StageCache, interim: Interim, progress: Progress
) -> Run:
    prepared = prepare(corpus, settings, Stage(cache, progress), Supplied(), offer_ks=True)
    return Run(settings, prepared.features, cluster(prepared, interim))
