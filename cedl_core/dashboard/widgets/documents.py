"""A paged list of documents, with their clusters' phrases highlighted."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from zlib import crc32

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.answers import in_answer, sentiment_control, side_html
from cedl_core.dashboard.widgets.page import cluster_html
from cedl_core.study import Study, opinions_of
from cedl_core.study.explanation import UNCERTAIN_BELOW, wording_of
from cedl_core.study.finder import Finder
from cedl_core.study.listing import Pieces, excerpt, marked

_PER_PAGE = 10


def document_list(
    study: Study,
    rows: Indices,
    key: str,
    words: Sequence[str] = (),
    on_open: Callable[[int], None] | None = None,
    identity: str | None = None,
    patterns: Sequence[str] = (),
    ticked: set[int] | None = None,
    correctable: bool = False,
) -> Indices:
    """Draws `rows` in order, each repeated text once, and gives those that are ticked.

    `words` are highlighted in place of the phrases. Without `on_open` the list is only to read.
    The list keeps its page while its `identity`, by default its rows, stays the same.
    If it is `correctable`, each statement's sentiment can be changed.
    """
    opinions = opinions_of(study)
    firsts, counts = study.repeats.once(rows)
    cards = st.container(gap=None, key=f"documents-{key}")
    page = _turn_pages(-(-len(firsts) // _PER_PAGE), identity or str(crc32(rows.tobytes())))
    ticked = set() if ticked is None else ticked
    on_page = np.arange(len(firsts)) // _PER_PAGE == page - 1
    # An edit acts on every tick, so those from other pages stay in sight.
    carried = np.flatnonzero(np.isin(firsts, list(ticked)) & ~on_page)
    for place in (*carried, *np.flatnonzero(on_page)):
        row = int(firsts[place])
        with cards, st.container(horizontal=True, wrap=False, gap="xsmall"):
            if on_open:
                _tick_box(row, ticked)
            text = text_html(study, row, excerpt(highlighted(study, row, words, patterns)))
            aside = facts(study, row, int(counts[place]))
            aside += "" if on_page[place] else f" · ticked on page {place // _PER_PAGE + 1:,}"
            st.html(f'{text}<div class="cedl-aside">{aside}</div>')
            if opinions and correctable:
                sentiment_control(study, opinions, row)
            if on_open:
                st.button(
                    "Why here?", f"open-{row}", on_click=on_open, args=(row,), type="tertiary"
                )
    return rows[np.isin(rows, study.repeats.including(np.array(sorted(ticked), int)))]


def _turn_pages(pages: int, identity: str) -> int:
    name = f"page.{crc32(identity.encode()):x}"
    page = view_state.get(name, lambda text: min(max(int(text), 1), pages), 1)
    if page == 1:
        view_state.forget("page.")
    if pages > 1:
        turned = view_state.bound("list-page", page, partial(view_state.put, name), (name, pages))
        st.pagination(pages, default=page, **turned)
    return page


def _tick_box(row: int, ticked: set[int]) -> None:
    def toggled(on: bool) -> None:
        (ticked.add if on else ticked.discard)(row)

    box = view_state.bound(f"tick-{row}", row in ticked, toggled)
    st.checkbox(f"Tick row {row + 1}", row in ticked, label_visibility="collapsed", **box)


def highlighted(
    study: Study, row: int, words: Sequence[str] = (), patterns: Sequence[str] = ()
) -> Pieces:
    number = int(study.clustering.assignments[row])
    if not words and not patterns and number != UNPLACED:
        words = wording_of(study.clustering.cluster(number))
    return marked(study.corpus.texts[row], words, finder_for(study).variants, patterns)


def text_html(study: Study, row: int, pieces: Pieces, whole: bool = False) -> str:
    """A statement stands in its answer: in all of it if `whole`, or else in what is near."""
    text = "".join(
        f"<mark>{escape(each)}</mark>" if is_hit else escape(each) for each, is_hit in pieces
    )
    if text and (opinions := opinions_of(study)):
        text = in_answer(opinions, row, text, whole)
    return f'<div class="cedl-text" dir="auto">{text or "<i>No text</i>"}</div>'


def facts(study: Study, row: int, count: int = 1) -> str:
    """The line under a text, as HTML."""
    clustering, corpus = study.clustering, study.corpus
    number, labels = int(clustering.assignments[row]), clustering.labels
    coloured = partial(cluster_html, colours=clustering.colours)
    said = [f'<b class="cedl-repeats">× {count:,}</b>'] if count > 1 else []
    if number == UNPLACED:
        said.append(coloured(number, clustering.reasons[row]))
    else:
        path = " › ".join([labels[number], *clustering.subtopics.get(row, ())])
        score = (
            "placed by you" if clustering.by_hand[row] else f"score {clustering.scores[row]:.2f}"
        )
        said += [coloured(number, path), score]
        second = int(clustering.runners_up[row])
        is_news = second in labels and second not in (number, *clustering.also_in.get(row, ()))
        if is_news and clustering.scores[row] < UNCERTAIN_BELOW:
            said.append(f"runner-up {coloured(second, labels[second])}")
    said += [f"also in {coloured(n, labels[n])}" for n in clustering.also_in.get(row, ())]
    opinions = opinions_of(study)
    if opinions and opinions.sides[row]:
        said.append(side_html(opinions, row))
    name = corpus.id_column and corpus.table[corpus.id_column].iat[row]
    place = opinions.rows[row] if opinions else row
    return " · ".join([*said, escape(name[:60]) if name else f"row {place + 1:,}"])


def finder_for(study: Study) -> Finder:
    page_data, run = current_session().page_data, study.current.run
    wanted = study.corpus, run.features, run.settings.synonyms
    known = page_data.get("finder")
    if known is None or (known.corpus, known.features, known.synonyms) != wanted:
        known = page_data["finder"] = Finder(*wanted)
    return known
