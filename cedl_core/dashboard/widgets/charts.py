"""The one way that a figure is put on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from cedl_core.figures.layout import CHART_CONFIG


def show_chart(figure: go.Figure, caption: str, key: str, **options: Any) -> Any:
    """`caption` is Markdown, and says how to read the chart. `key` also names its image file.

    `options` go to `st.plotly_chart`, whose selection comes back; a `config` adds to ours.
    """
    image = CHART_CONFIG["toImageButtonOptions"] | {"filename": key}
    config = CHART_CONFIG | {"toImageButtonOptions": image} | options.pop("config", {})
    event = st.plotly_chart(figure, key=key, config=config, **options)
    if caption:
        st.caption(caption)
    return event


def ink_cell_numbers() -> None:
    """Numbers in this page's heatmaps take the theme's text colour."""
    st.html("<style>.heatmap-label text { fill: currentColor !important }</style>")
