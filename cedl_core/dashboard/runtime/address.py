"""The browser's address names the study or sample and its settings, so links and reloads work."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import (
    connect,
    current_session,
    has_session,
    open_sample,
    open_study,
    reopen_study,
    visitor,
)
from cedl_core.dashboard.runtime.server import offered_samples
from cedl_core.dashboard.runtime.sessions import SESSIONS, Session
from cedl_core.dashboard.runtime.view_state import NAMES, SAMPLE, SEEDS, STUDY, Query
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import DECLARATIONS, Seed, Settings

_LONGEST_QUERY = 6000  # Servers and proxies refuse an address of more than about 8,000.
_LAST = "last-address"
# A link comes from someone else, so it may not name a folder to read or a model to fetch.
_CARRIED = {name: each for name, each in DECLARATIONS.items() if name != "encoder"}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def arriving_address() -> Query:
    """The address of a tab that has just opened or woken. At other times it is only written."""
    return {} if _LAST in st.session_state and has_session() else view_state.read_address()


def follow_address() -> None:
    """Connect a tab that has no study to the one in its address, or to its visitor's last one.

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
            reopen_study(study)
            return
        except CedlError:
            if not sample:  # In a link from someone else, the sample is what was meant.
                raise
    if sample:
        _follow_link(sample, query, last)
    elif not query.keys().isdisjoint(NAMES):
        open_study(None, settings_of(query))
    elif last and not has_session():
        connect(last)


def update_address(session: Session) -> None:
    wanted = _sample_query(session)
    if session.opened and (session.opened.storage or not wanted):
        wanted[STUDY] = [session.id]
    write_address(wanted)


def write_address(wanted: Query) -> None:
    """Set the part of the address that says which study is open."""
    st.session_state[_LAST] = wanted
    address = view_state.read_address()
    wanted = wanted | {name: texts for name, texts in address.items() if name not in NAMES}
    if address != wanted:
        st.query_params.from_dict(wanted)


def link_to(session: Session) -> str | None:
    """A link to this page with this sample and these settings. It holds no edits or uploads."""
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
        connect(last)
    else:
        open_sample(sample, settings)


def _sample_query(session: Session) -> Query:
    query = query_of(session.sample, session.settings) if session.sample else {}
    fits = len(urlencode(query, doseq=True)) <= _LONGEST_QUERY
    return query if fits and not session.settings.encoder else {}


def query_of(sample: str, settings: Settings) -> Query:
    """Settings at their default are left out."""
    query = {SAMPLE: [sample]}
    for name, declared in _CARRIED.items():
        value = getattr(settings, name)
        if value != declared.default:
            text = str(value).lower() if declared.kind is bool else str(value)
            query[name] = list(value) if declared.kind is tuple else [text]
    if settings.seeds:
        query[SEEDS] = [json.dumps(asdict(seed)) for seed in settings.seeds]
    return query


def settings_of(query: Mapping[str, Sequence[str]]) -> Settings:
    values = {name: _value(name, query[name]) for name in (*_CARRIED, SEEDS) if query.get(name)}
    try:
        return Settings(**values)
    except CedlError as error:
        raise CedlError(f"The link has a bad setting: {error}") from None


def _value(name: str, texts: Sequence[str]) -> Any:
    try:
        if name == SEEDS:
            return tuple(map(_seed, texts))
        kind = _CARRIED[name].kind
        if kind is tuple:
            return tuple(texts)
        return _TRUTH[texts[-1].lower()] if kind is bool else kind(texts[-1])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CedlError(f"The link has a bad setting: {name} cannot be {texts[-1]!r}.") from None


def _seed(text: str) -> Seed:
    seed = json.loads(text)
    return Seed(str(seed["phrase"]), tuple(map(str, seed["examples"])))
