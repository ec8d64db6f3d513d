"""Sweeps and timings. A point's `customdata` is its place in the sweep, for a click to adopt."""

from collections.abc import Sequence

import plotly.graph_objects as go

from cedl_core.evaluation.scorecard import MEASURES
from cedl_core.evaluation.sweeps import Point, Timing, moved
from cedl_core.figures.layout import score_range, styled
from cedl_core.figures.palette import SEQUENTIAL, cluster_colour
from cedl_core.settings import DECLARATIONS, method_name

_SYMBOLS = ("circle", "square", "diamond", "triangle-up")
_AXES = {"documents": "Documents", "words": "Distinct words"}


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
    axis = {"title": DECLARATIONS[names[0]].title if len(names) == 1 else "Weight"}
    return styled(
        figure,
        showlegend=True,
        xaxis=axis | {"tickvals": ticks, "type": "linear" if ticks[0] == 0 else "log"},
        yaxis={
            "title": MEASURES[measures[0]].title if len(measures) == 1 else None,
            "range": _scale(points, measures),
        },
        dragmode=False,
    )


def _scale(points: Sequence[Point], measures: Sequence[str]) -> tuple[float, float]:
    return score_range(point.scores[measure] for point in points for measure in measures)


def sweep_heatmap(points: Sequence[Point], measure: str) -> go.Figure:
    """h1 × h2. A heatmap takes no clicks, so unseen markers lie over its cells."""
    x, y = ([f"{point.changes[name]:.0%}" for point in points] for name in ("h1", "h2"))
    values, described = [point.scores[measure] for point in points], MEASURES[measure]
    low, high = _scale(points, [measure])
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
    return styled(
        figure,
        showlegend=True,
        xaxis={"title": _AXES[grown], "rangemode": "tozero"},
        yaxis={"title": "Seconds", "rangemode": "tozero"},
    )


def _add_line(figure: go.Figure, name: str, **data: object) -> None:
    nth = len(figure.data)
    marker = {"size": 10, "symbol": _SYMBOLS[nth % len(_SYMBOLS)], "color": cluster_colour(nth)}
    line = {"color": cluster_colour(nth), "width": 2}
    figure.add_scatter(name=name, mode="lines+markers", marker=marker, line=line, **data)
