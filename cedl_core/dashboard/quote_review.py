"""The quotes that the report and the codebook will hold, to swap or drop before they leave."""

from collections.abc import Sequence
from html import escape

import numpy as np
import streamlit as st

from cedl_core.dashboard.safe_text import cluster_html, md
from cedl_core.errors import CedlError
from cedl_core.study import ChangeQuotes, Study
from cedl_core.study.quotes import DROP, RESTORE, SWAP, Quote, Quotes

_CLUSTERS_A_PAGE = 20
_HEIGHT = 430


def review_quotes(study: Study, quotes: Quotes) -> None:
    clustering = study.clustering
    numbers = sorted(clustering.labels, key=lambda number: -clustering.sizes[number])
    with st.container(gap="xxsmall"):
        st.markdown("**Quotes in the report and the codebook**")
        st.caption(
            "E-mail addresses and phone numbers are masked. Names and places are not, so swap or "
            "drop a quote that could identify someone."
        )
    box, pages = st.container(height=_HEIGHT, gap="xxsmall"), -(-len(numbers) // _CLUSTERS_A_PAGE)
    page = st.pagination(pages, key=f"quote-page-{pages}") if pages > 1 else 1
    with box:
        for number in numbers[(page - 1) * _CLUSTERS_A_PAGE :][:_CLUSTERS_A_PAGE]:
            _cluster(study, number, quotes.of_cluster(number), quotes.withheld_in(number))


def _cluster(study: Study, number: int, shown: Sequence[Quote], withheld: Sequence[int]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"quoted-{number}"):
        st.html(f"<b>{cluster_html(number, study.clustering.labels[number])}</b>")
        if withheld:
            _button(study, f"Restore {len(withheld)}", RESTORE, withheld)
    for quote in shown:
        with st.container(horizontal=True, wrap=False, gap="small"):
            st.html(f'<div class="cedl-quote" dir="auto">{escape(quote.text)}</div>')
            _button(study, "Swap", SWAP, [quote.row])
            _button(study, "Drop", DROP, [quote.row])
    if not shown:
        st.caption("No quotes.")


def _button(study: Study, label: str, action: str, rows: Sequence[int]) -> None:
    edit = ChangeQuotes(np.array(rows), action)
    key = f"quote-{action}-{rows[0]}"
    st.button(label, key, on_click=_apply, args=(study, edit), type="tertiary", size="small")


def _apply(study: Study, edit: ChangeQuotes) -> None:
    try:
        study.apply(edit)
    except CedlError as error:
        st.toast(md(error), icon=":material/error:")
