"""Why this label, and what does `a` do? The funnel."""

import streamlit as st

from cedl_core.dashboard import labels
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import begin_page, cedl_trace, show_chart
from cedl_core.figures.funnel import funnel_chart, ranking_by_weight, score_chart
from cedl_core.figures.palette import cluster_colour

study = begin_page("Labels", "Why this label, and what does *a* do?")
trace = cedl_trace(study, "Only CEDL picks labels through a funnel. This run's are on Explore.")

left, right = st.columns(2, gap="medium")
with left:
    number = labels.choose_cluster(study)
typed = view_state.text(
    right.text_input, "phrase", "Why not this phrase?", placeholder="Type any phrase"
).strip()
labels.show_label(study, number)
origin = labels.fitted_origin(study, number)
if origin is None or origin not in trace.funnels:
    st.stop()
funnel, a = trace.funnels[origin], study.current.run.settings.a
colour = cluster_colour(origin, study.clustering.colours)
with st.container():
    asked = labels.show_fate(study.current.run, origin, typed) if typed else ()

left, right = st.columns(2, gap="medium")
with left:
    st.subheader("The funnel", anchor=False)
    caption = "How many phrases passed each step. Widths are on a logarithmic scale."
    show_chart(funnel_chart(funnel, colour), caption, key="funnel")
    labels.show_rules(funnel)
with right:
    st.subheader("The two scores", anchor=False)
    caption = (
        f"Each point is a phrase. The dotted line is the score of the weakest top phrase at "
        f"*a* = {a:g}; a higher *a* tilts it towards {funnel.scoring.confidence.lower()}."
    )
    show_chart(score_chart(funnel, trace.phrases, colour, a, asked), caption, key="scores")
    st.caption(funnel.scoring.meaning)

st.subheader("The phrases that competed", anchor=False)
labels.show_contenders(trace, funnel, a)

st.subheader("What *a* does", anchor=False)
st.dataframe(ranking_by_weight(funnel, trace.phrases, a), hide_index=True)
st.caption(
    f"The best topic phrases before the later steps, now by {funnel.scoring.formula(a)} (Eq. 16). "
    "At 0, what is closest to the cluster leads; higher, what sets it apart."
)
