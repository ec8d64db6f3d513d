"""The download menu, with the quotes to review. A file is built only when it is asked for."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

import numpy as np
import streamlit as st

from cedl_core.corpus import FILE_TYPES
from cedl_core.dashboard.widgets.crosstab_choice import chosen_crosstabs, crosstab_list
from cedl_core.dashboard.widgets.safe_text import cluster_html, md
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.export.table import renaming_notes
from cedl_core.runtime.errors import CedlError
from cedl_core.study import ChangeQuotes, Study
from cedl_core.study.edits.quotes import DROP, RESTORE, SWAP, Quote, Quotes

_CLUSTERS_A_PAGE = 20
_HEIGHT = 430
_STYLE = Path(__file__).with_suffix(".css")
_LONGEST_STEM = 60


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


def download_menu(study: Study) -> None:
    """What the files will say about people is in view beside their buttons."""
    findings = Findings.of(study, chosen_crosstabs(study.corpus))
    menu = st.popover("Download", icon=":material/download:", key="download", on_change="rerun")
    with menu, st.container(key="download-menu"):
        st.html(_STYLE)
        files, quotes = st.columns([1, 2], gap="medium")
        with files, st.container(gap="xsmall"):
            _buttons(study, findings)
            crosstab_list(study.corpus)
        if menu.open and findings.quotes:
            with quotes:
                review_quotes(study, findings.quotes)


def _buttons(study: Study, findings: Findings) -> None:
    for each in FORMATS.values():
        with st.container(gap="xxsmall"):
            st.download_button(
                each.title,
                partial(each.content, findings),
                file_name=file_name(study, "clusters", each.suffix),
                mime=each.media_type,
                on_click="ignore",
                key=f"download_{each.suffix.lstrip('.')}",
                width="stretch",
            )
            st.caption(each.help)
    for note in renaming_notes(findings)[:1]:
        st.caption(md(note))


def file_name(study: Study, content: str, suffix: str) -> str:
    """After the study, in characters that every system allows."""
    stem = re.sub(rf"(\.({'|'.join(FILE_TYPES)}))+$", "", study.name, flags=re.IGNORECASE)
    words = re.split(r"[\s\x00-\x1f<>:\"/\\|?*.;%]+", f"{stem[:_LONGEST_STEM]} {content}")
    return "-".join(filter(None, words))[: 2 * _LONGEST_STEM] + suffix
