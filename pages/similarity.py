"""What do h1, h2 and w1–w3 do? S0 beside S."""

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.similarity import choose_arrangement, show_heatmaps
from cedl_core.dashboard.widgets.page import begin_page, cedl_trace, show_chart
from cedl_core.figures.similarity import eigenvalue_chart

study = begin_page("Similarity", "What do h1, h2 and w1–w3 do? Move them, and watch S sharpen.")
trace = cedl_trace(study, "Only CEDL builds the similarity matrices S0 and S.")

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    arrangement = choose_arrangement(study)
    every_step = view_state.flag(st.toggle, "steps", "Show the steps between")
with st.container():
    show_heatmaps(study.current.run, arrangement, every_step)

st.subheader("Eigenvalues of S", anchor=False)
clusters = len(study.current.run.clustering.clusters)
show_chart(
    eigenvalue_chart(trace.eigenvalues, clusters),
    f"Each is the weight of one dimension of the shared space (Eq. 9–10); the first {clusters}, "
    "one for each cluster found, are blue. A sudden drop suggests a natural number of clusters.",
    key="eigenvalues",
)
