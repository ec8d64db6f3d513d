"""A paged list of documents, with their clusters' phrases highlighted."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from zlib import crc32

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.dashboard.explore.view import finder_for
from cedl_core.dashboard.safe_text import cluster_html
from cedl_core.study import Study
from cedl_core.study.excerpts import Pieces, excerpt, marked
from cedl_core.study.explanation import UNCERTAIN_BELOW, wording_of

STYLE = Path(__file__).with_name("explore.css")
_PER_PAGE = 10


def document_list(
    study: Study,
    rows: Indices,
    key: str,
    words: Sequence[str] = (),
    on_open: Callable[[int], None] | None = None,
    identity: str | None = None,
    patterns: Sequence[str] = (),
) -> Indices:
    """Draws `rows` in order, each repeated text once, and gives those that are ticked.

    `words` are highlighted in place of the phrases. Without `on_open` the list is only to read.
    The list keeps its page while its `identity`, by default its rows, stays the same.
    """
    st.html(STYLE)
    firsts, counts = study.repeats.once(rows)
    digest = crc32(rows.tobytes())
    page_key, key = f"page-{key}-{identity or digest}", f"{key}-{digest}"
    # Ticks hold for these very rows only.
    name, ticked = st.session_state.get("ticked", ("", set()))
    ticked = ticked if name == key else set()
    st.session_state["ticked"] = key, ticked
    cards, pages = st.container(gap=None, key=f"documents-{key}"), -(-len(firsts) // _PER_PAGE)
    page = st.pagination(pages, key=page_key, persist_state="page") if pages > 1 else 1
    shown = slice((page - 1) * _PER_PAGE, page * _PER_PAGE)
    for row, count in zip(firsts[shown].tolist(), counts[shown].tolist(), strict=True):
        with cards, st.container(horizontal=True, wrap=False, gap="xsmall"):
            if on_open:
                tick = st.checkbox(
                    f"Tick row {row + 1}",
                    row in ticked,
                    f"tick-{row}-{key}",
                    label_visibility="collapsed",
                )
                (ticked.add if tick else ticked.discard)(row)
            text = as_html(excerpt(highlighted(study, row, words, patterns)))
            st.html(f'{text}<div class="cedl-aside">{facts(study, row, count)}</div>')
            if on_open:
                st.button(
                    "Why here?", f"open-{row}", on_click=on_open, args=(row,), type="tertiary"
                )
    return rows[np.isin(rows, study.repeats.including(np.array(sorted(ticked), int)))]


def highlighted(
    study: Study, row: int, words: Sequence[str] = (), patterns: Sequence[str] = ()
) -> Pieces:
    number = int(study.clustering.assignments[row])
    if not words and not patterns and number != UNPLACED:
        words = wording_of(study.clustering.cluster(number))
    return marked(study.corpus.texts[row], words, finder_for(study).variants, patterns)


def as_html(pieces: Pieces) -> str:
    text = "".join(f"<mark>{escape(each)}</mark>" if lit else escape(each) for each, lit in pieces)
    return f'<div class="cedl-text" dir="auto">{text or "<i>No text</i>"}</div>'


def facts(study: Study, row: int, count: int = 1) -> str:
    """The line under a text, as HTML."""
    clustering, corpus = study.clustering, study.corpus
    number, labels = int(clustering.assignments[row]), clustering.labels
    said = [f'<b class="cedl-repeats">× {count:,}</b>'] if count > 1 else []
    if number == UNPLACED:
        said.append(cluster_html(number, clustering.reasons[row]))
    else:
        path = " › ".join([labels[number], *clustering.subtopics.get(row, ())])
        score = (
            "placed by you" if clustering.by_hand[row] else f"score {clustering.scores[row]:.2f}"
        )
        said += [cluster_html(number, path), score]
        second = int(clustering.runners_up[row])
        is_news = second in labels and second not in (number, *clustering.also_in.get(row, ()))
        if is_news and clustering.scores[row] < UNCERTAIN_BELOW:
            said.append(f"runner-up {cluster_html(second, labels[second])}")
    said += [f"also in {cluster_html(n, labels[n])}" for n in clustering.also_in.get(row, ())]
    name = corpus.id_column and corpus.table[corpus.id_column].iat[row]
    return " · ".join([*said, escape(name[:60]) if name else f"row {row + 1:,}"])
