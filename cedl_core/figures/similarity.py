"""S0 to S as heatmaps, the order of their rows, and the eigenvalues of S."""

import base64
import io
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from PIL import Image
from plotly.colors import sample_colorscale

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.cache import StageCache
from cedl_core.cedl.coembedding import similarity_steps
from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.evaluation.measures import topic_codes
from cedl_core.figures.layout import styled, wrapped
from cedl_core.figures.palette import ACCENT, MUTED, SEQUENTIAL, cluster_colour
from cedl_core.methods import Run
from cedl_core.runtime.progress import Progress, Step, silent

MOST_OBJECTS = 2100
"""Nine cells to each pixel of a heatmap. The time rises with the cube."""
MOST_PIXELS = 700
MOST_EIGENVALUES = 60
_BRIGHTEST = 99.0
"""A percentile. Self-links and near copies would otherwise leave all else dark."""
_BAND = 0.022


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Landmarks first, then phrases, each sorted by group. Of very many, an even sample."""

    objects: Indices
    """Which of the run's landmarks and phrases are shown, rising."""
    order: Indices
    """Positions in `objects`."""
    groups: Indices
    """Each object's group, in that order."""
    names: dict[int, str]
    documents: int
    colours: tuple[int, ...] = ()

    def bands(self) -> list[tuple[int, int, int]]:
        """Start, end and group of each stretch of one group."""
        changes = np.flatnonzero(np.diff(self.groups)) + 1
        edges = np.union1d(changes, [0, self.documents, len(self.order)]).tolist()
        return [(a, b, int(self.groups[a])) for a, b in pairwise(edges)]


def by_cluster(run: Run, clustering: Clustering) -> Arrangement:
    """`clustering` is the run's result, with any edits."""
    rows = run.features.landmark_rows
    groups = clustering.assignments[rows]
    as_fitted = np.array_equal(groups, run.clustering.assignments[rows])
    phrases = run.clustering.trace.phrase_clusters if as_fitted else _commonest_in(run, groups)
    names = clustering.labels | {UNPLACED: "No cluster"}
    arranged = _arranged(groups, clustering.scores[rows], phrases, names)
    return replace(arranged, colours=clustering.colours)


def by_topic(run: Run, topics: pd.Series) -> Arrangement:
    """`topics` has one cell for each row of the corpus."""
    codes, names = topic_codes(topics)
    groups = codes[run.features.landmark_rows]
    named = dict(enumerate(names)) | {UNPLACED: "No topic"}
    return _arranged(groups, np.zeros(len(groups)), _commonest_in(run, groups), named)


def _commonest_in(run: Run, groups: Indices) -> Indices:
    """For each phrase, the group whose documents use it most often."""
    counts = run.clustering.trace.candidates.counts
    if groups.max() < 0:
        return np.full(counts.shape[1], UNPLACED)
    members = membership(groups)
    rates = dense(members @ counts) / np.maximum(members.sum(axis=1), 1)[:, None]
    return np.where(rates.any(axis=0), rates.argmax(axis=0), UNPLACED)


def _arranged(
    groups: Indices, typical: np.ndarray, phrases: Indices, names: dict[int, str]
) -> Arrangement:
    document_order = np.lexsort((-typical, groups, groups < 0))
    phrase_order = np.lexsort((phrases, phrases < 0))
    order = np.concatenate([document_order, len(groups) + phrase_order])
    order = order[np.arange(size := min(len(order), MOST_OBJECTS)) * len(order) // size]
    every, objects = np.concatenate([groups, phrases])[order], np.sort(order)
    named = {group: names[group] for group in pd.unique(every).tolist()}
    return Arrangement(
        objects, np.searchsorted(objects, order), every, named, int((objects < len(groups)).sum())
    )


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
    run: Run, arrangement: Arrangement, cache: StageCache, progress: Progress = silent
) -> dict[str, Picture]:
    """Each step from S0 to S, by name."""
    progress(Step("Drawing the similarities"))
    pictures: dict[str, Picture] = {}
    trace = run.clustering.trace
    steps = similarity_steps(run.features, trace, run.settings, cache, arrangement.objects)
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
        divider = {"type": "line", "line": {"color": "white", "width": 1.5}}
        figure.add_shape(divider, x0=documents, x1=documents, y0=0, y1=size)
        figure.add_shape(divider, x0=0, x1=size, y0=documents, y1=documents)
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
    colours = [cluster_colour(group, arrangement.colours) for group in groups]
    shared = {
        "width": ends - starts,
        "base": -1.4 * thickness,
        "marker": {"color": colours, "line_width": 0},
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
