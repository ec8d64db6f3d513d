"""Plotly picks a number's colour as if its see-through cell lay on white."""

import streamlit as st


def ink_cell_numbers() -> None:
    """Numbers in this page's heatmaps take the theme's text colour."""
    st.html("<style>.heatmap-label text { fill: currentColor !important }</style>")
