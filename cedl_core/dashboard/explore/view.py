"""What one tab is looking at on the Explore page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.dashboard.state import current_desk
from cedl_core.study import Study
from cedl_core.study.finder import Finder
from cedl_core.study.hierarchy import Branch
from cedl_core.study.listing import ALL, Shelf

SEARCH_KEYS = "search-"
"""How the keys of the widgets that make up a query begin."""


@dataclass
class View:
    run: str = ""
    revision: int = -1
    shelf: Shelf = ALL
    subtopic: Branch | None = None
    parts: tuple[int, ...] = ()
    """The clusters that the last split made."""
    picked: Indices | None = None
    """With the lasso, or from the mix."""
    like: int | None = None
    reading: int | None = None
    from_map: bool = False
    """Plotly marks a clicked dot itself. Changing the figure to do so would lose the zoom."""
    dialog: Callable[[], None] | None = None
    """Kept, so that a rerun which the user did not cause leaves it open."""
    messages: list[str] = field(default_factory=list)
    picks: int = 0
    """Part of a chart's key: Streamlit forgets a selection only with the chart."""

    def show(self, shelf: Shelf, subtopic: Branch | None = None) -> None:
        self.shelf, self.subtopic, self.reading = shelf, subtopic, None

    def pick(self, rows: Indices) -> None:
        self.picked, self.picks = rows, self.picks + 1
        self.show(ALL)

    def read(self, row: int | None, from_map: bool = False) -> None:
        self.picks += self.from_map and not from_map
        self.reading, self.from_map = row, from_map

    def ask(self, dialog: Callable[[], None] | None) -> None:
        self.dialog = dialog

    def find_like(self, row: int | None) -> None:
        self.like, self.picked = row, None
        self.show(ALL)
        if row is not None:
            st.session_state[f"{SEARCH_KEYS}text"] = ""

    def clear_search(self) -> None:
        self.like = self.picked = self.reading = None
        st.session_state[f"{SEARCH_KEYS}text"] = ""
        st.session_state[f"{SEARCH_KEYS}columns"] = []


def current_view() -> View:
    """Tabs can share a desk, but each has its own view."""
    name = st.session_state.setdefault("view-name", f"view-{uuid4()}")
    return current_desk().memo.setdefault(name, View())


def view_of(study: Study) -> View:
    """The view, less whatever a new study, run or edit has made stale."""
    view = current_view()
    if st.session_state.get("explored") != study.id:
        st.session_state["explored"] = study.id
        view.clear_search()
    if view.run != study.current.id:
        view.run, view.shelf, view.dialog, view.parts = study.current.id, ALL, None, ()
    if view.revision != study.revision:
        view.revision, view.subtopic = study.revision, None
    return view


def finder_for(study: Study) -> Finder:
    memo, run = current_desk().memo, study.current.run
    wanted = study.corpus, run.features, run.settings.synonyms
    known = memo.get("finder")
    if known is None or (known.corpus, known.features, known.synonyms) != wanted:
        known = memo["finder"] = Finder(*wanted)
    return known
