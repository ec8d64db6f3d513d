"""The numbers and charts of each step: CEDL's stages, then one generation of the genetic search."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from cedl_core.arrays import Matrix
from cedl_core.dashboard.labels import show_rules
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.dashboard.widgets.page import empty_state
from cedl_core.dashboard.widgets.safe_text import cluster_html, md
from cedl_core.figures.coclustering import fitness_chart
from cedl_core.figures.lesson import MOST_NUMBERED, chromosome_chart, matrix_chart, space_chart
from cedl_core.figures.similarity import eigenvalue_chart
from cedl_core.lesson import arithmetic
from cedl_core.lesson.arithmetic import Working, first_order, second_order
from cedl_core.lesson.generation import Generation
from cedl_core.lesson.stages import Walk

_DECIMALS = st.column_config.NumberColumn(format="%.3f")
_NO_PHRASES = "No noun phrase", "Labels will be single words. Try adding “fresh orange juice”."


def _documents(walk: Walk) -> None:
    weights = walk.inputs["X_dw"]
    st.markdown(f"**Word weights**, $X_{{dw}}$, with n = {len(weights)}")
    caption = "On its side, so that every word fits: a column is a document. Blank is 0."
    if len(walk.documents) < len(walk.result):
        caption += " Repeats, and documents with no words, are left out."
    show_chart(matrix_chart(_with_df(weights).T), caption, key="X_dw")


def _with_df(weights: pd.DataFrame) -> pd.DataFrame:
    users = (weights > 0).sum()
    return weights.set_axis([f"{name} (df {df})" for name, df in users.items()], axis=1)


def _phrases(walk: Walk) -> None:
    if walk.ranked.empty:
        return empty_state(*_NO_PHRASES)
    st.dataframe(
        walk.ranked,
        hide_index=True,
        column_config={"C-value": _DECIMALS, "Nested in": {"width": 240}},
        height="content",
    )
    dp, pw, pd_ = (walk.inputs[name] for name in ("X_dp", "X_pw", "F_pd"))
    st.markdown("**Phrase weights**, $X_{dp}$")
    caption = "On its side. A phrase is weighed as a word is, by its own tf and df."
    show_chart(matrix_chart(_with_df(dp).T), caption, key="X_dp")
    st.markdown("**Where each phrase occurs**, $F_{pd}$")
    show_chart(matrix_chart(pd_), "1 if the document holds the phrase.", key="F_pd")
    st.markdown("**The phrases' words**, $X_{pw}$")
    caption = "On its side, without the words that no phrase has. Words keep their documents' df."
    show_chart(matrix_chart(pw.loc[:, pw.any().to_numpy()].T), caption, key="X_pw")
    return None


def _similarity(walk: Walk) -> None:
    _matrix(walk, "S0")
    _work_out(walk, first_order)


def _neighbours(walk: Walk) -> None:
    names = list(walk.similarities)
    name = view_state.choice(
        st.segmented_control, "lesson_matrix", "Matrix", names, names[-1],
        label_visibility="collapsed",
    )  # fmt: skip
    _matrix(walk, name)
    _work_out(walk, second_order)


def _matrix(walk: Walk, name: str) -> None:
    matrix = walk.similarities[name]
    caption = f"{name}. Documents come first, then phrases. Bluer is more alike; blank is 0."
    if len(matrix) > MOST_NUMBERED:
        caption += " Point at a cell to read it."
    show_chart(matrix_chart(matrix, len(walk.documents)), caption, key="matrix")


def _work_out(walk: Walk, work: Callable[[Walk, int, int], Working]) -> None:
    names = list(walk.places.index)
    st.subheader("Work out a cell", anchor=False)
    with st.container(horizontal=True):
        pair = [
            view_state.choice(st.selectbox, f"lesson_{side.lower()}", side, names, usual, width=240)
            for side, usual in (("Row", "D1"), ("Column", "D3"))
        ]
    working = work(walk, *map(names.index, pair))
    for number, cosine in enumerate(working.cosines):
        st.markdown(f"Their rows of ${cosine.source}$")
        terms = pd.concat([cosine.rows.T, cosine.products.rename("Product")], axis=1)
        left, right = st.columns([3, 2], vertical_alignment="center")
        with left:
            show_chart(matrix_chart(terms), "", key=f"terms-{number}")
        right.latex(cosine.equation)
        right.caption(
            "The sum of the products, over the two lengths. A length is the square root of the "
            "sum of the squares."
        )
    st.latex(working.equation)


def _embedding(walk: Walk) -> None:
    _space(walk, clustered=False)
    caption = "The eigenvalues kept: each is the weight of one dimension."
    chart = eigenvalue_chart(walk.eigenvalues, len(walk.eigenvalues)).update_xaxes(dtick=1)
    show_chart(chart, caption, key="eigenvalues")
    titles = [f"{z} · λ {each:.3f}" for z, each in zip(walk.places, walk.eigenvalues, strict=True)]
    caption = "Z: each row is one point. S times a column gives that column times its λ."
    show_chart(matrix_chart(walk.places.set_axis(titles, axis=1)), caption, key="places")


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
    caption = "W, and b below it. A value above is the phrase's row of Z times a column, plus b."
    show_chart(matrix_chart(walk.boundaries), caption, key="boundaries")
    return None


def _labels(walk: Walk) -> None:
    columns = dict.fromkeys(("Σ cos", "Discriminant", "Confidence", "Score"), _DECIMALS)
    columns["Closeness"] = st.column_config.NumberColumn(format="%.4f")
    for number, funnel in enumerate(walk.funnels):
        st.html(f"<b>{cluster_html(number, f'Cluster {number + 1}: {funnel.label}')}</b>")
        st.markdown(md(arithmetic.verdict(walk, number)))
        table = arithmetic.score_table(walk, number)
        st.dataframe(table, hide_index=True, column_config=columns, placeholder="")
        with st.expander(f"The cosines and rules, for cluster {number + 1}"):
            caption = "Cosines of rows of Z. Each phrase's add up to its Σ cos."
            show_chart(matrix_chart(arithmetic.cosines(walk, number)), caption, f"cosines-{number}")
            show_rules(funnel)


def _verification(walk: Walk) -> None:
    for note in walk.clustering.notes:
        st.info(md(note), icon=":material/info:")
    st.dataframe(walk.result, height="content", column_config={"Text": {"width": 280}})
    caption = (
        "The cosine of each document with the label of each k-means cluster, from their rows of "
        "Z. A cluster's *c* is the highest among its own documents."
    )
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


def show_generation(generation: Generation) -> None:
    brood, parents, children = generation.brood, generation.parent_names, generation.child_names
    st.subheader("The population", anchor=False)
    chart = chromosome_chart(generation, generation.parents, _scored(parents, generation.fitness))
    show_chart(chart, "A row is a candidate: its document bits, then its word bits.", "parents")
    fittest = int(generation.fitness.argmax())
    with st.expander(f"Why {parents[fittest]} scores {generation.fitness[fittest]:.3f}"):
        caption = "The lexical table: how often each document uses each of the commonest words."
        show_chart(matrix_chart(generation.table), caption, key="lexical-table")
        st.dataframe(generation.best_blocks, width="content")
        st.caption(
            "Its bits sum that table into these four blocks. Over their total, they are *f*. "
            "Inverting all its word bits would swap the columns and score the same."
        )

    st.subheader("1. Selection", anchor=False)
    st.dataframe(generation.tournaments, height="content")
    st.caption("Each parent is the fittest of a few candidates drawn at random.")

    st.subheader("2. Crossover", anchor=False)
    pairs = zip(children, brood.parents.tolist(), strict=True)
    names = [f"{child} = {parents[first]} + {parents[second]}" for child, (first, second) in pairs]
    chart = chromosome_chart(generation, brood.crossed, names, generation.from_second_parent)
    caption = "Blue comes from the first parent; orange, after each string's cut, from the second."
    show_chart(chart, caption, key="crossover")

    st.subheader("3. Mutation", anchor=False)
    names = _scored(children, generation.new_fitness)
    chart = chromosome_chart(generation, brood.children, names, generation.flipped)
    caption = (
        f"Orange bits flipped: {generation.flipped.sum()} in all. This is the next population."
    )
    show_chart(chart, caption, key="mutation")

    st.subheader("So far", anchor=False)
    caption = "Solid: the best candidate, which never gets worse. Dotted: the mean."
    show_chart(fitness_chart({"Search": generation.curves}), caption, key="lesson-fitness")


def _scored(names: Sequence[str], fitness: Matrix) -> list[str]:
    return [f"{name} · τ {score:.3f}" for name, score in zip(names, fitness, strict=True)]
