"""A genetic search as curves, its validity index, and the table before and after it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb
from plotly.utils import image_array_to_data_uri

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.cocluster.evolution import Curves
from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.evaluation.measures import Matching
from cedl_core.figures.layout import height_for, labelled_grid, plain, score_range, styled, wrapped
from cedl_core.figures.palette import ACCENT, CLEAR, MUTED, cluster_colour, translucent

MOST_PIXELS = 130
_DARKEST = 92
"""A percentile of the filled pixels."""
_MOST_NAMED, _LEAST_NAMED_SHARE = 20, 0.035
_MOST_POINTS = 600
_MOST_MARKED = 40
_MOST_NUMBERED = 25
_DWARFED = 10


def checkerboard(
    trace: GeneticTrace, labels: Mapping[int, str] | None = None, colours: Sequence[int] = ()
) -> go.Figure:
    """With `labels`, the table is reordered and each co-cluster's block takes its colour."""
    blocks, (height, width) = trace.blocks, trace.table.cells.shape
    groups = blocks.documents, blocks.words
    rows, columns = (_pixels(each if labels else np.zeros_like(each)) for each in groups)
    sums = dense(membership(rows) @ trace.table.cells @ membership(columns).T)
    means = sums / np.outer(np.bincount(rows), np.bincount(columns))
    ink = (means / np.percentile(means[means > 0], _DARKEST)).clip(0, 1)

    hues = [cluster_colour(number, colours) for number in range(blocks.count)]
    rgb = np.array([hex_to_rgb(each) for each in (*hues, MUTED)])
    across, down = _groups_of(columns, blocks.words), _groups_of(rows, blocks.documents)[:, None]
    shown = np.where((down == across) & bool(labels), down, -1)
    pixels = np.dstack([rgb[shown], 255 * ink]).astype(np.uint8)
    dx, dy = width / pixels.shape[1], height / pixels.shape[0]
    source = image_array_to_data_uri(pixels)
    figure = go.Figure()
    figure.add_image(source=source, x0=dx / 2, y0=dy / 2, dx=dx, dy=dy, hoverinfo="skip")
    bare = {"showgrid": False, "zeroline": False, "tickvals": [], "ticks": ""}
    figure.update_xaxes(title=f"{width:,} words", range=[0, width], **bare)
    figure.update_yaxes(title=f"{height:,} documents", range=[height, 0], scaleanchor=False, **bare)
    if labels:
        _outline(figure, trace, labels, hues)
    return styled(figure, 420, showlegend=False)


def _pixels(groups: Indices) -> Indices:
    """The pixel of each row or column, once they are sorted by group."""
    places = np.argsort(np.argsort(groups, kind="stable"))
    return places * min(len(groups), MOST_PIXELS) // len(groups)


def _groups_of(pixels: Indices, groups: Indices) -> Indices:
    return dense(membership(pixels) @ membership(groups).T).argmax(axis=1)


def _outline(
    figure: go.Figure, trace: GeneticTrace, labels: Mapping[int, str], hues: Sequence[str]
) -> None:
    blocks = trace.blocks
    xs, ys = (
        np.cumsum([0, *np.bincount(groups, minlength=blocks.count)])
        for groups in (blocks.words, blocks.documents)
    )
    for number in np.unique(blocks.documents).tolist():
        (left, right), (top, bottom) = xs[number : number + 2], ys[number : number + 2]
        figure.add_scatter(
            x=[left, right, right, left, left],
            y=[top, top, bottom, bottom, top],
            mode="lines",
            line={"color": hues[number], "width": 1.5},
            fill="toself",
            fillcolor=CLEAR,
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


def fitness_chart(runs: Mapping[str, Curves], result: float | None = None) -> go.Figure:
    """The first run is drawn boldest. `result` is the τ_b of the co-clusters that it gave."""
    figure = go.Figure()
    for place, (name, curves) in enumerate(runs.items()):
        mean = _line(curves, curves.mean, name, place, "mean")
        mean.update(mode="lines", line_dash="dot", line_width=1.5, showlegend=False)
        figure.add_traces([_line(curves, curves.best, name, place, "best"), mean])
    drawn = [score for line in figure.data for score in line.y]
    if result is not None:
        figure.add_hline(
            result, line={"color": MUTED, "dash": "dash", "width": 1.5},
            annotation_text=f"Result: τ<sub>b</sub> = {result:.3f}",
        )  # fmt: skip
        drawn.append(result)
    figure.update_yaxes(range=score_range(drawn))
    return _over_generations(figure, "Fitness", len(runs))


def diversity_chart(runs: Mapping[str, Curves]) -> go.Figure:
    lines = [
        _line(curves, curves.diversity, name, place, "diversity")
        for place, (name, curves) in enumerate(runs.items())
    ]
    _, top = score_range([0, *(share for line in lines for share in line.y)])
    figure = go.Figure(lines).update_yaxes(tickformat=".0%", range=(-top / 50, top))
    return _over_generations(figure, "Diversity", len(runs))


def curve_table(curves: Curves) -> pd.DataFrame:
    """By generation, thinned if long."""
    columns = {"Best": curves.best, "Mean": curves.mean, "Diversity": curves.diversity}
    return pd.DataFrame(columns).iloc[_thinned(curves)]


def validity_chart(validity: Mapping[int, float], k: int) -> go.Figure:
    bars = go.Bar(
        x=[str(each) for each in validity],
        y=list(validity.values()),
        marker_color=[ACCENT if each == k else MUTED for each in validity],
        hovertemplate="k = %{x}: %{y:.3f}<extra></extra>",
    )
    figure = go.Figure(bars).update_xaxes(type="category", title="Co-clusters (k)")
    return styled(figure, 280, yaxis_title="Validity index", margin_t=8)


def confusion_chart(matching: Matching, labels: Mapping[int, str]) -> go.Figure:
    counts = matching.counts
    names, topics = [labels[number] for number in matching.clusters], matching.topics
    cells = go.Heatmap(
        z=counts / counts.sum(axis=1, keepdims=True),
        text=counts,
        texttemplate="%{text:,}" if len(topics) <= _MOST_NUMBERED else "",
        hovertext=[[f"{wrapped(name)}<br>{wrapped(topic)}" for topic in topics] for name in names],
        hovertemplate="%{hovertext}<br>%{text:,} documents<extra></extra>",
        colorscale=[translucent(ACCENT, 0.06), translucent(ACCENT, 0.7)],
        zmin=0, zmax=1, showscale=False, xgap=2, ygap=2,
    )  # fmt: skip
    figure = labelled_grid(cells, names, topics)
    return styled(figure, height_for(len(names), 38 if len(names) <= 12 else 20))


def _line(curves: Curves, values: Matrix, name: str, place: int, what: str) -> go.Scatter:
    """Thinned if long, and broken where one search ends and the next begins."""
    starts, kept = _starts(curves), _thinned(curves)
    breaks = np.searchsorted(kept, starts)
    generations = np.insert(kept, breaks, starts)
    return go.Scatter(
        x=generations,
        customdata=generations,
        y=np.insert(values[kept], breaks, np.nan),
        name=plain(name),
        legendgroup=str(place),
        mode="lines+markers" if len(values) <= _MOST_MARKED else "lines",
        line={"color": cluster_colour(place), "width": 1.8 if place else 3},
        zorder=0 if place else 1,
        hovertemplate=f"Generation %{{customdata:,}}: {what} %{{y:.4f}}<extra></extra>",
    )


def _starts(curves: Curves) -> Indices:
    return np.flatnonzero(np.diff(curves.search)) + 1


def _thinned(curves: Curves) -> Indices:
    starts, spread = _starts(curves), np.linspace(0, len(curves.best) - 1, _MOST_POINTS)
    return np.unique(np.concatenate([spread.round().astype(int), starts - 1, starts]))


def _over_generations(figure: go.Figure, title: str, runs: int) -> go.Figure:
    longest = max((len(line.x) for line in figure.data), default=0)
    figure.update_xaxes(title="Generation", dtick=1 if longest < 12 else None)
    ends = [line.x[-1] for line in figure.data if len(line.x)]
    if ends and max(ends) > _DWARFED * max(ends[0], 1):
        _stretch_the_start(figure, max(ends))
    return styled(figure, 280 + 20 * runs * (runs > 1), yaxis_title=title, showlegend=runs > 1)


def _stretch_the_start(figure: go.Figure, last: int) -> None:
    """Beside a far longer run, the first would be a dot. Plotly's log axis has no generation 0."""
    for line in figure.data:
        line.x = np.log1p(line.x)
    ticks = [0, *(10**power for power in range(len(str(last))))]
    figure.update_xaxes(
        title="Generation (logarithmic)",
        tickvals=np.log1p(ticks),
        ticktext=[f"{tick:,}" for tick in ticks],
    )
