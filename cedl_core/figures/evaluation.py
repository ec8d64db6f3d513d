"""Purity, cohesion and stability by cluster, sweeps, timings, and the moves between two runs.

In a sweep, a point's `customdata` is its position, so that a click can adopt its settings.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.evaluation.comparison import Flows, by_size
from cedl_core.evaluation.measures import Confusion
from cedl_core.evaluation.scorecard import MEASURES, Internal
from cedl_core.evaluation.stability import DISSOLVES_BELOW, SOLID_FROM, Stability
from cedl_core.evaluation.sweeps import Point, Timing, moved
from cedl_core.figures.layout import height_for, plain, score_range, styled, wrapped
from cedl_core.figures.palette import MUTED, SEQUENTIAL, SYMBOLS, cluster_colour, translucent
from cedl_core.settings import DECLARATIONS, method_name

NOT_PLACED = "(in no cluster)"
_MOST_IN_LEGEND = 20
_DIVIDER = {"color": "rgba(0,0,0,0.35)", "width": 0.5}
_LABEL_WIDTH, _ROW_HEIGHT = 40, 32
_AXES = {"documents": "Documents", "words": "Distinct words"}
MOST_BANDS = 300


def purity_bars(found: Confusion, clustering: Clustering) -> go.Figure:
    """The paper's Figures 4–6, on their side so that every label can be read."""
    numbers = [number for number in [*by_size(clustering), UNPLACED] if number in found.parts]
    bars = [found.parts[number] for number in numbers]
    sizes = [sum(part.count for part in bar) for bar in bars]
    parts = [(row, part) for row, bar in enumerate(bars) for part in bar]
    figure = go.Figure().add_bar(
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
    for topic, name in enumerate(found.topics if len(found.topics) <= _MOST_IN_LEGEND else ()):
        key = {"color": cluster_colour(topic), "symbol": "square", "size": 12}
        figure.add_scatter(x=[None], y=[None], mode="markers", marker=key, name=_short(name))
    notes = [
        f"{bar[0].count / size:.0%} · {_short(bar[0].name)}"
        for bar, size in zip(bars, sizes, strict=True)
    ]
    _frame(figure, numbers, clustering, notes, "Documents")
    figure.layout.height += 50  # For the legend.
    return figure.update_layout(legend={"itemclick": False, "itemdoubleclick": False})


def cohesion_bars(internal: Internal, clustering: Clustering) -> go.Figure:
    numbers = internal.clusters.tolist()
    scores = zip(numbers, internal.cohesions, internal.silhouettes, strict=True)
    notes = {n: f"{own:.2f} · silhouette {apart:.2f}" for n, own, apart in scores}
    cohesions = dict(zip(numbers, internal.cohesions.tolist(), strict=True))
    return _bars(cohesions, notes.__getitem__, clustering, "Cohesion")


def stability_bars(stability: Stability, clustering: Clustering) -> go.Figure:
    overlaps = {number: float(np.nan_to_num(each)) for number, each in stability.overlaps.items()}
    figure = _bars(overlaps, stability.verdict, clustering, "Overlap with its best match")
    for bound in (DISSOLVES_BELOW, SOLID_FROM):
        figure.add_vline(bound, line={"color": MUTED, "dash": "dot", "width": 1})
    return figure.update_xaxes(range=[0, 1], tickformat=".0%", dtick=0.25)


def _bars(
    values: dict[int, float], note: Callable[[int], str], clustering: Clustering, axis: str
) -> go.Figure:
    """A bar a cluster, the longest first."""
    numbers = sorted(values, key=lambda n: -np.nan_to_num(values[n], nan=-np.inf))
    hover = [f"{plain(clustering.labels[n])}<br>{clustering.sizes[n]:,} documents" for n in numbers]
    figure = go.Figure().add_bar(
        orientation="h",
        y=list(range(len(numbers))),
        x=[values[number] for number in numbers],
        marker_color=[cluster_colour(number, clustering.colours) for number in numbers],
        hovertext=hover,
        hovertemplate="%{hovertext}<br>%{x:.2f}<extra></extra>",
        showlegend=False,
    )
    return _frame(figure, numbers, clustering, list(map(note, numbers)), axis)


def _frame(
    figure: go.Figure, numbers: list[int], clustering: Clustering, notes: list[str], axis: str
) -> go.Figure:
    """Labels down the left and notes down the right, where no bar can run into them."""
    names = [wrapped(clustering.labels.get(n, NOT_PLACED), _LABEL_WIDTH, 2) for n in numbers]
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
        height_for(len(numbers), _ROW_HEIGHT),
        barmode="overlay",
        bargap=0.3,
        xaxis={"title": axis, "fixedrange": True, "showgrid": True},
        yaxis=rows | {"ticktext": names},
        yaxis2=rows | {"ticktext": notes, "overlaying": "y", "side": "right", "tickmode": "array"},
    )


def _short(name: str) -> str:
    return plain(name if len(name) <= _LABEL_WIDTH else name[: _LABEL_WIDTH - 1] + "…")


def sweep_lines(points: Sequence[Point], measures: Sequence[str]) -> go.Figure:
    """A line for each measure and each setting that moves."""
    names, figure = moved([point.changes for point in points]), go.Figure()
    for name in names:
        places = [place for place, point in enumerate(points) if name in point.changes]
        for measure in measures:
            title = MEASURES[measure].title
            _add_line(
                figure,
                DECLARATIONS[name].title if len(names) > 1 else title,
                x=[points[place].changes[name] for place in places],
                y=[points[place].scores[measure] for place in places],
                customdata=places,
                hovertemplate=f"{name} = %{{x}}<br>{title}: %{{y:.3f}}<extra></extra>",
            )
    ticks = sorted({value for point in points for value in point.changes.values()})
    across = DECLARATIONS[names[0]].title if len(names) == 1 else "Weight"
    up = MEASURES[measures[0]].title if len(measures) == 1 else None
    scores = [point.scores[each] for point in points for each in measures]
    figure.update_xaxes(title=across, tickvals=ticks, type="linear" if ticks[0] == 0 else "log")
    figure.update_yaxes(title=up, range=score_range(scores))
    return styled(figure, showlegend=True, dragmode=False)


def sweep_heatmap(points: Sequence[Point], measure: str) -> go.Figure:
    """h1 × h2. A heatmap takes no clicks, so unseen markers lie over its cells."""
    x, y = ([f"{point.changes[name]:.0%}" for point in points] for name in ("h1", "h2"))
    values, described = [point.scores[measure] for point in points], MEASURES[measure]
    low, high = score_range(values)
    cells = go.Heatmap(
        x=x, y=y, z=values, texttemplate="%{z:.3f}", hoverinfo="skip", xgap=2, ygap=2,
        colorscale=SEQUENTIAL, reversescale=not described.higher_is_better, zmin=low, zmax=high,
        colorbar={"title": described.title, "thickness": 12},
    )  # fmt: skip
    targets = go.Scatter(
        x=x, y=y, customdata=list(range(len(points))), mode="markers", marker_opacity=0,
        selected={"marker_opacity": 0}, unselected={"marker_opacity": 0},
        hovertemplate="h1 = %{x}, h2 = %{y}<extra></extra>",
    )  # fmt: skip
    axes = {
        axis: {"title": DECLARATIONS[name].title, "type": "category", "showgrid": False}
        for axis, name in (("xaxis", "h1"), ("yaxis", "h2"))
    }
    return styled(go.Figure([cells, targets]), 420, hoverdistance=-1, dragmode=False, **axes)


def time_lines(timings: Sequence[Timing], grown: str) -> go.Figure:
    """The paper's Figure 7: (a) grows `documents`, and (b) `words`."""
    figure = go.Figure()
    for settings in dict.fromkeys(each.settings for each in timings):
        own = [each for each in timings if (each.settings, each.grown) == (settings, grown)]
        _add_line(
            figure,
            method_name(settings.method),
            x=[getattr(each, grown) for each in own],
            y=[each.seconds for each in own],
            hovertemplate=f"%{{x:,}} {grown}<br>%{{y:.2f}} s",
        )
    figure.update_xaxes(title=_AXES[grown], rangemode="tozero")
    figure.update_yaxes(title="Seconds", rangemode="tozero")
    return styled(figure, showlegend=True)


def _add_line(figure: go.Figure, name: str, **data: object) -> None:
    nth = len(figure.data)
    marker = {"size": 10, "symbol": SYMBOLS[nth % len(SYMBOLS)], "color": cluster_colour(nth)}
    line = {"color": cluster_colour(nth), "width": 2}
    figure.add_scatter(name=name, mode="lines+markers", marker=marker, line=line, **data)


def sankey(flows: Flows, before: Clustering, after: Clustering) -> go.Figure:
    """Beyond the `MOST_BANDS` widest, only each cluster's own widest band is drawn."""
    counts = flows.counts
    least = np.sort(counts, axis=None)[-MOST_BANDS - 1 :][0] if counts.size > MOST_BANDS else 0
    widest = (counts == counts.max(axis=0)) | (counts == counts.max(axis=1, keepdims=True))
    rows, columns = np.nonzero((counts > least) | (widest & (counts > 0)))
    colours = [cluster_colour(number, before.colours) for number in flows.sources]
    colours += [cluster_colour(number, after.colours) for number in flows.targets]
    labels = [before.labels.get(number, NOT_PLACED) for number in flows.sources]
    labels += [after.labels.get(number, NOT_PLACED) for number in flows.targets]
    nodes = {
        "label": list(map(plain, labels)),
        "color": colours,
        "customdata": [*counts.sum(axis=1), *counts.sum(axis=0)],
        "hovertemplate": "%{label}<br>%{customdata:,} documents<extra></extra>",
        "line_width": 0,
        "pad": 16,
        "thickness": 14,
    }
    bands = {
        "source": rows,
        "target": columns + len(flows.sources),
        "value": counts[rows, columns],
        "color": [translucent(colours[row], 0.3) for row in rows],
        "hovertemplate": "%{source.label} → %{target.label}<br>%{value} documents<extra></extra>",
    }
    font = {"shadow": "none", "size": 13}
    figure = go.Figure().add_sankey(node=nodes, link=bands, valueformat=",d", textfont=font)
    height = max(360, height_for(max(counts.shape), 32))
    return styled(figure, height, margin={"t": 12, "b": 20})
