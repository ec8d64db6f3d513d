"""One bar a cluster: its purity, its cohesion, or its stability."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.evaluation.comparison import by_size
from cedl_core.evaluation.measures import Mixtures
from cedl_core.evaluation.scorecard import Internal
from cedl_core.evaluation.stability import DISSOLVES_BELOW, SOLID_FROM, Stability
from cedl_core.figures.layout import height_for, plain, styled, wrapped
from cedl_core.figures.palette import MUTED, cluster_colour

NOT_PLACED = "(in no cluster)"
_MOST_IN_LEGEND = 20
_DIVIDER = {"color": "rgba(0,0,0,0.35)", "width": 0.5}
_LABEL_WIDTH, _ROW_HEIGHT = 40, 32


def purity_bars(found: Mixtures, clustering: Clustering) -> go.Figure:
    """The paper's Figures 4–6, on their side so that every label can be read."""
    numbers = [number for number in [*by_size(clustering), UNPLACED] if number in found.parts]
    bars = [found.parts[number] for number in numbers]
    sizes = [sum(part.count for part in bar) for bar in bars]
    parts = [(row, part) for row, bar in enumerate(bars) for part in bar]
    figure = go.Figure(
        go.Bar(
            orientation="h",
            y=[row for row, _ in parts],
            x=[part.count for _, part in parts],
            base=[end for bar in bars for end in np.cumsum([0, *(p.count for p in bar[:-1])])],
            marker={"color": [cluster_colour(part.topic) for _, part in parts], "line": _DIVIDER},
            hovertext=[
                f"{wrapped(part.name, 60, 3)}<br>{part.count:,} of {sizes[row]:,} documents"
                for row, part in parts
            ],
            hoverinfo="text",
            showlegend=False,
        )
    )
    for topic, name in enumerate(found.topics if len(found.topics) <= _MOST_IN_LEGEND else ()):
        key = {"color": cluster_colour(topic), "symbol": "square", "size": 12}
        figure.add_scatter(x=[None], y=[None], mode="markers", marker=key, name=_short(name))
    notes = [
        f"{bar[0].count / size:.0%} · {_short(bar[0].name)}"
        for bar, size in zip(bars, sizes, strict=True)
    ]
    _frame(figure, numbers, clustering.labels, notes, "Documents", extra=50)
    return figure.update_layout(legend={"itemclick": False, "itemdoubleclick": False})


def cohesion_bars(internal: Internal, clustering: Clustering) -> go.Figure:
    order = np.argsort(-internal.cohesions, kind="stable")
    numbers = internal.clusters[order].tolist()
    notes = [
        f"{internal.cohesions[each]:.2f} · silhouette {internal.silhouettes[each]:.2f}"
        for each in order
    ]
    figure = _bars(numbers, internal.cohesions[order].tolist(), clustering)
    return _frame(figure, numbers, clustering.labels, notes, "Cohesion")


def stability_bars(stability: Stability, clustering: Clustering) -> go.Figure:
    overlaps = {number: float(np.nan_to_num(each)) for number, each in stability.overlaps.items()}
    numbers = sorted(overlaps, key=lambda number: -overlaps[number])
    figure = _bars(numbers, [overlaps[number] for number in numbers], clustering)
    for bound in (DISSOLVES_BELOW, SOLID_FROM):
        figure.add_vline(bound, line={"color": MUTED, "dash": "dot", "width": 1})
    notes = [stability.verdict(number) for number in numbers]
    _frame(figure, numbers, clustering.labels, notes, "Overlap with its best match")
    return figure.update_xaxes(range=[0, 1], tickformat=".0%", dtick=0.25)


def _bars(numbers: Sequence[int], values: Sequence[float], clustering: Clustering) -> go.Figure:
    hover = [f"{plain(clustering.labels[n])}<br>{clustering.sizes[n]:,} documents" for n in numbers]
    colours = list(map(cluster_colour, numbers))
    return go.Figure(
        go.Bar(
            orientation="h",
            y=list(range(len(numbers))),
            x=values,
            marker_color=colours,
            hovertext=hover,
            hovertemplate="%{hovertext}<br>%{x:.2f}<extra></extra>",
            showlegend=False,
        )
    )


def _frame(
    figure: go.Figure,
    numbers: Sequence[int],
    labels: Mapping[int, str],
    notes: Sequence[str],
    axis: str,
    extra: int = 0,
) -> go.Figure:
    """Labels down the left and notes down the right, where no bar can run into them."""
    names = [wrapped(labels.get(number, NOT_PLACED), _LABEL_WIDTH, 2) for number in numbers]
    rows: dict[str, Any] = {
        "tickvals": list(range(len(numbers))),
        "range": [len(numbers) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
        "automargin": True,
    }
    figure.add_scatter(x=[None], y=[None], yaxis="y2", showlegend=False)
    return styled(
        figure,
        height_for(len(numbers), _ROW_HEIGHT) + extra,
        barmode="overlay",
        bargap=0.3,
        xaxis={"title": axis, "fixedrange": True, "showgrid": True},
        yaxis=rows | {"ticktext": names},
        yaxis2=rows | {"ticktext": notes, "overlaying": "y", "side": "right", "tickmode": "array"},
    )


def _short(name: str) -> str:
    return plain(name if len(name) <= _LABEL_WIDTH else name[: _LABEL_WIDTH - 1] + "…")
