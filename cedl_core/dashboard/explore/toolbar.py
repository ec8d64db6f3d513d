"""The result in a line, and what applies to all of it: broader, finer, undo, steer, download."""

import streamlit as st

from cedl_core.dashboard.explore.downloads import download_menu
from cedl_core.dashboard.explore.steering import steer
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.state import change_settings
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.dashboard.widgets.undo import undo_buttons
from cedl_core.study import Study


def show_toolbar(study: Study) -> None:
    clustering = study.clustering
    count = len(clustering.clusters)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{count} cluster{'s' * (count != 1)}**", width="content")
        _level("Broader", ":material/zoom_out:", clustering.broader_k)
        _level("Finer", ":material/zoom_in:", clustering.finer_k)
        st.space("stretch")
        if len(study.runs) > 1:
            _run_choice(study)
        undo_buttons(study)
        st.button("Steer", "steer", on_click=steer, args=(study,), icon=":material/push_pin:")
        download_menu(study)
    for note in clustering.notes:
        st.caption(f":material/info: {md(note)}")


def _level(name: str, icon: str, k: int | None) -> None:
    st.button(
        f"{name}: {k}" if k else name,
        name.lower(),
        help=f"Cluster again with k = {k}." if k else f"No {name.lower()} level stands out.",
        on_click=change_settings,
        kwargs={"k": k},
        icon=icon,
        disabled=not k,
    )


def _run_choice(study: Study) -> None:
    """A moved slider leaves an edited run behind, and this is the way back to it."""
    runs, current = {each.id: each for each in study.runs}, study.current.id
    titles = {id: each.title + " (edited)" * bool(each.edits) for id, each in runs.items()}
    # The browser remembers the choice by its title, which an edit or an undo can change.
    st.selectbox(
        "Run",
        list(runs),
        list(runs).index(current),
        titles.__getitem__,
        label_visibility="collapsed",
        width=160,
        **view_state.bound("run", current, lambda id: study.make_current(runs[id]), titles),
    )
