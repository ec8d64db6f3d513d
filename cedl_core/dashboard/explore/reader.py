"""One document in full, and why it is where it is."""

from html import escape

import numpy as np
import streamlit as st

from cedl_core.dashboard.explore.documents import as_html, facts, highlighted
from cedl_core.dashboard.explore.row_edits import rows_menu
from cedl_core.dashboard.explore.view import View, finder_for
from cedl_core.dashboard.widgets.safe_text import cluster_html
from cedl_core.study import Study
from cedl_core.study.explanation import Explanation, Tie, explain
from cedl_core.study.search import Hits

_HEADING = '<h3 class="cedl-title">Why here?</h3>'


def reader(study: Study, view: View, row: int, hits: Hits | None) -> None:
    why = explain(row, study.clustering, finder_for(study))
    repeats = study.repeats.including(np.array([row]))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            "Back to the list",
            "back",
            on_click=view.read,
            args=(None,),
            icon=":material/arrow_back:",
            size="small",
        )
        st.space("stretch")
        st.button("More like this", "like", on_click=view.find_like, args=(row,), size="small")
        rows_menu(study, np.array([row]), f"Edit this {study.corpus.noun}")
    ties = (*why.home.phrases, *why.home.words) if why.home else ()
    words, patterns = (hits.phrases, hits.patterns) if hits else ((), ())
    text = as_html(highlighted(study, row, (*words, *ties), patterns))
    about = f'<div class="cedl-aside">{facts(study, row, len(repeats))}</div>'
    st.html(f'<div class="cedl-reader">{text}{about}</div>')
    st.html(_why_here(why, bool(study.clustering.by_hand[row])))
    cells = study.corpus.table.iloc[row].drop(list(study.corpus.text_columns))
    if filled := {escape(str(name)): escape(cell) for name, cell in cells.items() if cell}:
        with st.expander("Its other columns"):
            st.html(_table(filled))


def _why_here(why: Explanation, by_hand: bool) -> str:
    if why.home is None:
        return _HEADING + ("You set it aside." if by_hand else "It is in no cluster.")
    score = f"<b>{why.score:.2f}</b>, {why.verdict} (0.5 is a tie with the runner-up)"
    lines = {"Score": "You placed it here." if by_hand else score, "Its cluster": _tie(why.home)}
    lines["Runner-up"] = _tie(why.runner_up) if why.runner_up else "None"
    lines["Also in"] = "<br>".join(map(_tie, why.further)) or "No further cluster"
    return _HEADING + _table(lines)


def _tie(tie: Tie) -> str:
    shared = [f"<mark>{escape(each)}</mark>" for each in tie.phrases]
    shared += map(escape, tie.words)
    through = f"through {', '.join(shared)}" if shared else "by its overall sense, not single words"
    return f"<b>{cluster_html(tie.cluster.number, tie.cluster.label)}</b> {through}"


def _table(lines: dict[str, str]) -> str:
    rows = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in lines.items())
    return f'<table class="cedl-facts">{rows}</table>'
