"""The heatmaps of the Similarity page."""

from functools import partial

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import cluster_html, show_chart
from cedl_core.dashboard.widgets.progress import computed
from cedl_core.figures.similarity import (
    MOST_PIXELS,
    Arrangement,
    by_cluster,
    by_topic,
    heatmap,
    similarity_pictures,
)
from cedl_core.methods import Run
from cedl_core.study import Study

_STEPS = {
    "S0": ("the raw similarities", "Documents and phrases linked with the weights w1–w3 (Eq. 5)."),
    "S0 ∘ N": ("nearest neighbours", "Each keeps its {h1:,} strongest links (h1, Eq. 6)."),
    "S1": ("shared neighbours", "Two are alike if their neighbours are (Eq. 7)."),
    "S": (
        "what is clustered",
        "Each keeps its {h2:,} strongest shared-neighbour links (h2, Eq. 8).",
    ),
}
_MOST_IN_LEGEND = 100


def choose_arrangement(study: Study) -> Arrangement:
    truth = study.corpus.truth_column
    if not truth:
        view_state.forget("order")
    order = view_state.choice(
        st.segmented_control,
        "order",
        "Order by",
        ["Cluster", "True topic"],
        disabled=not truth,
        help=None if truth else "Choose a true-topic column on the Corpus page to order by it.",
    )
    if truth and order == "True topic":
        return by_topic(study.current.run, study.corpus.table[truth])
    return by_cluster(study.current.run, study.clustering)


def show_heatmaps(run: Run, arrangement: Arrangement, every_step: bool) -> None:
    trace = run.clustering.trace
    key = (
        trace.candidates,
        trace.sharpening,
        arrangement.objects[arrangement.order].tobytes(),
        arrangement.groups.tobytes(),
    )
    work = partial(similarity_pictures, run, arrangement, current_session().cache)
    pictures = computed("similarity", key, work)
    if pictures is None:
        return
    names = list(pictures) if every_step else ["S0", "S"]
    for first in range(0, len(names), 2):
        for column, name in zip(st.columns(2), names[first : first + 2], strict=True):
            picture, (title, meaning) = pictures[name], _STEPS[name]
            caption = (
                f"{meaning.format(**vars(trace.sharpening))} **{picture.linked:.0%}** of pairs are "
                f"linked; **{picture.within:.0%}** of the documents' similarity is within a group."
            )
            with column:
                st.subheader(f"{name}: {title}", anchor=False)
                show_chart(heatmap(picture, arrangement), caption, key=f"similarity-{name}")
    _show_legend(arrangement)
    st.caption(_how_to_read(run, arrangement))


def _show_legend(arrangement: Arrangement) -> None:
    named = list(arrangement.names.items())
    entries = [
        cluster_html(group, name[:80], arrangement.colours)
        for group, name in named[:_MOST_IN_LEGEND]
    ]
    if len(named) > _MOST_IN_LEGEND:
        entries.append(f"and {len(named) - _MOST_IN_LEGEND:,} more")
    spans = "".join(f"<span>{entry}</span>" for entry in entries)
    st.html(f'<div class="cedl-legend">{spans}</div>')


def _how_to_read(run: Run, arrangement: Arrangement) -> str:
    shown, size = arrangement.documents, len(arrangement.order)
    rows = len(run.clustering.assignments)
    documents = f"all {rows:,} documents"
    if shown < rows:
        documents = f"the {shown:,} landmarks that stand for the {rows:,} documents"
    if shown < (landmarks := len(run.features.landmarks)):
        documents = f"a sample of {shown:,} of the {landmarks:,} documents that were fitted"
    pooled = " Neighbouring cells are averaged." if size > MOST_PIXELS else ""
    return (
        "Brighter is more alike, and a bright square on the diagonal is a group that holds "
        f"together. Shown are {documents}, then {size - shown:,} phrases.{pooled}"
    )
