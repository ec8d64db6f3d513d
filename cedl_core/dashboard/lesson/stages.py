"""The numbers that each CEDL step of the lesson shows."""

from collections.abc import Callable

import streamlit as st

from cedl_core.dashboard import view_state
from cedl_core.dashboard.charts import show_chart
from cedl_core.dashboard.funnel_view import show_rules
from cedl_core.dashboard.page import empty_state
from cedl_core.dashboard.safe_text import cluster_html, md
from cedl_core.figures.funnel import contenders, phrase_table
from cedl_core.figures.lesson import matrix_chart, space_chart
from cedl_core.figures.similarity import eigenvalue_chart
from cedl_core.lesson.stages import Walk

_WORDS_SHOWN = 24
_DECIMALS = st.column_config.NumberColumn(format="%.2f")
_NO_PHRASES = "No noun phrase", "Labels will be single words. Try adding “fresh orange juice”."


def _documents(walk: Walk) -> None:
    shown, words = walk.weights.iloc[:, :_WORDS_SHOWN], walk.weights.shape[1]
    caption = f"The commonest {shown.shape[1]} of {words} words. Each whole row has length 1."
    if len(walk.documents) < len(walk.result):
        caption += " Repeats, and documents with no words, have no row."
    show_chart(matrix_chart(shown), caption, key="word-weights")


def _phrases(walk: Walk) -> None:
    if walk.ranked.empty:
        return empty_state(*_NO_PHRASES)
    st.dataframe(
        walk.ranked,
        hide_index=True,
        column_config={"C-value": _DECIMALS, "Nested in": {"width": 240}},
        height="content",
    )
    return None


def _similarity(walk: Walk, name: str = "S0") -> None:
    caption = f"{name}. Documents come first, then phrases. Bluer is more alike; blank is 0."
    show_chart(matrix_chart(walk.similarities[name], len(walk.documents)), caption, key="matrix")


def _neighbours(walk: Walk) -> None:
    names = list(walk.similarities)
    name = view_state.choice(
        st.segmented_control, "lesson_matrix", "Matrix", names, names[-1],
        label_visibility="collapsed",
    )  # fmt: skip
    _similarity(walk, name)


def _embedding(walk: Walk) -> None:
    _space(walk, clustered=False)
    caption = "The eigenvalues kept: each is the weight of one dimension."
    chart = eigenvalue_chart(walk.eigenvalues, len(walk.eigenvalues)).update_xaxes(dtick=1)
    show_chart(chart, caption, key="eigenvalues")
    show_chart(matrix_chart(walk.places.T), "Z: each column is one point.", key="places")


def _clusters(walk: Walk) -> None:
    _space(walk, clustered=True)
    st.dataframe(walk.result[["Text", "By k-means"]], height="content")


def _space(walk: Walk, clustered: bool) -> None:
    # The first dimension mostly holds what all objects share, and tells topics apart least.
    axes = ("z2", "z3") if walk.places.shape[1] > 2 else ("z1", "z2")
    caption = "Two of the dimensions. A tag names the points beside it; point at one to read it."
    show_chart(space_chart(walk, clustered, axes), caption, key="space")


def _topic_phrases(walk: Walk) -> None:
    if not walk.phrases:
        return empty_state(*_NO_PHRASES)
    caption = "Each phrase's discriminant value. Above 0 (blue), it is a topic phrase there."
    show_chart(matrix_chart(walk.discriminants), caption, key="discriminants")
    return None


def _labels(walk: Walk) -> None:
    scores = dict.fromkeys(("Closeness", "Confidence", "Score"), _DECIMALS)
    for number, funnel in enumerate(walk.funnels):
        st.html(f"<b>{cluster_html(number, f'Cluster {number + 1}: {funnel.label}')}</b>")
        table = phrase_table(funnel, walk.phrases, contenders(funnel, len(walk.phrases)))
        st.dataframe(table.drop(columns="Reached"), hide_index=True, column_config=scores)
        with st.expander(f"The rules, for cluster {number + 1}"):
            show_rules(funnel)


def _verification(walk: Walk) -> None:
    for note in walk.clustering.notes:
        st.info(md(note), icon=":material/info:")
    st.dataframe(walk.result, height="content", column_config={"Text": {"width": 280}})
    caption = "The cosine of each document with the label of each k-means cluster."
    show_chart(matrix_chart(walk.relevance.T), caption, key="relevance")


STEPS: dict[str, Callable[[Walk], None]] = {
    "Documents": _documents,
    "Phrases": _phrases,
    "Similarity": _similarity,
    "Neighbours": _neighbours,
    "Embedding": _embedding,
    "Clusters": _clusters,
    "Topic phrases": _topic_phrases,
    "Labels": _labels,
    "Verification": _verification,
}
