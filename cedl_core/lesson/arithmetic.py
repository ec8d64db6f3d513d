"""The lesson's sums, term by term: a similarity (Eq. 2–5 and 7) and a label (Eq. 15–16)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cedl_core.arrays import cosine
from cedl_core.lesson.stages import Walkthrough


class Cosine(NamedTuple):
    source: str
    """The matrix that the rows come from, in LaTeX."""
    terms: pd.DataFrame
    """The two rows on their side, without the places where both are 0, and their products."""
    value: float
    equation: str


Working = tuple[list[Cosine], str]
"""The cosines, and in LaTeX the way from them to the cell."""


def first_order(walk: Walkthrough, first: int, second: int) -> Working:
    """A cell of S0. Objects are counted as in its rows: documents, then phrases."""
    (one, other), count = sorted((first, second)), len(walk.documents)
    dw, dp, pw, pd_ = (walk.inputs[name] for name in ("X_dw", "X_dp", "X_pw", "F_pd"))
    terms: list[str]
    if other < count:
        both = pd.concat([dw, dp.add_prefix("“").add_suffix("”")], axis=1)
        cosines = [_cosine("[X_{dw}, X_{dp}]", both.iloc[[one, other]])]
        weight, symbols, terms = walk.choices.w1, "w_1 S_{dd}", []
    elif one >= count:
        pair = [one - count, other - count]
        cosines = [_cosine("X_{pw}", pw.iloc[pair]), _cosine("F_{pd}", pd_.iloc[pair])]
        weight, symbols, terms = walk.choices.w2, "w_2 S_{pp}", []
    else:
        rows = pd.concat([dw.iloc[[one]], pw.iloc[[other - count]]])
        cosines = [_cosine(r"X_{dw} \text{ and } X_{pw}", rows)]
        share = rf"\tfrac{{{dp.iat[one, other - count]:.3f}}}{{{dp.to_numpy().max():.3f}}}"
        weight, symbols, terms = walk.choices.w3, "w_3 S_{dp}", [share]
    total = " + ".join([*terms, *(f"{each.value:.3f}" for each in cosines)])
    cell = walk.similarities["S0"].iat[one, other]
    return cosines, rf"S_0 = {symbols} = {weight:g} \times ({total}) = {cell:.3f}"


def second_order(walk: Walkthrough, first: int, second: int) -> Working:
    """A cell of S1, and what is left of it in S."""
    cosine = _cosine(r"A = S_0 \circ N", walk.similarities["S0 ∘ N"].iloc[[first, second]])
    before, after = (walk.similarities[name].iat[first, second] for name in ("S1", "S"))
    return [cosine], rf"S_1 = {before:.3f} \qquad S = {after:.3f}"


def _cosine(source: str, rows: pd.DataFrame) -> Cosine:
    """The columns that both rows use come first."""
    users = np.count_nonzero(rows, axis=0)
    rows = rows.iloc[:, np.argsort(-users, kind="stable")[: np.count_nonzero(users)]]
    products, (one, other) = rows.prod().rename("Product"), np.linalg.norm(rows, axis=1)
    value = float(products.sum() / (one * other or 1))
    worked = rf"\frac{{{products.sum():.3f}}}{{{one:.3f} \times {other:.3f}}} = {value:.3f}"
    equation = rf"\cos = {worked if products.any() else 0}"
    return Cosine(source, pd.concat([rows.T, products], axis=1), value, equation)


def cosines(walk: Walkthrough, cluster: int) -> pd.DataFrame:
    """The cluster's topic phrases, best score first, × its documents."""
    phrases = walk.coordinates.iloc[len(walk.documents) + walk.funnels[cluster].topic]
    members = walk.coordinates.iloc[np.flatnonzero(walk.groups == cluster)]
    values = cosine(phrases.to_numpy(), members.to_numpy())
    return pd.DataFrame(values, phrases.index, members.index)


def score_table(walk: Walkthrough, cluster: int) -> pd.DataFrame:
    """Each topic phrase, best score first. The columns follow from each other left to right."""
    funnel = walk.funnels[cluster]
    topic = funnel.topic
    held = np.where(np.isin(topic, funnel.top), walk.common_words[cluster][topic], np.nan)
    return pd.DataFrame({
        "Phrase": [walk.phrases[phrase] for phrase in topic],
        "Σ cos": cosines(walk, cluster).sum(axis=1).to_numpy(),
        "Closeness": funnel.closeness[topic],
        "Discriminant": walk.discriminants.iloc[topic, cluster].to_numpy(),
        "Confidence": funnel.confidence[topic],
        "Score": funnel.scores[topic],
        "Common words": held,
        "Reached": [funnel.reached(phrase) for phrase in topic],
    })  # fmt: skip


def verdict(walk: Walkthrough, cluster: int) -> str:
    """How the label won, which it can do without the highest score."""
    funnel = walk.funnels[cluster]
    if not funnel.chosen:
        return "No phrase would do, so the label is the cluster's word with the highest tf-idf."
    needed = walk.common_words[cluster][funnel.final].min()
    words = "They have no word in common, so all go on."
    if needed:
        words = f"Those with {needed} of the common words ({', '.join(funnel.common_words)}) go on."
    best = funnel.topic[0]
    but = "" if best in funnel.chosen else f", though “{walk.phrases[best]}” has the highest score"
    return (
        f"The score picks the top {len(funnel.top)}. {words} Of these, “{funnel.label}” is the "
        f"closest, so it wins{but}."
    )
