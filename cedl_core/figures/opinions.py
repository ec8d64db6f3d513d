"""Praise against complaint in each theme, and each theme's effect on a rating."""

from collections.abc import Sequence

import plotly.graph_objects as go

from cedl_core.answers.opinions import COMPLAINT, MENTION, PRAISE, Opinions
from cedl_core.evaluation.drivers import Driver, Drivers
from cedl_core.figures.layout import height_for, plain, styled, wrapped
from cedl_core.figures.palette import ACCENT, DIVERGING, MUTED

SIDE_COLOURS = {COMPLAINT: DIVERGING[0][1], PRAISE: ACCENT, MENTION: MUTED}
MOST_BARS = 24
_SIDE_NAMES = {COMPLAINT: "Complaints", PRAISE: "Praise", MENTION: "Theme"}


def balance_chart(opinions: Opinions) -> go.Figure:
    """The themes that are judged most, with the most complained of at the top."""
    balances, labels = opinions.balances, opinions.respondents.placed.labels
    judged = sorted(balances, key=lambda n: -balances[n].complaint_share - balances[n].praise_share)
    numbers = sorted(judged[:MOST_BARS], key=lambda n: -balances[n].complaint_share)
    figure, reach = go.Figure(), {}
    for side, sign in ((COMPLAINT, -1), (PRAISE, 1)):
        counts, shares = zip(*(balances[n].of(side) for n in numbers), strict=True)
        reach[side] = sign * max(shares)
        figure.add_bar(
            x=[sign * each for each in shares],
            y=list(range(len(numbers))),
            orientation="h",
            name=_SIDE_NAMES[side],
            marker_color=SIDE_COLOURS[side],
            text=[percent(each) for each in shares],
            textposition="outside",
            cliponaxis=False,
            customdata=[
                [n, side, plain(labels[n]), c] for n, c in zip(numbers, counts, strict=True)
            ],
            hovertemplate="%{customdata[2]}: %{customdata[3]:,} respondents",
        )
    margin = 0.25 * (reach[PRAISE] - reach[COMPLAINT]) or 0.1
    span = reach[COMPLAINT] - margin, reach[PRAISE] + margin
    figure.update_xaxes(range=span, showticklabels=False, showgrid=False, zerolinecolor=MUTED)
    return _in_rows(figure, [labels[n] for n in numbers], 30, barmode="relative", bargap=0.3)


def balance_caption(opinions: Opinions) -> str:
    said = "The share of the base that complains about each theme, and the share that praises it."
    cut = len(opinions.balances) > MOST_BARS
    return said + f" The {MOST_BARS} themes that are judged most are drawn." * cut


def driver_chart(drivers: Drivers) -> go.Figure:
    shown, figure = _largest(drivers), go.Figure()
    for kind in sorted({each.kind for each in shown}):
        own = [(place, each) for place, each in enumerate(shown) if each.kind == kind]
        colour = SIDE_COLOURS[kind] if kind != MENTION else ACCENT
        figure.add_scatter(
            x=[each.effect for _, each in own],
            y=[place for place, _ in own],
            mode="markers",
            name=_SIDE_NAMES[kind],
            showlegend=False,
            marker={"color": colour, "size": 9},
            error_x={"array": [each.high - each.effect for _, each in own], "width": 0}
            | {"color": colour},
            customdata=[[e.cluster, kind, plain(e.name), e.low, e.high] for _, e in own],
            hovertemplate="%{customdata[2]}: %{x:+.2f} (%{customdata[3]:+.2f} to "
            "%{customdata[4]:+.2f})<extra></extra>",
        )
    title = f"Effect on {wrapped(drivers.column, 60, 1)}, in points"
    title += " (lower is better)" * drivers.lowest_is_best
    figure.update_xaxes(
        title=title, side="top", zeroline=True, zerolinecolor=MUTED, rangemode="tozero"
    )
    names = [f"{each.name} ({percent(each.share)})" for each in shown]
    return _in_rows(figure, names, 56, extra=40, margin_t=50)


def driver_caption(drivers: Drivers) -> str:
    said = (
        "Each dot is an effect, with its 95% interval. Beside each name is the share who say it. "
        f"Those that {'raise' if drivers.lowest_is_best else 'lower'} the mean rating most are at "
        "the top."
    )
    return said + f" The {MOST_BARS} largest are drawn." * (len(drivers.drivers) > MOST_BARS)


def _largest(drivers: Drivers) -> list[Driver]:
    largest = sorted(drivers.drivers, key=lambda each: -abs(each.impact))[:MOST_BARS]
    return [each for each in drivers.drivers if each in largest]


def percent(share: float) -> str:
    return "" if not share else "<1%" if share < 0.005 else f"{share:.0%}"


def _in_rows(
    figure: go.Figure, names: Sequence[str], width: int, extra: int = 0, **layout: object
) -> go.Figure:
    figure.update_yaxes(
        tickvals=list(range(len(names))),
        ticktext=[wrapped(name, width, 2) for name in names],
        range=(len(names) - 0.5, -0.5),
        showgrid=False,
        zeroline=False,
    )
    return styled(figure, height_for(len(names)) + extra, **layout)
