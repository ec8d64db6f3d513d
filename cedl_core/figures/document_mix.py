"""How much of each long document is in each cluster."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from cedl_core.figures.layout import height_for, plain, styled, wrapped
from cedl_core.figures.palette import cluster_colour


def mix_bars(mix: pd.DataFrame, names: pd.Series, labels: Mapping[int, str]) -> go.Figure:
    """`mix` is some rows of `document_mix`. A bar's `y` is its position among them."""
    places = list(range(len(mix)))
    bars = [
        go.Bar(
            x=shares.tolist(),
            y=places,
            orientation="h",
            marker_color=cluster_colour(number),
            customdata=[number] * len(mix),
            text=[_caption(number, labels[number], share) for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            meta=plain(f"{number} {labels[number]}"),
            hovertemplate="%{meta}: %{x:.0%}<extra></extra>",
        )
        for number, shares in mix.items()
        if shares.any()
    ]
    titles = [wrapped(name, 30, 2) for name in names[mix.index]]
    return styled(
        go.Figure(bars),
        height_for(len(mix), 28),
        barmode="stack",
        showlegend=False,
        uniformtext={"minsize": 10, "mode": "hide"},
        margin={"t": 4},
        xaxis={"range": [0, 1], "tickformat": ".0%", "fixedrange": True},
        yaxis={"tickvals": places, "ticktext": titles, "autorange": "reversed", "fixedrange": True},
    )


def _caption(number: int, label: str, share: float) -> str:
    """The label where the bar has room for it."""
    return plain(f"{number} {label}") if len(label) + 4 < 75 * share else str(number)
