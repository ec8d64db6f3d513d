"""The chart of a few clusters, by group or over time."""

import streamlit as st

from cedl_core.dashboard import view_state
from cedl_core.dashboard.charts import show_chart
from cedl_core.evaluation.breakdowns import Breakdown
from cedl_core.figures.trends import MOST_LINES, lines_note, trend_chart


def show_trend_chart(breakdown: Breakdown, measure: str) -> None:
    labels = {cluster.number: cluster.label for cluster in breakdown.clusters}
    many = len(labels) > MOST_LINES
    numbers = view_state.choices(
        st.multiselect,
        "clusters",
        "Clusters to draw",
        labels,
        format_func=labels.__getitem__,
        placeholder=f"The {MOST_LINES} largest clusters, or choose others"
        if many
        else "All clusters",
        label_visibility="collapsed",
    )
    if breakdown.groups.starts is None:
        caption = "Each bar is a group, divided among the clusters."
    else:
        undated = breakdown.groups.known < len(breakdown.groups.names)
        caption = "Each line is a cluster." + " Rows without a date are in the grid only." * undated
        caption = f"{caption} {lines_note(breakdown, measure)}"
    show_chart(trend_chart(breakdown, measure, numbers), caption, "trends", alt=caption)
