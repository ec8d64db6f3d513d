"""The parts of the How it works page: each step's text and sliders, and its numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from cedl_core.arrays import Matrix
from cedl_core.dashboard.frame.sidebar import show_link
from cedl_core.dashboard.labels import show_rules
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.address import link_to_page
from cedl_core.dashboard.widgets.page import cluster_html, empty_state, md, show_chart
from cedl_core.figures.coclustering import fitness_chart
from cedl_core.figures.lesson import MOST_NUMBERED, chromosome_chart, matrix_chart, space_chart
from cedl_core.figures.similarity import eigenvalue_chart
from cedl_core.lesson import arithmetic
from cedl_core.lesson.arithmetic import Working, first_order, second_order
from cedl_core.lesson.generation import LAST_GENERATION, Generation, GeneticChoices
from cedl_core.lesson.stages import DOCUMENTS, Choices, Walkthrough, document_name
from cedl_core.settings import DECLARATIONS, Declaration

_TEXTS, _EXAMPLES = "lesson-texts", "\n".join(DOCUMENTS)
_SIDEBAR_STYLE = """<style>
.st-key-settings, div:has(> .st-key-settings) { display: none }
.cedl-lesson p { font-size: 0.85rem; line-height: 1.3; margin: 0 0 0.6rem; overflow-wrap: anywhere }
</style>"""
_DEFAULTS = vars(Choices()) | vars(GeneticChoices())
_COUNT = {"kind": int, "low": 1, "high": 30, "step": 1, "help": "How many each object keeps."}
_SMALLER: dict[str, dict[str, Any]] = {
    "m": {"high": 30, "step": 1},
    "h1": _COUNT,
    "h2": _COUNT,
    "l": {"high": 12},
    "k": {"high": 8, "help": "How many clusters k-means looks for."},
    "m_star": {"high": 10},
    "population": {"high": 16, "help": "How many candidates evolve together."},
    "tournament": {"high": 4},
    "mutation": {"step": 0.01, "help": "The chance that each bit flips."},
    "seed": {"high": 20},
}
_SLIDERS = {
    "generation": Declaration(
        "Generation", "Which generation to watch being bred.", int, 1, 1, LAST_GENERATION, 1
    ),
    **{name: replace(each, **_SMALLER.get(name, {})) for name, each in DECLARATIONS.items()},
}
_DECIMALS = st.column_config.NumberColumn(format="%.3f")
_NO_PHRASES = "No noun phrase", "Labels will be single words. Try adding “fresh orange juice”."


@dataclass(frozen=True)
class Note:
    """`parts` are Markdown, or LaTeX where they begin with $$."""

    parts: tuple[str, ...]
    sliders: tuple[str, ...] = ()
    try_this: str = ""


# fmt: off
NOTES = {
    "Documents": Note((
        "CEDL groups documents and names each group with a phrase. These tabs take the "
        "documents here through the method as published, then through one generation of the "
        "genetic search.",
        "Each document first becomes a row of word weights, $X_{dw}$. Stop words go, and a word "
        "weighs more if the document repeats it (tf), and if few of the *n* documents use it (df).",
        r"$$(1 + \ln \mathrm{tf}) \left(1 + \ln \frac{1 + n}{1 + \mathrm{df}}\right)",
        "The examples are model-written. **Link to this view**, in the sidebar, carries the tab "
        "and sliders, but not your edits.",
    ), try_this="Add a fourth topic, or a document that belongs to two."),
    "Phrases": Note((
        "**Candidate labels** are noun phrases, ranked by C-value (Eq. 1): long and frequent is "
        "good, but uses inside the longer phrases $T$ count against a phrase.",
        r"$$C = \log_2 |p| \Big(f(p) - \frac{1}{|T|} \sum_{q \in T} f(q)\Big)",
        "The *m* that are kept give three more matrices: $X_{dp}$, $F_{pd}$ and $X_{pw}$.",
    ), ("m",), "Lower *m* until one topic has no phrase left, then look at its label."),
    "Similarity": Note((
        "**Stage 1** treats documents and phrases as objects of one kind. Three similarities "
        "(Eq. 2–4) make one matrix (Eq. 5).",
        r"$$\begin{aligned} S_{dp} &= \tfrac{X_{dp}}{\max X_{dp}} + \cos(X_{dw}, X_{pw}) \\"
        r"S_{dd} &= \cos([X_{dw}, X_{dp}], [X_{dw}, X_{dp}]) \\"
        r"S_{pp} &= \cos(X_{pw}, X_{pw}) + \cos(F_{pd}, F_{pd}) \end{aligned}",
        r"$$S_0 = \begin{bmatrix} w_1 S_{dd} & w_3 S_{dp} \\ w_3 S_{dp}^T & w_2 S_{pp}"
        r"\end{bmatrix}",
    ), ("w1", "w2", "w3"), "Turn *w3* right down: phrases lose touch with their documents."),
    "Neighbours": Note((
        "Weak links are noise. $N$ keeps a link if either end has the other among its $h$ "
        "nearest (Eq. 6). Two objects are then alike if they have like neighbours (Eq. 7), and "
        "that is pruned again (Eq. 8).",
        r"$$\begin{aligned} A &= S_0 \circ N(S_0, h_1) \\ S_1 &= \cos(A, A) \\"
        r"S &= S_1 \circ N(S_1, h_2) \end{aligned}",
    ), ("h1", "h2"), "At *h1* = 2 topics break up; at 20 they bleed into each other."),
    "Embedding": Note((
        "The $l$ leading eigenvectors of $S$ give every document and phrase a point, such that "
        "products of points are as near $S$ as they can be (Eq. 9–10).",
        r"$$\min_Z \lVert S - ZZ^T \rVert_F^2 \;\Rightarrow\; Z = P_l \Sigma_l^{1/2}",
    ), ("l",), "Find where the eigenvalues drop, lower *l* to there, and look at the labels."),
    "Clusters": Note((
        "**Stage 2** runs k-means on the documents' points. Phrases take no part, but they lie "
        "in the same space, near the documents that they describe.",
        r"$$\min \sum_{i=1}^{k} \sum_{z \in U_i} \lVert z - \mu_i \rVert^2",
    ), ("k",), "Ask for 2 clusters, then 5, and see what stage 5 makes of them."),
    "Topic phrases": Note((
        "**Stage 3** learns a boundary between each cluster's documents and the rest, by "
        "Fisher's discriminant (Eq. 13). Phrases on the cluster's side are its topic phrases "
        "(Eq. 14).",
        r"$$Y_p = \operatorname{sgn}(Z_p W + \mathbf{1} b^T)",
        "It has no setting of its own: it follows from the space and the clusters.",
    )),
    "Labels": Note((
        "**Stage 4** scores each topic phrase by its closeness to the cluster's documents "
        "(Eq. 15) and by the discriminant's confidence (Eq. 16). Each is divided by its highest, "
        "after a shift if any is below 0.",
        r"$$\begin{aligned} \mathrm{score}_1 &= \cos(Z_p, Z_d)\,\mathbf{1} \\"
        r"\mathrm{score} &= \mathrm{score}_1 \circ \mathrm{score}_2^{\,a} \end{aligned}",
        "The score only picks the top *m\\** phrases. Of those that hold enough of the words "
        "they share, the closest is the label, so it need not have the highest score.",
    ), ("a", "m_star"), "Set *m\\** to 1, and move *a* from 0 to 5."),
    "Verification": Note((
        "**Stage 5** merges clusters with like labels and dissolves tiny ones. A document also "
        "joins another cluster if it is as near that label as the nearest member is (Eq. 17).",
        r"$$c^{(i)} = \max \cos\big(Z_d^{(i)}, z_p^{(i)}\big)",
        "Last, each cluster's least relevant tenth goes to whichever label is nearest.",
    )),
    "Genetic search": Note((
        "A second method groups documents and words together. A candidate is a string of bits: "
        "1 puts a document or word inside the co-cluster. Its fitness is $\\tau_b$ of its block "
        "table (Eq. 5 of that paper): how much a word's side tells about its document's.",
        r"$$\tau_b = \frac{\sum_{ij} f_{ij}^2 / f_{.j} - \sum_i f_{i.}^2}{1 - \sum_i f_{i.}^2}",
    ), ("generation", "population", "tournament", "crossover", "mutation", "seed"),
        "Go to generation 100 with no mutation, then with 0.04, then with 0.3."),
}
# fmt: on


def show_note(note: Note) -> dict[str, Any]:
    """Draws a step's text, and gives the values of its sliders."""
    for part in note.parts:
        if part.startswith("$$"):
            st.latex(part.removeprefix("$$"))
        else:
            st.markdown(part)
    values = {name: _slider(name) for name in note.sliders}
    if note.try_this:
        st.caption(f"**Try this.** {note.try_this}")
    return values


def edit_documents() -> str:
    text = view_state.text(
        st.text_area, _TEXTS, "Documents, one a line", _EXAMPLES, private=True, height="content"
    )
    st.button(
        "Restore the examples",
        icon=":material/restart_alt:",
        disabled=text == _EXAMPLES,
        on_click=view_state.forget,
        args=(_TEXTS,),
    )
    return text


def list_in_sidebar(texts: list[str]) -> None:
    """In place of the study's settings, whose sliders of the same names would mislead."""
    lines = (f"<p><b>{document_name(row)}</b> {escape(text)}</p>" for row, text in enumerate(texts))
    st.sidebar.html(f'<div class="cedl-lesson">{"".join(lines)}{_SIDEBAR_STYLE}</div>')
    with st.sidebar:
        show_link(link_to_page(), "this tab and the sliders")


def _slider(name: str) -> Any:
    declared = _SLIDERS[name]
    low, high, step = (declared.kind(each) for each in (declared.low, declared.high, declared.step))
    return view_state.number(
        st.slider, f"lesson_{name}", declared.title.replace("*", r"\*"), low, high,
        _DEFAULTS[name], step=step, help=declared.help,
    )  # fmt: skip


def _documents(walk: Walkthrough) -> None:
    weights = walk.inputs["X_dw"]
    st.markdown(f"**Word weights**, $X_{{dw}}$, with n = {len(weights)}")
    caption = "On its side, so that every word fits: a column is a document. Blank is 0."
    if len(walk.documents) < len(walk.result):
        caption += " Repeats, and documents with no words, are left out."
    show_chart(matrix_chart(_with_df(weights).T), caption, key="X_dw")


def _with_df(weights: pd.DataFrame) -> pd.DataFrame:
    users = (weights > 0).sum()
    return weights.set_axis([f"{name} (df {df})" for name, df in users.items()], axis=1)


def _phrases(walk: Walkthrough) -> None:
    if walk.ranked.empty:
        empty_state(*_NO_PHRASES)
        return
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


def _similarity(walk: Walkthrough) -> None:
    _matrix(walk, "S0")
    _work_out(walk, first_order)


def _neighbours(walk: Walkthrough) -> None:
    names = list(walk.similarities)
    name = view_state.choice(
        st.segmented_control, "lesson_matrix", "Matrix", names, names[-1],
        label_visibility="collapsed",
    )  # fmt: skip
    _matrix(walk, name)
    _work_out(walk, second_order)


def _matrix(walk: Walkthrough, name: str) -> None:
    matrix = walk.similarities[name]
    caption = f"{name}. Documents come first, then phrases. Bluer is more alike; blank is 0."
    if len(matrix) > MOST_NUMBERED:
        caption += " Point at a cell to read it."
    show_chart(matrix_chart(matrix, len(walk.documents)), caption, key="matrix")


def _work_out(walk: Walkthrough, work: Callable[[Walkthrough, int, int], Working]) -> None:
    names = list(walk.coordinates.index)
    st.subheader("Work out a cell", anchor=False)
    with st.container(horizontal=True):
        pair = [
            view_state.choice(st.selectbox, f"lesson_{side.lower()}", side, names, usual, width=240)
            for side, usual in (("Row", "D1"), ("Column", "D3"))
        ]
    cosines, equation = work(walk, *map(names.index, pair))
    for number, cosine in enumerate(cosines):
        st.markdown(f"Their rows of ${cosine.source}$")
        left, right = st.columns([3, 2], vertical_alignment="center")
        with left:
            show_chart(matrix_chart(cosine.terms), "", key=f"terms-{number}")
        right.latex(cosine.equation)
        right.caption(
            "The sum of the products, over the two lengths. A length is the square root of the "
            "sum of the squares."
        )
    st.latex(equation)


def _embedding(walk: Walkthrough) -> None:
    _space(walk, clustered=False)
    caption = "The eigenvalues kept: each is the weight of one dimension."
    chart = eigenvalue_chart(walk.eigenvalues, len(walk.eigenvalues)).update_xaxes(dtick=1)
    show_chart(chart, caption, key="eigenvalues")
    titles = [
        f"{z} · λ {each:.3f}" for z, each in zip(walk.coordinates, walk.eigenvalues, strict=True)
    ]
    caption = "Z: each row is one point. S times a column gives that column times its λ."
    show_chart(matrix_chart(walk.coordinates.set_axis(titles, axis=1)), caption, key="places")


def _clusters(walk: Walkthrough) -> None:
    _space(walk, clustered=True)
    st.dataframe(walk.result[["Text", "By k-means"]], height="content")


def _space(walk: Walkthrough, clustered: bool) -> None:
    # The first dimension mostly holds what all objects share, and tells topics apart least.
    axes = ("z2", "z3") if walk.coordinates.shape[1] > 2 else ("z1", "z2")
    caption = "Two of the dimensions. A tag names the points beside it; point at one to read it."
    show_chart(space_chart(walk, clustered, axes), caption, key="space")


def _topic_phrases(walk: Walkthrough) -> None:
    if not walk.phrases:
        empty_state(*_NO_PHRASES)
        return
    caption = "Each phrase's discriminant value. Above 0 (blue), it is a topic phrase there."
    show_chart(matrix_chart(walk.discriminants), caption, key="discriminants")
    caption = "W, and b below it. A value above is the phrase's row of Z times a column, plus b."
    show_chart(matrix_chart(walk.boundaries), caption, key="boundaries")


def _labels(walk: Walkthrough) -> None:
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


def _verification(walk: Walkthrough) -> None:
    for note in walk.clustering.notes:
        st.info(md(note), icon=":material/info:")
    st.dataframe(walk.result, height="content", column_config={"Text": {"width": 280}})
    caption = (
        "The cosine of each document with the label of each k-means cluster, from their rows of "
        "Z. A cluster's *c* is the highest among its own documents."
    )
    show_chart(matrix_chart(walk.relevance.T), caption, key="relevance")


STEPS: dict[str, Callable[[Walkthrough], None]] = {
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
    flips = generation.flipped.sum()
    caption = f"Orange bits flipped: {flips} in all. This is the next population."
    show_chart(chart, caption, key="mutation")

    st.subheader("So far", anchor=False)
    caption = "Solid: the best candidate, which never gets worse. Dotted: the mean."
    show_chart(fitness_chart({"Search": generation.curves}), caption, key="lesson-fitness")


def _scored(names: Sequence[str], fitness: Matrix) -> list[str]:
    return [f"{name} · τ {score:.3f}" for name, score in zip(names, fitness, strict=True)]
