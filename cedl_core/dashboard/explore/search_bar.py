"""The search box and the filters."""

from math import inf
from typing import Any

import streamlit as st

from cedl_core.dashboard.explore.view import SEARCH_KEYS, View
from cedl_core.dashboard.safe_text import md
from cedl_core.study.facets import Facet, day_of, number_of
from cedl_core.study.finder import Filter, Finder, Query, narrowed
from cedl_core.study.search import Hits

_MOST_OPTIONS = 500
_FEW_NUMBERS = _FEW_COLUMNS = 12
_HELP = (
    '**Words** finds every word, in any form, with or without accents. Use `"two words"`, '
    "`refund*` and `-word`. **Meaning** also finds documents that say it in other words."
)


def search_bar(finder: Finder, view: View) -> Hits | None:
    """What the search, the filters and the lasso leave. None while none is in use."""
    text = st.text_input(
        "Search",
        placeholder="Search the documents",
        icon=":material/search:",
        on_change=view.find_like,
        args=(None,),
        **_kept("text", hidden=True),
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        mode = st.segmented_control(
            "Search by", ["Words", "Meaning"], default="Words", required=True, **_kept("by", True)
        )
        with st.popover("Filter", icon=":material/filter_list:", size="medium"):
            filters = _filters(finder)
        st.markdown("", help=_HELP, width="content")
    by_meaning, strictness = mode == "Meaning", Query.strictness
    if view.like is not None or (by_meaning and text):
        strictness = st.slider("How close a match", 0.0, 1.0, strictness, 0.05, **_kept("close"))
    hits = finder.find(Query(text, by_meaning, view.like, strictness, filters))
    hits = hits if view.picked is None else narrowed(hits, view.picked)
    if hits is not None:
        _summary(view, len(hits.rows), filters)
    return hits


def _summary(view: View, count: int, filters: tuple[Filter, ...]) -> None:
    ways = [] if view.like is None else [f"like row {view.like + 1:,}"]
    ways += [] if view.picked is None else ["on the chart"]
    ways += [f"by {md(each.column)}" for each in filters]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{count:,} found** {', '.join(ways)}", width="stretch")
        st.button(
            "Clear", "clear", on_click=view.clear_search, icon=":material/close:", size="small"
        )


def _filters(finder: Finder) -> tuple[Filter, ...]:
    names, kept = list(finder.corpus.table), _kept("columns")
    # A list that drops down stays open, over the very controls that it has brought up.
    if len(names) <= _FEW_COLUMNS:
        columns = st.pills(
            "Filter on", names, selection_mode="multi", format_func=md, width=340, **kept
        )
    else:
        columns = st.multiselect("Filter on", names, width=340, **kept)
    filters = [_filter(finder.facet(name), finder.corpus.fingerprint[:8]) for name in columns]
    return tuple(each for each in filters if each != Filter(each.column))


def _filter(facet: Facet, corpus: str) -> Filter:
    name, key = md(facet.name), f"{corpus}-{facet.name}"
    if facet.numbers is not None and len(facet.values) > _FEW_NUMBERS:
        return Filter(facet.name, between=_range(facet, key))
    values = []
    if len(facet.values) <= _MOST_OPTIONS:
        values = st.multiselect(f"{name} is", facet.values, width=340, **_kept(f"is-{key}"))
    part = ""
    if len(facet.values) > _FEW_NUMBERS:
        part = st.text_input(f"{name} contains", width=340, **_kept(f"has-{key}"))
    return Filter(facet.name, tuple(values), part.strip())


def _range(facet: Facet, key: str) -> tuple[float, float] | None:
    ends: list[float | None] = []
    for column, word, end in zip(st.columns(2, width=340), ("from", "to"), facet.span, strict=True):
        label, kept = f"{md(facet.name)} {word}", _kept(f"{word}-{key}")
        if facet.dated:
            first, last = map(day_of, facet.span)
            # People type whole years, and a day beyond the limits would be refused.
            first, last = first.replace(month=1, day=1), last.replace(month=12, day=31)
            day = column.date_input(label, None, first, last, format="YYYY-MM-DD", **kept)
            ends.append(number_of(day) if day else None)
        else:
            hint = f"{end:.12g}"
            ends.append(
                column.number_input(label, value=None, placeholder=hint, format="%g", **kept)
            )
    low, high = ends
    if low is None and high is None:
        return None
    return -inf if low is None else low, inf if high is None else high


def _kept(name: str, hidden: bool = False) -> dict[str, Any]:
    visibility = "collapsed" if hidden else "visible"
    return {"key": SEARCH_KEYS + name, "persist_state": "session", "label_visibility": visibility}
