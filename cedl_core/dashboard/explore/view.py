"""What one tab is looking at on the Explore page."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.runtime.errors import CedlError
from cedl_core.study import Study
from cedl_core.study.hierarchy import Branch, branches
from cedl_core.study.listing import ALL, ListId, clusters_on, theme_id

FILTER_PARTS = ("is.", "has.", "from.", "to.")
"""With a column's name, each names a part of the filter on it."""
LIST = ("cluster", "theme", "subtopic", "further", "row")
"""What is listed or open. A new search starts again from all that it finds."""
_ROWS = "The study’s rows have changed"
_RUN = "Another run has taken the place of this one"
_MOVES = "Documents have moved between clusters"

Basis = dict[str, Hashable]
"""What numbers of rows and clusters refer to. Each part is under the words for a change in it."""


@dataclass
class View:
    """The fields are transient. What a link must restore is a property, kept in `view_state`."""

    basis: Basis = field(default_factory=dict)
    """As the page was last drawn. Another tab or a job may have changed the study since."""
    row_count: int = 0
    subtopic: Branch | None = None
    parts: tuple[int, ...] = ()
    """The clusters that the last split made."""
    parts_seen: tuple[int, ...] = ()
    from_map: bool = False
    """Plotly marks a clicked dot itself. Changing the figure to do so would lose the zoom."""
    dialog: Callable[[], None] | None = None
    """Kept, so that a rerun which the user did not cause leaves it open."""
    ticked: set[int] = field(default_factory=set)
    ticked_in: Hashable = None
    """Ticks hold for one list, and until the study next changes."""
    messages: list[str] = field(default_factory=list)
    picks: int = 0
    """Part of the map's key: Streamlit forgets a selection only with the chart."""

    @property
    def list_id(self) -> ListId:
        text = view_state.get("cluster", str, ALL)
        if not (text.isdecimal() and len(text) < 10):
            return text
        return theme_id(int(text)) if view_state.get_all("theme") else int(text)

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

    def show_theme(self, number: int) -> None:
        """The theme above this cluster."""
        self.show(number)
        view_state.put("theme", True)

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

    def ticks_in(self, scope: Hashable) -> set[int]:
        if self.ticked_in != scope:
            self.ticked_in, self.ticked = scope, set()
        return self.ticked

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


def basis_of(study: Study) -> Basis:
    moves = hash(study.clustering.assignments.tobytes())
    return {
        _ROWS: study.corpus.hash_of_texts,
        _RUN: (study.current.id, study.current.fit.settings),
        _MOVES: moves,
    }


def changes_since(basis: Basis, study: Study) -> list[str]:
    study.refresh()
    now = basis_of(study)
    return [change for change, seen in basis.items() if now[change] != seen]


def require_same_run(study: Study, basis: Basis) -> None:
    """For an edit made outside a dialog. It may follow other edits, but no other rows or run."""
    if changes := [each for each in changes_since(basis, study) if each != _MOVES]:
        raise CedlError(f"{changes[0]}, so nothing was changed.")


def _drop_stale(view: View, changes: list[str]) -> None:
    stale = ["picked", "like", "row"] * (_ROWS in changes)
    if view.dialog or view.ticked or any(map(view_state.get_all, stale)):
        outcome = "nothing was changed" if view.dialog else "your selection was cleared"
        st.toast(f"{changes[0]}, so {outcome}.", icon=":material/info:", duration="long")
    view.dialog, view.ticked = None, set()
    view_state.forget(*stale)
    if _RUN in changes:
        view.parts = ()


def view_of(study: Study) -> View:
    """The view, without whatever another run, an edit or a change of rows has made stale."""
    view = current_view()
    if changes := changes_since(view.basis, study):
        _drop_stale(view, changes)
    view.basis, view.row_count = basis_of(study), len(study.corpus)
    if view.parts and view.parts is not view.parts_seen:  # A split ends on another thread.
        view.parts_seen = view.parts
        view.show(view.parts[0])
    if view_state.get_all("theme"):  # It is known by its largest cluster, which can change.
        if numbers := clusters_on(study.clustering, view.list_id):
            view_state.put("cluster", numbers[0])
        else:
            view_state.forget("theme")
    wanted = view.list_id, tuple(view_state.get_all("subtopic"))
    tree = branches(study.clustering) if wanted[1] else []
    view.subtopic = next((each for each in tree if (each.cluster, each.path) == wanted), None)
    if view.subtopic is None:
        view_state.forget("subtopic")
    return view
