"""The settings, at hand on every page."""

from typing import Any

import streamlit as st

from cedl_core.dashboard.frame.setting_widgets import TYPED, offer_typed_entries, setting_widget
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.address import link_to
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.runtime.state import change_settings, is_owner, use_settings
from cedl_core.dashboard.widgets.page import CORPUS_PAGE
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.settings import DECLARATIONS, Settings

_SIDE_BY_SIDE = ("method", "preset")


def show_sidebar(session: Session) -> None:
    settings = session.settings
    resolved = session.resolved
    hidden = set() if is_owner() else {"encoder"}
    names = [name for name in DECLARATIONS if settings.uses(name) and name not in hidden]
    lists = [name for name in names if DECLARATIONS[name].kind is tuple]
    folded = [name for name in names if DECLARATIONS[name].folded and name not in lists]
    at_hand = [name for name in names if name not in (*_SIDE_BY_SIDE, *lists, *folded)]
    with st.sidebar, st.container(gap="xsmall", key="settings"):
        _corpus_line(session)
        for column, name in zip(st.columns(2, gap="xsmall"), _SIDE_BY_SIDE, strict=True):
            with column:
                setting_widget(name, resolved)
        for name in at_hand:
            setting_widget(name, resolved)
        _resets(settings, names)
        offer_typed_entries(session)
        _fold("More settings", folded, resolved)
        _fold("Word lists", lists, resolved)
        if link := link_to(session):
            show_link(link, "this view, the sample and the settings")


def _corpus_line(session: Session) -> None:
    if study := session.opened:
        corpus = study.corpus
        notes = f" :orange-badge[notes: {len(corpus.notes)}]" if corpus.notes else ""
        rows = "1 row" if len(corpus) == 1 else f"{len(corpus):,} rows"
        st.page_link(
            CORPUS_PAGE,
            label=f"**{rows}**{notes} · {md(study.name)}",
            icon=":material/table_view:",
            width="stretch",
        )


def show_link(link: str, carries: str) -> None:
    # Opening it reruns, since the page is drawn after it and may have changed the view.
    with st.popover(
        "Link to this view", icon=":material/link:", width="stretch", key=carries, on_change="rerun"
    ):
        _, whole = view_state.for_link()
        less = "" if whole else " It leaves out documents that you typed, and any long selection."
        st.caption(f"It carries {carries}, and none of your edits.{less}")
        st.code(link, language=None, wrap_lines=True, width=420)


def _fold(title: str, names: list[str], resolved: dict[str, Any]) -> None:
    """Drawn only while open, so that it costs nothing on the way to the first paint."""
    fold = st.expander(title, key=f"fold-{title}", on_change="rerun")
    if fold.open:
        with fold:
            for name in names:
                setting_widget(name, resolved)


def _resets(settings: Settings, names: list[str]) -> None:
    defaults = Settings(**{name: getattr(settings, name) for name in TYPED})
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Reset",
            icon=":material/restart_alt:",
            help="Put the settings back to their defaults. Your word lists and seeds stay.",
            disabled=settings == defaults,
            on_click=use_settings,
            args=(defaults,),
        )
        for name in names:
            if DECLARATIONS[name].default is None and getattr(settings, name) is not None:
                label = f"Auto {name.replace('_', ' ')}"
                st.button(label, on_click=change_settings, kwargs={name: None})
        if settings.seeds:
            label = f"Drop the seeds ({len(settings.seeds)})"
            st.button(label, on_click=change_settings, kwargs={"seeds": ()})
