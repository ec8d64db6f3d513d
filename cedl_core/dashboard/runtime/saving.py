"""Studies are saved as they change, in a folder that only their owner can reach."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import streamlit as st

from cedl_core.dashboard.runtime.sessions import SESSIONS, Session
from cedl_core.dashboard.runtime.state import (
    enter_session,
    find_session,
    is_owner,
    open_study,
    owner,
)
from cedl_core.runtime.errors import CedlError

if TYPE_CHECKING:
    from cedl_core.study import Study, StudyStore


def store() -> "StudyStore":
    from cedl_core.study import StudyStore

    return StudyStore(owner())


def keep_saved(session: Session) -> None:
    """A sample that was only looked at is not saved: its address brings it back."""
    study = session.opened
    if study and study.storage:
        study.refresh()
    elif study and (not session.sample or study.holds_work or study.next_undo):
        store().keep(study)


def reopen(id: str) -> Session:
    from cedl_core.methods import Run

    session = find_session(id)
    if session:
        return enter_session(session)
    study = store().open(id)
    if study.runs and not isinstance(study.current.fit, Run):
        with st.spinner("Reading the documents again for this version of CEDL. No row will move."):
            study.rebuild()
    return open_study(study)


def delete(id: str) -> None:
    SESSIONS.clear((owner(), id))
    store().delete(id)


def require_built_in_encoder(study: "Study") -> None:
    """A visitor's study may not have the server read a folder or download a model."""
    if not is_owner() and _names_an_encoder(study.contents):
        raise CedlError(
            f"“{study.name}” was made with a sentence encoder that this server does not offer. "
            "Open it with CEDL on your own machine."
        )


def _names_an_encoder(contents: object) -> bool:
    """Settings, features, models and edits can each hold one, so every part is looked at."""
    parts, seen = [contents], set()
    while parts:
        part = parts.pop()
        if id(part) in seen:
            continue
        if isinstance(part, tuple | list | Mapping):
            parts += part.values() if isinstance(part, Mapping) else part
        elif type(part).__module__.startswith("cedl_core") and hasattr(part, "__dict__"):
            if vars(part).get("encoder") is not None:
                return True
            seen.add(id(part))
            parts += vars(part).values()
    return False
