"""The clusters, each with its size, label and phrases. A click lists its documents."""

from html import escape

import streamlit as st

from cedl_core.dashboard.explore.view import View
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.figures.palette import MUTED, cluster_colour
from cedl_core.study.listing import Entry

_MOST_UNSCROLLED = 18
_HEIGHT = 720


def cluster_list(entries: list[Entry], view: View) -> None:
    total = entries[0].size
    largest = max(_count(each) for each in entries[1:]) or 1
    # Below a long list, the uncertain and the unplaced would go unseen.
    scrolls = len(entries) > _MOST_UNSCROLLED
    ordered = sorted(entries, key=lambda each: scrolls and isinstance(each.list_id, int))
    with st.container(
        key="shelves", gap=None, border=False, height=_HEIGHT if scrolls else "content"
    ):
        for entry in ordered:
            with st.container(gap=None):
                st.html(_card(entry, total, largest, entry.list_id == view.list_id))
                # The style sheet lays this over the card, unseen, for the mouse and the keyboard.
                st.button(
                    md(entry.title),
                    f"shelf-{entry.list_id}",
                    on_click=view.show,
                    args=(entry.list_id,),
                )


def _count(entry: Entry) -> int:
    return entry.size if entry.hits is None else entry.hits


def _card(entry: Entry, total: int, largest: int, chosen: bool) -> str:
    number, bar, colour = "", "", MUTED
    if isinstance(entry.list_id, int):
        colour = cluster_colour(entry.list_id)
        number = f'<span class="cedl-number">{entry.list_id}</span>'
        bar = f'<div class="cedl-bar" style="width:{_count(entry) / largest:.1%}"></div>'
    share = f"{entry.size / total:.0%}" if entry.size >= total / 200 else "&lt;1%"
    aside = share if entry.hits is None else f"of {entry.size:,}"
    classes = "cedl-shelf" + " chosen" * chosen + " empty" * (entry.hits == 0)
    return (
        f'<div class="{classes}" style="--colour:{colour}"><div class="cedl-line">{number}'
        f'<b dir="auto">{escape(entry.title)}</b><span class="cedl-size">{_count(entry):,}'
        f'<small> {aside}</small></span></div><div class="cedl-aside" dir="auto">'
        f"{escape(entry.detail)}</div>{bar}</div>"
    )
