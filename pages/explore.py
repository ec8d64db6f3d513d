"""What is in here? Labels, map, documents, search, edits and export."""

import streamlit as st

from cedl_core.dashboard.corpus.loading import suggest_statements
from cedl_core.dashboard.corpus.preview import show_corpus_summary
from cedl_core.dashboard.explore.charts import is_large, show_overview
from cedl_core.dashboard.explore.edits import show_changes
from cedl_core.dashboard.explore.lists import (
    bring_into_view,
    cluster_list,
    rows_in_view,
    search_bar,
    show_document,
    show_list,
)
from cedl_core.dashboard.explore.toolbar import show_toolbar
from cedl_core.dashboard.explore.view import view_of
from cedl_core.dashboard.widgets.answers import show_base
from cedl_core.dashboard.widgets.page import begin_page
from cedl_core.study import respondents_of
from cedl_core.study.listing import ALL, by_id, entries

study = begin_page("Explore", "What is in here?")
with st.container():
    show_changes()
view = view_of(study)
with st.container(gap="xsmall"):
    show_toolbar(study)
    show_corpus_summary(study)
    suggest_statements(study)
wide = st.container(gap="xsmall")
left, right = st.columns([1, 2], gap="medium")

with left, st.container(gap="xsmall"):
    hits = search_bar(study, view)
    offered = entries(respondents_of(study), hits, view.parts)
    lists = by_id(offered)
    if view.list_id not in lists:
        view.show(ALL)
    cluster_list(study, offered, view)
    show_base(study)

rows = rows_in_view(study, view, hits)
picture, documents = right.container(gap="xsmall"), right.container(gap="xsmall", key="listed")
with documents:
    if view.reading is None:
        show_list(study, view, lists[view.list_id], rows, hits)
    else:
        show_document(study, view, view.reading, hits)
with wide if is_large() else picture:
    show_overview(study, view, None if len(rows) == len(study.corpus) else rows)

bring_into_view(view)
if view.dialog:
    view.dialog()
