"""The chosen cluster or list: its heading, what can be done to it, and its documents."""

from html import escape
from pathlib import Path
from zlib import crc32

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.dashboard.explore.cluster_edits import cluster_buttons
from cedl_core.dashboard.explore.documents import document_list
from cedl_core.dashboard.explore.row_edits import cluster_only, rows_menu
from cedl_core.dashboard.explore.view import View
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import empty_state
from cedl_core.dashboard.widgets.safe_text import swatch
from cedl_core.study import NEW, Study
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.listing import ALL, DOUBTFUL, UNCERTAIN, Entry, ListId, also_members, listed
from cedl_core.study.search import Hits

_IN_VIEW = Path(__file__).with_name("in_view.html")
_ORDERS: dict[ListId, str] = {
    ALL: "the most typical of each cluster first",
    UNCERTAIN: "the least certain first",
}


def rows_in_view(study: Study, view: View, hits: Hits | None) -> Indices:
    rows = listed(study.clustering, view.list_id, hits)
    return rows if view.subtopic is None else rows[np.isin(rows, view.subtopic.rows)]


def show_list(study: Study, view: View, entry: Entry, rows: Indices, hits: Hits | None) -> None:
    _heading(study, view, entry, rows, hits)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        order = _ORDERS.get(
            view.list_id, "the most typical first" if isinstance(view.list_id, int) else ""
        )
        order = "the closest first" if hits and hits.ranked else order
        st.caption(
            ", ".join(filter(None, [counted(rows, study.corpus.noun), order])), width="stretch"
        )
        if isinstance(view.list_id, int) and not view.subtopic:
            rows = _with_further(study, view.list_id, rows, hits)
        menu = st.container(width="content")
    if not len(rows):
        empty_state(
            "Nothing found here", "Try fewer words, search by meaning, or clear the search."
        )
        return
    scope = view.subtopic or hits
    within = crc32(scope.rows.tobytes()) if scope else ALL
    words, patterns = (hits.phrases, hits.patterns) if hits else ((), ())
    ticked = document_list(
        study, rows, "explore", words, view.read, f"{view.list_id}-{within}", patterns
    )
    with menu:
        label = f"Edit the {len(ticked):,} ticked" if len(ticked) else f"Edit all {len(rows):,}"
        rows_menu(study, ticked if len(ticked) else rows, label)


def bring_into_view(view: View) -> None:
    """Scrolls, no further than needed, to a list or a text that has just been opened."""
    opened = view.list_id, view.subtopic and view.subtopic.path, view.reading
    script = "" if opened == (ALL, None, None) else _IN_VIEW.read_text(encoding="utf-8")
    # The browser runs a script again only if the element has changed.
    st.html(f'<i id="{crc32(repr(opened).encode())}"></i>{script}', unsafe_allow_javascript=True)


def _heading(study: Study, view: View, entry: Entry, rows: Indices, hits: Hits | None) -> None:
    title = " › ".join([entry.title, *(view.subtopic.path if view.subtopic else ())])
    title = f"Found {study.corpus.noun}s" if hits and view.list_id == ALL else title
    mark = swatch(view.list_id) if isinstance(view.list_id, int) else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(f'<h3 class="cedl-title">{mark}{escape(title)}</h3>')
        if isinstance(view.list_id, int) and not view.subtopic:
            cluster_buttons(study, view.list_id)
        elif len(rows) > 1 and (view.list_id in (NEW, DOUBTFUL) or hits or view.subtopic):
            st.button(
                "Cluster only these",
                "only",
                on_click=cluster_only,
                args=(study, rows),
                size="small",
            )
    if isinstance(view.list_id, int) and view.list_id in study.definitions:
        st.text(study.definitions[view.list_id])


def _with_further(study: Study, number: int, rows: Indices, hits: Hits | None) -> Indices:
    further = also_members(study.clustering, number)
    further = further if hits is None else further[np.isin(further, hits.rows)]
    label = f"With {len(further):,} that have it as a further cluster"
    wanted = len(further) and view_state.flag(st.toggle, "further", label)
    return np.concatenate([rows, further]) if wanted else rows
