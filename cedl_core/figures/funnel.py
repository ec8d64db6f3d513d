"""How a cluster's label was narrowed down, as charts and tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cedl_core.figures.layout import plain, styled, wrapped
from cedl_core.figures.palette import MUTED, translucent
from cedl_core.labelling.funnel import Funnel, rank

_WEIGHTS = (0.0, 0.5, 1.0, 2.0, 5.0)
_RANKS = 6


def funnel_chart(funnel: Funnel, colour: str) -> go.Figure:
    levels = funnel.levels()
    counts = np.array([len(passed) for passed in levels.values()])
    widths = np.log1p(counts)
    shades = [translucent(colour, opacity) for opacity in np.linspace(0.3, 1, len(levels))]
    bars = go.Bar(
        y=list(levels),
        x=widths,
        base=-widths / 2,
        orientation="h",
        marker_color=shades,
        text=[f"<b>{count:,}</b>" for count in counts],
        textposition="outside",
        cliponaxis=False,
        hovertext=["Every candidate phrase.", *(wrapped(rule, 50) for rule in funnel.rules)],
        hoverinfo="text",
    )
    reach = max(widths.max(), 1) / 2
    figure = go.Figure(bars).update_xaxes(visible=False, range=[-reach, reach * 1.3])
    figure.update_yaxes(autorange="reversed", showgrid=False)
    return styled(figure, 230, bargap=0.15, margin_t=4)


def score_chart(
    funnel: Funnel, texts: Sequence[str], colour: str, a: float, asked: Sequence[int] = ()
) -> go.Figure:
    """Each topic phrase by its two scores. `asked` are phrases to point out."""
    styles = {
        "Topic phrases": {"color": translucent(MUTED, 0.55), "size": 6},
        "Top phrases": {"color": colour, "size": 9, "symbol": "circle-open", "line_width": 2},
        "Final candidates": {"color": colour, "size": 10},
        "Label": {"color": colour, "size": 19, "symbol": "star"},
    }
    figure = go.Figure(_cut_off(funnel, a))
    up = funnel.scoring.confidence.lower()
    levels = [np.asarray(funnel.levels()[name], int) for name in styles]
    for place, (name, marker) in enumerate(styles.items()):
        further = np.concatenate([np.zeros(0, int), *levels[place + 1 :]])
        phrases = np.setdiff1d(levels[place], further)
        figure.add_scatter(
            x=funnel.closeness[phrases],
            y=funnel.confidence[phrases],
            text=[plain(funnel.text(phrase, texts)) for phrase in phrases],
            name=name,
            mode="markers",
            marker=marker,
            hovertemplate=f"%{{text}}<br>closeness %{{x:.2f}}, {up} %{{y:.2f}}<extra></extra>",
        )
    named = dict.fromkeys([*funnel.chosen, *asked])
    widest = funnel.closeness[[*funnel.topic, *named]].max(initial=0) or 1
    for place, phrase in enumerate(sorted(named, key=lambda each: funnel.closeness[each])):
        x, y, reach = funnel.closeness[phrase], funnel.confidence[phrase], 36 + 34 * place
        text = wrapped(funnel.text(phrase, texts))
        figure.add_annotation(
            x=x, y=y, text=text, arrowcolor=MUTED, arrowwidth=1, standoff=8,
            xanchor="right" if x > widest / 2 else "left", ax=0, ay=reach if y > 0.5 else -reach,
        )  # fmt: skip
    figure.update_xaxes(title=funnel.scoring.axes[0], range=[-0.03 * widest, 1.06 * widest])
    figure.update_yaxes(title=funnel.scoring.axes[1], range=[-0.03, 1.06])
    return styled(figure, 400)


def phrase_table(funnel: Funnel, texts: Sequence[str], phrases: Sequence[int]) -> pd.DataFrame:
    scores = {
        "Similarity": funnel.similarity,
        "Coverage": funnel.coverage,
        "Closeness": funnel.closeness,
        funnel.scoring.confidence: funnel.confidence,
        "Score": funnel.scores,
    }
    return pd.DataFrame({
        "Phrase": [funnel.text(phrase, texts) for phrase in phrases],
        **{name: each[list(phrases)] for name, each in scores.items() if each is not None},
        "Reached": [funnel.reached(phrase) for phrase in phrases],
        "Why": [_without_rules(funnel, funnel.fate(phrase)) for phrase in phrases],
    })  # fmt: skip


def contenders(funnel: Funnel, most: int) -> list[int]:
    """The topic phrases, those that went furthest first."""
    furthest_first = [*funnel.chosen, *funnel.final, *funnel.top, *funnel.topic[:most]]
    return list(dict.fromkeys(map(int, furthest_first)))[:most]


def ranking_by_weight(funnel: Funnel, texts: Sequence[str], a: float) -> pd.DataFrame:
    """The best topic phrases by Eq. 16, with a column for each of several values of a."""
    columns = {}
    for weight in sorted({*_WEIGHTS, a}):
        power = weight * funnel.scoring.power
        _, ranked = rank(funnel.closeness, funnel.confidence, funnel.topic, power)
        title = f"a = {weight:g}" + (" (now)" if weight == a else "")
        columns[title] = [funnel.text(phrase, texts) for phrase in ranked[:_RANKS]]
    return pd.DataFrame(columns)


def _without_rules(funnel: Funnel, fate: str) -> str:
    """The rules stand beside the table, and would fill every row of it."""
    for rule in funnel.rules:
        fate = fate.removesuffix(f" {rule}")
    return fate


def _cut_off(funnel: Funnel, a: float) -> go.Scatter:
    """Where the two scores together equal the score of the weakest top phrase."""
    least = funnel.scores[funnel.top].min() if len(funnel.top) else np.nan
    confidence = np.linspace(0.01, 1.06, 100)
    closeness = least / confidence ** (a * funnel.scoring.power)
    seen = closeness <= 1.2
    line = {"color": MUTED, "dash": "dot", "width": 1.5}
    return go.Scatter(
        x=closeness[seen], y=confidence[seen], mode="lines", line=line, hoverinfo="skip",
        showlegend=False,
    )  # fmt: skip
