"""The lexical table before and after its rows and columns are put in co-cluster order."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from plotly.utils import image_array_to_data_uri

from cedl_core.arrays import Indices, dense, membership
from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.figures.layout import styled, wrapped
from cedl_core.figures.palette import MUTED, channels, cluster_colour

MOST_PIXELS = 130
_DARKEST = 92
"""A percentile of the filled pixels."""
_MOST_NAMED, _LEAST_NAMED_SHARE = 20, 0.035


def checkerboard(trace: GeneticTrace, labels: Mapping[int, str] | None = None) -> go.Figure:
    """With `labels`, the table is reordered and each co-cluster's block takes its colour."""
    blocks, (height, width) = trace.blocks, trace.table.cells.shape
    groups = blocks.documents, blocks.words
    rows, columns = (_pixels(each if labels else np.zeros_like(each)) for each in groups)
    sums = dense(membership(rows) @ trace.table.cells @ membership(columns).T)
    means = sums / np.outer(np.bincount(rows), np.bincount(columns))
    ink = (means / np.percentile(means[means > 0], _DARKEST)).clip(0, 1)

    colours = np.array(
        [*(channels(cluster_colour(n)) for n in range(blocks.count)), channels(MUTED)]
    )
    across, down = _groups_of(columns, blocks.words), _groups_of(rows, blocks.documents)[:, None]
    shown = np.where((down == across) & bool(labels), down, -1)
    pixels = np.dstack([colours[shown], 255 * ink]).astype(np.uint8)
    dx, dy = width / pixels.shape[1], height / pixels.shape[0]
    source = image_array_to_data_uri(pixels)
    figure = go.Figure(
        go.Image(source=source, x0=dx / 2, y0=dy / 2, dx=dx, dy=dy, hoverinfo="skip")
    )
    bare = {"showgrid": False, "zeroline": False, "tickvals": [], "ticks": ""}
    figure.update_xaxes(title=f"{width:,} words", range=[0, width], **bare)
    figure.update_yaxes(title=f"{height:,} documents", range=[height, 0], scaleanchor=False, **bare)
    if labels:
        _outline(figure, trace, labels)
    return styled(figure, 420, showlegend=False)


def _pixels(groups: Indices) -> Indices:
    """The pixel of each row or column, once they are sorted by group."""
    places = np.argsort(np.argsort(groups, kind="stable"))
    return places * min(len(groups), MOST_PIXELS) // len(groups)


def _groups_of(pixels: Indices, groups: Indices) -> Indices:
    return dense(membership(pixels) @ membership(groups).T).argmax(axis=1)


def _outline(figure: go.Figure, trace: GeneticTrace, labels: Mapping[int, str]) -> None:
    blocks = trace.blocks
    xs, ys = (
        np.cumsum([0, *np.bincount(groups, minlength=blocks.count)])
        for groups in (blocks.words, blocks.documents)
    )
    for number in range(blocks.count):
        (left, right), (top, bottom) = xs[number : number + 2], ys[number : number + 2]
        figure.add_scatter(
            x=[left, right, right, left, left],
            y=[top, top, bottom, bottom, top],
            mode="lines",
            line={"color": cluster_colour(number), "width": 1.5},
            fill="toself",
            fillcolor="rgba(0,0,0,0)",
            text=f"{wrapped(labels[number])}<br>{bottom - top:,} documents, {right - left:,} words",
            hoverinfo="text",
        )
    named = np.flatnonzero(np.diff(ys) >= _LEAST_NAMED_SHARE * ys[-1])[:_MOST_NAMED]
    lines = np.maximum(np.diff(ys) / ys[-1] / _LEAST_NAMED_SHARE, 1).astype(int)
    figure.update_yaxes(
        title=None,
        side="right",
        tickvals=(ys[named] + ys[named + 1]) / 2,
        ticktext=[wrapped(labels[number], 26, lines[number]) for number in named.tolist()],
    )
