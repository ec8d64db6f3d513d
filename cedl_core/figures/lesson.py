"""Small matrices, points and chromosomes, with every number in sight."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.sparse.csgraph import connected_components

from cedl_core.cocluster.fitness import Population
from cedl_core.figures.layout import height_for, labelled_grid, plain, styled, wrapped
from cedl_core.figures.palette import ACCENT, DIVERGING, MUTED, SECOND, cluster_colour, translucent
from cedl_core.lesson.generation import Generation
from cedl_core.lesson.stages import Walkthrough

MOST_NUMBERED, _ROOMY = 30, 16
_NEAR = (0.15, 0.11)
"""Points within this share of the chart of each other share one name tag."""


def matrix_chart(matrix: pd.DataFrame, split: int | None = None) -> go.Figure:
    """`split` is the number of documents, where phrases follow them."""
    values = matrix.to_numpy()
    reach = 1.25 * (np.abs(values).max(initial=0) or 1)
    decimals = 2 if len(matrix.columns) > _ROOMY else 3
    numbers = [[_short(value, decimals) for value in row] for row in values]
    figure = _grid(matrix, numbers, DIVERGING, reach)
    if split and split < len(matrix):
        figure.add_hline(split - 0.5, line_color=MUTED).add_vline(split - 0.5, line_color=MUTED)
    return figure


def chromosome_chart(
    generation: Generation,
    population: Population,
    names: Sequence[str],
    marked: np.ndarray | None = None,
) -> go.Figure:
    """Candidates × genes. `marked` genes are drawn in the second colour."""
    genes, table = np.hstack(population.strings), generation.table
    shades = (0.3 + 0.7 * genes) * (1 if marked is None else np.where(marked, -1, 1))
    ends = (
        (0, translucent(SECOND, 0.75)), (0.35, translucent(SECOND, 0.3)),
        (0.65, translucent(ACCENT, 0.1)), (1, translucent(ACCENT, 0.65)),
    )  # fmt: skip
    cells = pd.DataFrame(shades, list(names), [*table.index, *table.columns])
    figure = _grid(cells, genes.tolist(), ends, 1)
    figure.update_traces(hovertemplate="%{hovertext}<extra></extra>")
    return figure.add_vline(len(table) - 0.5, line_color=MUTED, line_width=3)


def space_chart(walk: Walkthrough, clustered: bool, axes: tuple[str, str]) -> go.Figure:
    """Documents and phrases on two of their dimensions."""
    points = walk.coordinates.reindex(columns=list(axes), fill_value=0.0).to_numpy()
    names, documents = np.array(walk.coordinates.index, object), len(walk.documents)
    groups = np.append(walk.groups * clustered, np.full(len(walk.phrases), -1))
    figure = go.Figure()
    for group in dict.fromkeys([*np.sort(groups[:documents]), *groups[documents:]]):
        own = groups == group
        title = "Phrases" if group < 0 else f"Cluster {group + 1}" if clustered else "Documents"
        figure.add_scatter(
            x=points[own, 0],
            y=points[own, 1],
            name=title,
            mode="markers",
            marker={"color": cluster_colour(group), "size": 9 if group < 0 else 13},
            marker_symbol="diamond" if group < 0 else "circle",
            hovertext=[
                wrapped(f"{name} {walk.documents.get(name, '')}", 44) for name in names[own]
            ],
            hoverinfo="text",
        )
    _tag(figure, points, names)
    return styled(figure, 460, xaxis_title=axes[0], yaxis_title=axes[1])


def _tag(figure: go.Figure, points: np.ndarray, names: np.ndarray) -> None:
    """One tag for each crowd of points, on the side that has more room."""
    scaled = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    count, crowds = connected_components((np.abs(scaled - scaled[:, None]) < _NEAR).all(axis=2))
    for own in (crowds == crowd for crowd in range(count)):
        x, y = points[own].T
        place = {"x": x.max(), "xanchor": "left", "xshift": 10, "align": "left"}
        if scaled[own, 0].mean() > 0.6:
            place = {"x": x.min(), "xanchor": "right", "xshift": -10, "align": "right"}
        place["y"] = y.mean()
        if len(x) > 6:  # Too wide to go beside.
            below = scaled[own, 1].mean() > 0.5
            place = {"x": x.mean(), "y": y.min() if below else y.max()}
            place |= {"yanchor": "top" if below else "bottom", "yshift": -10 if below else 10}
        text = wrapped(", ".join(names[own]), 28, 6)
        figure.add_annotation(text=text, showarrow=False, font_size=12, **place)


def _grid(matrix: pd.DataFrame, numbers: list, colours: Sequence, reach: float) -> go.Figure:
    rows, columns = list(matrix.index), list(matrix.columns)
    cells = go.Heatmap(
        z=matrix.to_numpy(),
        text=numbers,
        texttemplate="%{text}" if len(columns) <= MOST_NUMBERED else "",
        textfont_size=10 if len(columns) > _ROOMY else 12,
        hovertext=[[f"{plain(row)} × {plain(column)}" for column in columns] for row in rows],
        hovertemplate="%{hovertext}: %{z:.3f}<extra></extra>",
        colorscale=colours, zmin=-reach, zmax=reach, showscale=False, xgap=1, ygap=1,
    )  # fmt: skip
    crowded = len(columns) * max(map(len, columns), default=0) > 80
    figure = labelled_grid(cells, rows, columns).update_xaxes(tickangle=-90 if crowded else 0)
    return styled(figure, height_for(len(rows), 20 if len(rows) > 16 else 26), margin_t=8)


def _short(value: float, decimals: int) -> str:
    """With no leading zero, to fit a small cell. A zero is left blank."""
    text = re.sub(r"\.0+$", "", f"{value:.{decimals}f}")
    return "" if float(text) == 0 else re.sub(r"\b0\.", ".", text).replace("-", "−")
