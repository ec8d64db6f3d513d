"""S0 to S as heatmaps, and the eigenvalues of S."""

import base64
import io
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from PIL import Image
from plotly.colors import sample_colorscale

from cedl_core.arrays import Indices, Matrix, membership
from cedl_core.cedl.space import similarity_steps
from cedl_core.figures.arrangement import Arrangement
from cedl_core.figures.layout import styled, wrapped
from cedl_core.figures.palette import ACCENT, MUTED, SEQUENTIAL, cluster_colour
from cedl_core.methods import Run
from cedl_core.progress import Progress, Step, silent

MOST_PIXELS = 700
MOST_EIGENVALUES = 60
_BRIGHTEST = 99.0
"""A percentile. Self-links and near copies would otherwise leave all else dark."""
_BAND = 0.022


@dataclass(frozen=True)
class Picture:
    """A matrix as a PNG, which reaches the browser much faster than its numbers would."""

    source: str
    pixels: int
    brightest: float
    linked: float
    """The share of its cells that are above zero."""
    within: float
    """The share of the similarity between documents that stays inside a group."""


def similarity_pictures(
    run: Run, arrangement: Arrangement, progress: Progress = silent
) -> dict[str, Picture]:
    """Each step from S0 to S, by name."""
    progress(Step("Drawing the similarities"))
    pictures: dict[str, Picture] = {}
    trace, as_published = run.clustering.trace, run.settings.as_published
    steps = similarity_steps(run.features, trace, as_published, arrangement.objects)
    for done, (name, matrix) in enumerate(steps, 1):
        pictures[name] = picture_of(matrix, arrangement)
        progress(Step("Drawing the similarities", done / 4))
    return pictures


def picture_of(matrix: Matrix, arrangement: Arrangement) -> Picture:
    if matrix.min() < 0:
        matrix = matrix.clip(0)
    pixels, places = min(len(matrix), MOST_PIXELS), np.argsort(arrangement.order)
    cells = places * pixels // len(matrix)
    pooled = _sums(matrix, cells) / np.outer(*[np.bincount(cells)] * 2)
    brightest = float(np.percentile(pooled, _BRIGHTEST)) or float(pooled.max()) or 1.0
    source = _png((pooled / brightest).clip(0, 1))
    linked = np.count_nonzero(matrix > 0) / matrix.size
    return Picture(source, pixels, brightest, linked, _within(matrix, arrangement, places))


def heatmap(picture: Picture, arrangement: Arrangement) -> go.Figure:
    size, documents = len(arrangement.order), arrangement.documents
    cell = size / picture.pixels
    place = {"x0": cell / 2, "y0": cell / 2, "dx": cell, "dy": cell}
    image = go.Image(source=picture.source, hoverinfo="skip", **place)
    figure = go.Figure([image, *_bands(arrangement), _colour_bar(picture.brightest)])
    blocks = {"Documents": documents / 2}
    if documents < size:
        blocks["Phrases"] = (documents + size) / 2
        for across, along in ("xy", "yx"):
            ends = {
                f"{across}0": documents,
                f"{across}1": documents,
                f"{along}0": 0,
                f"{along}1": size,
            }
            figure.add_shape(type="line", line={"color": "white", "width": 1.5}, **ends)
    axis = {
        "tickvals": list(blocks.values()), "ticktext": list(blocks), "ticks": "",
        "showgrid": False, "zeroline": False, "constrain": "domain",
    }  # fmt: skip
    edge = -1.4 * _BAND * size
    figure.update_xaxes(range=[edge, size], side="top", **axis)
    figure.update_yaxes(range=[size, edge], tickangle=-90, constraintoward="top", **axis)
    return styled(
        figure, 450, margin_r=76, showlegend=False, barmode="overlay", hovermode="closest"
    )


def eigenvalue_chart(eigenvalues: Matrix, clusters: int) -> go.Figure:
    values = eigenvalues[: max(MOST_EIGENVALUES, clusters + 10)]
    places = np.arange(1, len(values) + 1)
    bars = go.Bar(
        x=places,
        y=values,
        marker_color=np.where(places <= clusters, ACCENT, MUTED).tolist(),
        hovertemplate="Eigenvalue %{x}: %{y:.3g}<extra></extra>",
    )
    return styled(go.Figure(bars), 260, xaxis_title="Dimension", yaxis_title="Eigenvalue")


def _sums(matrix: Matrix, groups: Indices) -> Matrix:
    members = membership(groups)
    return members @ (members @ matrix).T


def _within(matrix: Matrix, arrangement: Arrangement, places: Indices) -> float:
    is_document = places < arrangement.documents
    sums = _sums(matrix, np.where(is_document, arrangement.groups[places] + 1, -1))
    own = matrix.diagonal()[is_document].sum(dtype=float)
    inside, total = sums.trace(dtype=float), sums.sum(dtype=float) - own
    return float((inside - own) / total) if total > 0 else 0.0


def _png(shades: Matrix) -> str:
    image = Image.fromarray((shades * 63).round().astype(np.uint8))
    colours = np.array(sample_colorscale(SEQUENTIAL, 64, colortype="tuple"))
    image.putpalette((colours * 255).round().astype(np.uint8).tobytes())
    image.save(file := io.BytesIO(), "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def _bands(arrangement: Arrangement) -> list[go.Bar]:
    """Each group's colour along the top and the left edge."""
    starts, ends, groups = np.array(arrangement.bands()).T
    thickness = _BAND * len(arrangement.order)
    shared = {
        "width": ends - starts,
        "base": -1.4 * thickness,
        "marker": {"color": [cluster_colour(group) for group in groups], "line_width": 0},
        "hovertext": [wrapped(arrangement.names[group], 40, 3) for group in groups],
        "hoverinfo": "text",
    }
    middles, depths = (starts + ends) / 2, np.full(len(starts), thickness)
    return [
        go.Bar(x=middles, y=depths, **shared),
        go.Bar(y=middles, x=depths, orientation="h", **shared),
    ]


def _colour_bar(brightest: float) -> go.Scatter:
    bar = {
        "thickness": 10, "len": 0.5, "y": 1, "yanchor": "top", "outlinewidth": 0,
        "tickvals": [0, brightest], "ticktext": ["0", f"≥ {brightest:.2g}"],
    }  # fmt: skip
    scale = {"colorscale": SEQUENTIAL, "cmin": 0, "cmax": brightest, "colorbar": bar}
    marker = {"color": [0], "showscale": True, **scale}
    return go.Scatter(x=[None], y=[None], mode="markers", marker=marker, hoverinfo="skip")
