"""What one tab is looking at on the Explore page."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.study import Study
from cedl_core.study.hierarchy import Branch, branches
from cedl_core.study.listing import ALL, ListId

FILTER_PARTS = ("is.", "has.", "from.", "to.")
"""With a column's name, each names a part of the filter on it."""
LIST = ("cluster", "subtopic", "further", "row")
"""What is listed or open. A new search starts again from all that it finds."""


@dataclass
class View:
    """The fields are transient. What a link must restore is a property, kept in `view_state`."""

    run: str = ""
    row_count: int = 0
    subtopic: Branch | None = None
    parts: tuple[int, ...] = ()
    """The clusters that the last split made."""
    parts_seen: tuple[int, ...] = ()
    from_map: bool = False
    """Plotly marks a clicked dot itself. Changing the figure to do so would lose the zoom."""
    dialog: Callable[[], None] | None = None
    """Kept, so that a rerun which the user did not cause leaves it open."""
    messages: list[str] = field(default_factory=list)
    picks: int = 0
    """Part of a chart's key: Streamlit forgets a selection only with the chart."""

    @property
    def list_id(self) -> ListId:
        text = view_state.get("cluster", str, ALL)
        return int(text) if text.isdecimal() and len(text) < 10 else text

    @property
    def picked(self) -> Indices | None:
        """The rows selected with the lasso, or by a click on a document's mix."""
        return view_state.get("picked", self._unpacked, None)

    @property
    def like(self) -> int | None:
        return view_state.get("like", self._row, None)

    @property
    def reading(self) -> int | None:
        return view_state.get("row", self._row, None)

    def show(self, list_id: ListId, subtopic: Branch | None = None) -> None:
        view_state.forget(*LIST)
        self.subtopic = subtopic
        if list_id != ALL:
            view_state.put("cluster", list_id)
        if subtopic:
            view_state.put("subtopic", list(subtopic.path))

    def pick(self, rows: Indices) -> None:
        bits = np.packbits(np.isin(np.arange(self.row_count), rows))
        view_state.put("picked", urlsafe_b64encode(zlib.compress(bits.tobytes())).decode())
        self.picks += 1
        self.show(ALL)

    def read(self, row: int | None, from_map: bool = False) -> None:
        self.picks += self.from_map and not from_map
        self.from_map = from_map
        if row is None:
            view_state.forget("row")
        else:
            view_state.put("row", row + 1)

    def find_like(self, row: int) -> None:
        view_state.forget("search", *LIST)
        view_state.put("like", row + 1)

    def clear_search(self) -> None:
        view_state.forget("search", "like", "picked", "row", "filter", *FILTER_PARTS)

    def _row(self, text: str) -> int:
        """The address counts rows from 1, as the page does."""
        return range(1, self.row_count + 1).index(int(text))

    def _unpacked(self, text: str) -> Indices:
        try:
            bits = zlib.decompressobj().decompress(urlsafe_b64decode(text), self.row_count)
        except zlib.error as error:
            raise ValueError(text) from error
        if len(bits) != -(-self.row_count // 8):
            raise ValueError(text)
        return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8), count=self.row_count))


def current_view() -> View:
    """Tabs can share a session, but each has its own view."""
    name = st.session_state.setdefault("view-name", f"view-{uuid4()}")
    return current_session().page_data.setdefault(name, View())


def view_of(study: Study) -> View:
    """The view, without whatever another run, an edit or a change of rows has made stale."""
    view = current_view()
    if view.run not in ("", study.current.id):
        view.dialog, view.parts = None, ()
        view.show(ALL)
    if view.row_count not in (0, len(study.corpus)):
        view_state.forget("picked", "like", "row")
    view.run, view.row_count = study.current.id, len(study.corpus)
    if view.parts and view.parts is not view.parts_seen:  # A split ends on another thread.
        view.parts_seen = view.parts
        view.show(view.parts[0])
    wanted = view.list_id, tuple(view_state.get_all("subtopic"))
    tree = branches(study.clustering) if wanted[1] else []
    view.subtopic = next((each for each in tree if (each.cluster, each.path) == wanted), None)
    if view.subtopic is None:
        view_state.forget("subtopic")
    return view
