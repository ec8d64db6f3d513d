"""What every figure shares: its frame, its toolbar, and users' text made inert."""

import html
import textwrap
from collections.abc import Iterable
from math import isnan
from typing import Any

import plotly.graph_objects as go

from cedl_core.figures.palette import ACCENT, CLEAR, MUTED

CHART_CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "showSendToCloud": False,
    "toImageButtonOptions": {"format": "png", "scale": 2},
}
_LEAST_SPAN = 0.1


def plain(text: object) -> str:
    """Text that Plotly shows as typed. Templates take it through `text` or `customdata` only."""
    # Plotly fills in %{...} in names, ticks and titles too, before it reads entities.
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def wrapped(text: object, width: int = 32, most_lines: int | None = None) -> str:
    """As `plain`, broken into lines."""
    lines = textwrap.wrap(str(text), width, max_lines=most_lines, placeholder=" …")
    return "<br>".join(map(plain, lines))


def height_for(rows: int, row_height: int = 26) -> int:
    """Room for one legible label a row."""
    return max(180, 90 + rows * row_height)


def score_range(scores: Iterable[float]) -> tuple[float, float]:
    """An axis for scores of 0 to 1. Stretched to fit, the third decimal would look like a peak."""
    known = [float(score) for score in scores if not isnan(score)] or [0.0]
    low, high = min(known), max(known)
    margin = max((_LEAST_SPAN - (high - low)) / 2, (high - low) / 20)
    return low - margin, high + margin


def styled(figure: go.Figure, height: int = 380, **layout: Any) -> go.Figure:
    """Transparent, and with no text colour of its own, so that it suits either theme."""
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 32, "b": 8},
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        # Left to itself, Plotly takes a clear background for black, and draws the icons in white.
        modebar={"bgcolor": CLEAR, "color": MUTED, "activecolor": ACCENT},
        hoverlabel={"align": "left", "namelength": -1},
    )
    figure.update_xaxes(automargin=True).update_yaxes(automargin=True)
    return figure.update_layout(**layout)


def labelled_grid(cells: go.Heatmap, rows: Iterable[str], columns: Iterable[str]) -> go.Figure:
    """A heatmap that reads like a table, with its first row at the top."""
    figure = go.Figure(cells)
    for update, names in ((figure.update_xaxes, columns), (figure.update_yaxes, rows)):
        ticks = [wrapped(name, 44, 1) for name in names]
        update(tickvals=list(range(len(ticks))), ticktext=ticks, showgrid=False, zeroline=False)
    return figure.update_xaxes(side="top").update_yaxes(autorange="reversed")
