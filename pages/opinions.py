"""What is praised, what is criticised, and what goes with the rating."""

import streamlit as st

from cedl_core.dashboard import opinions
from cedl_core.dashboard.corpus.loading import offer_statements
from cedl_core.dashboard.findings import findings_of
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.answers import base_picker
from cedl_core.dashboard.widgets.page import begin_page, empty_state, md, undo_buttons
from cedl_core.export.opinions import theme_table

study = begin_page("Opinions", "What is praised, what is criticised, and what moves the rating?")
findings = findings_of(study)
statements, drivers = findings.statements, findings.drivers
has_sentiment = statements is not None and statements.has_sentiment

with st.container(horizontal=True, vertical_alignment="bottom"):
    base_picker(study)
    if statements and has_sentiment:
        opinions.choose_question(study, statements)
    opinions.choose_rating_column(study, findings)
    st.space("stretch")
    undo_buttons(study)
st.caption(md(findings.base_statement))

if statements is None:
    offer_statements(study, "**No sentiment yet.** It is read from each statement of an answer.")
elif not has_sentiment:
    empty_state("No sentiment", md(statements.why_absent))

names = ["Praise and complaints"] * has_sentiment + ["Rating"] * bool(drivers) + ["Themes"]
for name, tab in zip(names, view_state.tabs("tab", names), strict=True):
    with tab:
        if tab.open and name == "Themes":
            opinions.show_table(study, theme_table(findings), "themes")
        elif tab.open and name == "Rating" and drivers:
            opinions.show_drivers(study, drivers)
        elif tab.open and statements:
            opinions.show_balance(study, statements)
