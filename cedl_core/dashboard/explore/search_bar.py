"""The search box and the filters."""

from math import inf
from typing import Any

import streamlit as st

from cedl_core.dashboard.explore.view import FILTER_PARTS, LIST, View
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.study.finder import Facet, Filter, Finder, Query, day_of, narrowed, number_of
from cedl_core.study.search import Hits

_MOST_OPTIONS = 500
_FEW_NUMBERS = _FEW_COLUMNS = 12
_MODES = ("Words", "Meaning")
_FIELD: dict[str, Any] = {"width": 340, "clears": ["row"]}
_HELP = (
    '**Words** finds every word, in any form, with or without accents. Use `"two words"`, '
    "`refund*` and `-word`. **Meaning** also finds what is said in other words."
)


def search_bar(finder: Finder, view: View) -> Hits | None:
    """What the search, the filters and the lasso leave. None while none is in use."""
    text = view_state.text(
        st.text_input, "search", "Search", placeholder=f"Search the {finder.corpus.noun}s",
        icon=":material/search:", label_visibility="collapsed", clears=["like", *LIST],
    )  # fmt: skip
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        mode = view_state.choice(
            st.segmented_control, "by", "Search by", _MODES, label_visibility="collapsed"
        )
        with st.popover("Filter", icon=":material/filter_list:", size="medium"):
            filters = _filters(finder)
        st.markdown("", help=_HELP, width="content")
    by_meaning, strictness = mode == "Meaning", Query.strictness
    if view.like is not None or (by_meaning and text):
        strictness = view_state.number(
            st.slider, "close", "How close a match", 0.0, 1.0, strictness, step=0.05
        )
    hits = finder.find(Query(text, by_meaning, view.like, strictness, filters))
    hits = hits if (picked := view.picked) is None else narrowed(hits, picked)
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
    names = list(finder.corpus.table)
    # A list that drops down stays open, over the very controls that it has brought up.
    if len(names) <= _FEW_COLUMNS:
        columns = view_state.choices(
            st.pills, "filter", "Filter on", names, selection_mode="multi", format_func=md, **_FIELD
        )
    else:
        columns = view_state.choices(st.multiselect, "filter", "Filter on", names, **_FIELD)
    unused = set(names) - set(columns)
    view_state.forget(*(part + name for name in unused for part in FILTER_PARTS))
    filters = [_filter(finder.facet(name)) for name in columns]
    return tuple(each for each in filters if each != Filter(each.column))


def _filter(facet: Facet) -> Filter:
    name, title = facet.name, md(facet.name)
    if facet.numbers is not None and len(facet.values) > _FEW_NUMBERS:
        return Filter(name, between=_range(facet))
    values, part = [], ""
    if len(facet.values) <= _MOST_OPTIONS:
        values = view_state.choices(
            st.multiselect, f"is.{name}", f"{title} is", facet.values, **_FIELD
        )
    if len(facet.values) > _FEW_NUMBERS:
        part = view_state.text(st.text_input, f"has.{name}", f"{title} contains", **_FIELD)
    return Filter(name, tuple(values), part.strip())


def _range(facet: Facet) -> tuple[float, float] | None:
    ends: list[float | None] = []
    for column, word, end in zip(st.columns(2, width=340), ("from", "to"), facet.span, strict=True):
        named = f"{word}.{facet.name}", f"{md(facet.name)} {word}"
        if facet.dated:
            first, last = map(day_of, facet.span)
            # People type whole years, and a day beyond the limits would be refused.
            first, last = first.replace(month=1, day=1), last.replace(month=12, day=31)
            day = view_state.number(
                column.date_input, *named, first, last, None, format="YYYY-MM-DD", clears=["row"]
            )
            ends.append(number_of(day) if day else None)
        else:
            options: dict[str, Any] = {
                "placeholder": f"{end:.12g}",
                "format": "%g",
                "clears": ["row"],
            }
            ends.append(view_state.number(column.number_input, *named, None, None, None, **options))
    low, high = ends
    if low is None and high is None:
        return None
    return -inf if low is None else low, inf if high is None else high
