"""Which words go with which documents? Fitness curves and the checkerboard."""

from functools import partial

import streamlit as st

from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.dashboard import coclustering
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import begin_page, empty_state, heading, show_chart
from cedl_core.figures.coclustering import validity_chart

TITLE = "Co-clustering", "Which words go with which documents?"

if coclustering.is_evolving():
    heading(*TITLE)
    coclustering.show_live()
    st.stop()

study = begin_page(*TITLE)
trace = study.clustering.trace
if not isinstance(trace, GeneticTrace):
    empty_state(
        "This run did not co-cluster",
        "The genetic method groups documents and words together, by evolving the blocks that "
        "best predict one from the other. A named or edited run is kept beside it.",
    )
    co_cluster = partial(current_session().change, method="genetic")
    with st.container(horizontal=True):
        st.button("Co-cluster now", on_click=partial(co_cluster, preset="default"), type="primary")
        st.button("Run it as published", on_click=partial(co_cluster, preset="paper"))
    st.stop()

coclustering.show_headline(study, trace)

st.subheader("The table, before and after", anchor=False)
coclustering.show_checkerboard(study, trace)

if searches := coclustering.searches(study):
    st.subheader("The search", anchor=False)
    coclustering.show_curves(searches, trace)
    coclustering.show_comparison(study, searches)

st.subheader("Each co-cluster's words and documents", anchor=False)
coclustering.show_contents(study, trace)

if trace.validity:
    st.subheader("How many co-clusters?", anchor=False)
    caption = "How much more the blocks hold than blocks of shuffled words do. Higher is better."
    show_chart(validity_chart(trace.validity, trace.count), caption, key="validity")

st.subheader("Against the true topics", anchor=False)
coclustering.show_confusion(study)
