"""A statement shown inside its answer, its sentiment, and the choice of the base."""

from html import escape

import streamlit as st

from cedl_core.answers.base import BASES, EVERY_THEME
from cedl_core.answers.opinions import COMPLAINT, PRAISE, SENTIMENTS, Opinions
from cedl_core.clustering import UNPLACED
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import md
from cedl_core.figures.opinions import SIDE_COLOURS
from cedl_core.figures.palette import cluster_colour, translucent
from cedl_core.study import Study, choose_base, correct_sentiment, respondents_of
from cedl_core.study.listing import ListId

_CONTEXT = 140
"""Characters of the answer that a list shows on either side of a statement."""
_MARKS = {PRAISE: "▲", COMPLAINT: "▼"}


def in_answer(opinions: Opinions, row: int, own: str, whole: bool = False) -> str:
    """The answer as HTML, with `own` for this statement. With `whole`, every theme is marked."""
    respondent = int(opinions.rows[row])
    answer = opinions.respondents.corpus.texts[respondent]
    rows = opinions.of_respondent(respondent) if whole else [row]
    first = 0 if whole else max(opinions.starts[row] - _CONTEXT, 0)
    last = len(answer) if whole else opinions.ends[row] + _CONTEXT
    before = answer[first : opinions.starts[rows[0]]]
    parts = [_faint(f"… {before.partition(' ')[2]}" if first else before)]
    for each in rows:
        text = own if each == row else escape(opinions.respondents.source.texts[each])
        parts.append(_tinted(opinions, each, text, 0.2 if each == row else 0.08))
        if each != rows[-1]:
            parts.append(_faint(answer[opinions.ends[each] : opinions.starts[each + 1]]))
    after = answer[opinions.ends[rows[-1]] : last]
    return "".join(parts) + _faint(f"{after.rpartition(' ')[0]} …" if last < len(answer) else after)


def _faint(text: str) -> str:
    return f'<span style="opacity:0.62">{escape(text)}</span>' if text else ""


def _tinted(opinions: Opinions, row: int, html: str, strength: float) -> str:
    placed, number = opinions.respondents.placed, int(opinions.themes[row])
    if number == UNPLACED:
        return html
    colour = cluster_colour(number, placed.colours)
    look = f"background:{translucent(colour, strength)};border-bottom:2px solid {colour}"
    title = ", ".join(filter(None, [placed.labels[number], opinions.sides[row]]))
    return f'<span class="cedl-statement" style="{look}" title="{escape(title)}">{html}</span>'


def side_html(opinions: Opinions, row: int) -> str:
    """ "" where the statement has no sentiment."""
    side = opinions.sides[row]
    mark = _mark(side) if side in _MARKS else ""
    return f"{mark}{side}" + ", as you said" * (row in opinions.corrections)


def balance_html(opinions: Opinions | None, list_id: ListId) -> str:
    """How many complain of a theme, and how many praise it. "" for any other list."""
    if not (opinions and isinstance(list_id, int) and opinions.has_sentiment):
        return ""
    balance = opinions.balances[list_id]
    return "".join(f"{_mark(side)}{balance.of(side)[0]:,} · " for side in (COMPLAINT, PRAISE))


def _mark(side: str) -> str:
    look = f'role="img" aria-label="{side}" style="color:{SIDE_COLOURS[side]}"'
    return f"<span {look}>{_MARKS[side]}</span>&nbsp;"


def sentiment_control(study: Study, opinions: Opinions, row: int) -> None:
    """Shows a statement's sentiment, and lets the user correct it."""
    if side := str(opinions.sides[row]):
        st.segmented_control(
            f"Sentiment of statement {row + 1}",
            list(SENTIMENTS),
            default=side,
            required=True,
            format_func=str.capitalize,
            label_visibility="collapsed",
            **view_state.bound(
                f"side-{row}", side, lambda new: correct_sentiment(study, [row], new)
            ),
        )


def show_base(study: Study) -> None:
    """Under a list of shares, unless they are plainly of every row."""
    respondents = respondents_of(study)
    if respondents.clustering.reasons or respondents.by_statement or respondents.is_weighted:
        several = EVERY_THEME * respondents.by_statement
        st.caption(md(f"Shares are of {respondents.described}. {several} {respondents.weighting}"))
        base_picker(study)


def base_picker(study: Study, width: int = 220) -> None:
    now = study.contents.answers.base
    st.selectbox(
        "Base",
        list(BASES),
        list(BASES).index(now),
        BASES.__getitem__,
        help="Who the shares are of, on every page and in every export. “Nothing”, “don’t know” "
        "and “n/a” are answers. A blank is not.",
        width=width,
        **view_state.bound("base", now, lambda base: choose_base(study, base), study.id),
    )
