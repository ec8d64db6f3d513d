"""When the clusters change under a tab: its choices follow them, and it is told what changed."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from uuid import uuid4

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.sessions import Session

if TYPE_CHECKING:
    from cedl_core.study import StudyRun

_CHOICES = ("cluster", "clusters", "cell.cluster")
"""The names under which pages keep cluster numbers in `view_state`."""


@dataclass(frozen=True)
class _Seen:
    entry: "StudyRun" = field(repr=False)
    revision: int
    note: str = ""


def last_change(session: Session) -> str:
    """What the last change of settings did, until the study next changes."""
    seen: _Seen | None = session.page_data.get(_name())
    return seen.note if seen and not session.job else ""


def follow_clusters(session: Session) -> None:
    if (study := session.study) is None:
        return
    from cedl_core.study.changes import successors
    from cedl_core.study.levels import change_note

    name, contents = _name(), study.contents
    now = _Seen(contents.current_run, contents.revision)
    seen: _Seen = session.page_data.get(name, now)
    before, after = seen.entry, now.entry
    if seen.revision == now.revision:
        now = replace(now, note=seen.note)
    elif before.clustering is not after.clustering:
        retuned = before.fit.settings != after.fit.settings
        heirs = successors(before.clustering, after.clustering)
        if before.id == after.id and not retuned:  # An edit leaves the numbers as they were.
            heirs |= {number: number for number in after.clustering.labels}
        view_state.renumber(_CHOICES, heirs)
        now = replace(now, note=change_note(before, after) if retuned else "")
    session.page_data[name] = now


def _name() -> str:
    """Tabs can share a session, but each has seen its own past."""
    return st.session_state.setdefault("seen-name", f"seen-{uuid4()}")
