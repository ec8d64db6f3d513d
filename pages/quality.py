"""Is it any good, and which k? Purity bars, stability, sweeps."""

import streamlit as st

from cedl_core.dashboard.page import begin_page
from cedl_core.dashboard.quality.experiments import show_separability, show_speed, show_stability
from cedl_core.dashboard.quality.overview import show_overview
from cedl_core.dashboard.quality.sweeping import show_sweeps

SECTIONS = {
    "Measures": show_overview,
    "Stability": show_stability,
    "Sweeps": show_sweeps,
    "Separability": show_separability,
    "Speed": show_speed,
}

study = begin_page("Quality", "Is it any good, and which k?")

section = st.segmented_control(
    "Section",
    SECTIONS,
    default="Measures",
    required=True,
    key="quality-section",
    label_visibility="collapsed",
    persist_state="session",
)
SECTIONS[section](study)
