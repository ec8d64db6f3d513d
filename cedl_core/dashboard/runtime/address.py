"""Keeps the browser's address true, so that a refresh or a link brings back the same view."""

from urllib.parse import urlencode

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.hosting import offered_samples
from cedl_core.dashboard.runtime.links import NAMES, SAMPLE, STUDY, Query, query_of, settings_of
from cedl_core.dashboard.runtime.runs import sample_corpus
from cedl_core.dashboard.runtime.saving import reopen
from cedl_core.dashboard.runtime.sessions import SESSIONS, Session
from cedl_core.dashboard.runtime.state import (
    current_session,
    enter_session,
    has_session,
    open_corpus,
    visitor,
)
from cedl_core.runtime.errors import CedlError

_LONGEST_QUERY = 6000  # Servers and proxies refuse an address of more than about 8,000.
_LAST = "last-address"


def arriving_address() -> Query:
    """What a tab asks for as it arrives or wakes. After that, the address only follows."""
    return {} if _LAST in st.session_state and has_session() else view_state.read_address()


def follow_address() -> None:
    """Seat a tab that has no study: at the one in its address, or where its visitor last was.

    A tab that was asleep while its session was cleared finds its way back too.
    """
    if has_session() and current_session().opened:
        return
    query = view_state.read_address()
    if query.keys().isdisjoint(NAMES):
        query = st.session_state.get(_LAST, {})
    study, sample = (query.get(name, [""])[-1] for name in (STUDY, SAMPLE))
    last = SESSIONS.last_of(visitor())
    if study:
        try:
            reopen(study)
            return
        except CedlError:
            if not sample:  # In a link from someone else, the sample is what was meant.
                raise
    if sample:
        _follow_link(sample, query, last)
    elif not query.keys().isdisjoint(NAMES):
        enter_session(Session(settings=settings_of(query)))
    elif last and not has_session():
        enter_session(last)


def update_address(session: Session) -> None:
    wanted = _sample_query(session)
    if session.opened and (session.opened.storage or not wanted):
        wanted[STUDY] = [session.id]
    st.session_state[_LAST] = wanted
    address = view_state.read_address()
    wanted = wanted | {name: texts for name, texts in address.items() if name not in NAMES}
    if address != wanted:
        st.query_params.from_dict(wanted)


def forget_address() -> None:
    update_address(Session())


def link_to(session: Session) -> str | None:
    """This page, on this sample, with these settings; never with edits or uploads."""
    query = _sample_query(session)
    return link_to_page(query) if query else None


def link_to_page(query: Query | None = None) -> str:
    """Unlike the browser's address, it names no study that only this visitor can open."""
    encoded = urlencode((query or {}) | view_state.for_link()[0], doseq=True)
    return f"{st.context.url}?{encoded}".removesuffix("?")


def _follow_link(key: str, query: Query, last: Session | None) -> None:
    sample = offered_samples().get(key)
    if sample is None:
        raise CedlError(f"The link asks for the sample “{key}”, which this server does not have.")
    settings = settings_of(query)
    if last and last.sample == key and last.settings == settings:
        enter_session(last)
    else:
        open_corpus(sample_corpus(sample), settings, key)


def _sample_query(session: Session) -> Query:
    query = query_of(session.sample, session.settings) if session.sample else {}
    fits = len(urlencode(query, doseq=True)) <= _LONGEST_QUERY
    return query if fits and not session.settings.encoder else {}
