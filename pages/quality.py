"""Is it any good, and which k? Purity bars, stability, sweeps."""

import streamlit as st

from cedl_core.dashboard.quality import (
    show_overview,
    show_separability,
    show_speed,
    show_stability,
    show_sweeps,
)
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import begin_page

SECTIONS = {
    "Measures": show_overview,
    "Stability": show_stability,
    "Sweeps": show_sweeps,
    "Separability": show_separability,
    "Speed": show_speed,
}

study = begin_page("Quality", "Is it any good, and which k?")

section = view_state.choice(
    st.segmented_control, "section", "Section", list(SECTIONS), label_visibility="collapsed"
)
SECTIONS[section](study)
