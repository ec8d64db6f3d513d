"""Which columns mean what, and which rows are clustered."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.dashboard.corpus.layout_form import layout_form
from cedl_core.dashboard.corpus.loading import correct, origin_of
from cedl_core.dashboard.desk import Desk
from cedl_core.dashboard.state import current_desk
from cedl_core.study import has_long_documents, is_passages

_ROLES = {
    "id": ("Id", "Names each document."),
    "truth": ("True topic", "Known topics to measure the clusters against. Never used to cluster."),
    "date": ("Date", "For trends over time."),
}


def choose_columns(desk: Desk, corpus: Corpus) -> None:
    read = origin_of(desk).read
    text, *others = st.columns([2, 1, 1, 1])
    key = f"text-{desk.id}"
    chosen = text.multiselect(
        "Text",
        list(read.table),
        default=read.text_columns,
        format_func=lambda name: _described(read, name),
        help="The columns that are clustered, joined in this order.",
        key=key,
        on_change=_choose_text,
        args=(key,),
    )
    if not chosen:
        text.caption("Choose at least one. Until then, the last choice holds.")
    for column, (role, (label, help)) in zip(others, _ROLES.items(), strict=True):
        names, now = ["", *corpus.table], getattr(corpus, f"{role}_column") or ""
        key = f"{role}-{desk.id}-{names.index(now)}"
        column.selectbox(
            label,
            names,
            names.index(now),
            format_func=lambda name: name or "(no column)",
            help=help,
            key=key,
            on_change=_choose_role,
            args=(role, key, now),
        )


def choose_rows(desk: Desk) -> None:
    origin = origin_of(desk)
    duplicates = int((origin.read.duplicates >= 0).sum())
    with st.container(horizontal=True, gap="medium"):
        if duplicates:
            label = f"Leave out the duplicates ({duplicates:,})"
            _switch(desk, "without_duplicates", label, "The fullest copy of each stays.")
        if origin.by_passage or (not is_passages(origin.read) and has_long_documents(origin.read)):
            _switch(
                desk,
                "by_passage",
                "Cluster long documents by passage",
                "Each is cut into passages of about 150 words, and so gets a mix of clusters.",
            )


def choose_layout(desk: Desk) -> None:
    origin = origin_of(desk)
    if desk.sample:
        return
    with st.expander("Header row, separator, sheet, lines and encoding", icon=":material/tune:"):
        if origin.files:
            layout_form(f"layout-{desk.id}", origin.files, origin.options, origin.read.layout, True)
        else:
            st.caption("A study keeps the rows and not the file. Upload it to read it another way.")


def _switch(desk: Desk, choice: str, label: str, help: str) -> None:
    key = f"{choice}-{desk.id}"
    on = getattr(origin_of(desk), choice)
    st.toggle(label, on, key, help, on_change=lambda: correct(**{choice: st.session_state[key]}))


def _described(corpus: Corpus, name: str) -> str:
    return f"{name}: {corpus.questions[name]}" if name in corpus.questions else name


def _choose_text(key: str) -> None:
    read = origin_of(current_desk()).read
    if (chosen := tuple(st.session_state[key])) and chosen != read.text_columns:
        correct(text=chosen)


def _choose_role(role: str, key: str, before: str) -> None:
    desk, name = current_desk(), st.session_state.get(key) or None
    # The browser may still send the value of a box that has been replaced.
    in_force = getattr(desk.corpus, f"{role}_column", None) or ""
    if desk.opened and key.startswith(f"{role}-{desk.id}-") and in_force == before:
        origin = origin_of(desk)
        choice: dict[str, Any] = {role: name}
        desk.opened.choose_columns(**choice)
        if name is None or name in origin.read.table:
            desk.memo["origin"] = replace(origin, read=origin.read.with_columns(**choice))
