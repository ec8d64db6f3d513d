"""Which desk this browser tab is at, and the calls by which pages change it."""

from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cedl_core.dashboard.desk import Desk
from cedl_core.dashboard.desks import DESKS
from cedl_core.dashboard.hosting import serves_others
from cedl_core.dashboard.security import COOKIE
from cedl_core.dashboard.tokens import is_owner_secret, new_token, owner_cookie, valid_token
from cedl_core.settings import Settings

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus
    from cedl_core.study import Study

_DESK = "desk-id"


def current_desk() -> Desk:
    """Has `.study`, `.settings`, `.cache` and `.memo`. Not for worker threads."""
    return find_desk(st.session_state.get(_DESK, "")) or sit_at(Desk())


def change_settings(**changes: Any) -> None:
    """Move the sidebar and run again. Call it as a callback, or follow it with `st.rerun()`."""
    current_desk().change(**changes)


def use_settings(settings: Settings) -> None:
    current_desk().use(settings)


def open_corpus(
    corpus: "Corpus", settings: Settings | None = None, sample: str | None = None
) -> Desk:
    """Start a new study, beside the open one, and cluster it."""
    from cedl_core.study import Study

    return open_study(Study(corpus), settings, sample)


def open_study(study: "Study", settings: Settings | None = None, sample: str | None = None) -> Desk:
    """Turn to this study. If it has no run yet, it is clustered with `settings`."""
    return sit_at(Desk(study, settings or _inherited(), sample))


def find_desk(id: str) -> Desk | None:
    return DESKS.find((owner(), id))


def sit_at(desk: Desk) -> Desk:
    desk = DESKS.put(owner(), desk)
    st.session_state[_DESK] = desk.id
    hold_seat(desk)
    return desk


def hold_seat(desk: Desk) -> None:
    """Keeps the desk in memory for as long as this tab is connected and at it."""
    if context := get_script_run_ctx():
        DESKS.seat(context.session_id, visitor(), (owner(), desk.id))


def has_desk() -> bool:
    return find_desk(st.session_state.get(_DESK, "")) is not None


def is_owner() -> bool:
    """Whether this browser has come by the launch link. A server for others has only visitors."""
    if serves_others():
        return False
    if "is-owner" not in st.session_state:
        st.session_state["is-owner"] = is_owner_secret(st.context.cookies.get(owner_cookie()))
    return st.session_state["is-owner"]


def visitor() -> str:
    """A secret that stands for this browser. The owner's leads to no desk of a visitor."""
    if "visitor" not in st.session_state:
        token = valid_token(st.context.cookies.get(COOKIE)) or new_token()
        st.session_state["visitor"] = f"owner-{token}" if is_owner() else token
    return st.session_state["visitor"]


def owner() -> str | None:
    """Whose studies this tab may see: a visitor's, or with None, the owner's."""
    return None if is_owner() else visitor()


def _inherited() -> Settings:
    """Settings made for one corpus rarely suit the next, but doing without the encoder does."""
    desk = current_desk()
    return Settings(words_only=desk.settings.words_only) if desk.opened else desk.settings
