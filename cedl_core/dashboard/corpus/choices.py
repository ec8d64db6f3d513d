"""Which columns mean what, and which rows are clustered."""

from typing import Any

import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.dashboard.corpus.layout_form import layout_form
from cedl_core.dashboard.corpus.loading import correct, origin_of
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.runtime.state import current_session
from cedl_core.study import DUPLICATE, Study, has_long_documents, is_passages

_ROLES = {
    "id": ("Id", "Names each document."),
    "truth": ("True topic", "Known topics to measure the clusters against. Never used to cluster."),
    "date": ("Date", "For trends over time."),
}


def choose_columns(session: Session, corpus: Corpus) -> None:
    read = origin_of(session).read
    text, *others = st.columns([2, 1, 1, 1])
    key = f"text-{session.id}"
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
        key = f"{role}-{session.id}-{names.index(now)}"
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


def choose_rows(session: Session) -> None:
    origin = origin_of(session)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if session.study:
            _choose_duplicates(session.study)
        if origin.by_passage or (not is_passages(origin.read) and has_long_documents(origin.read)):
            st.toggle(
                "Cluster long documents by passage",
                origin.by_passage,
                key := f"by_passage-{session.id}",
                "Each is cut into passages of about 150 words, and so gets a mix of clusters.",
                on_change=lambda: correct(by_passage=st.session_state[key]),
            )


def choose_layout(session: Session) -> None:
    origin = origin_of(session)
    if session.sample:
        return
    with st.expander("Header row, separator, sheet, lines and encoding", icon=":material/tune:"):
        if origin.files:
            layout_form(
                f"layout-{session.id}", origin.files, origin.options, origin.read.layout, True
            )
        else:
            st.caption("A study keeps the rows and not the file. Upload it to read it another way.")


def _choose_duplicates(study: Study) -> None:
    left_out = len(study.clustering.rows_marked(DUPLICATE))
    if (waiting := int((study.corpus.duplicates >= 0).sum()) - left_out) > 0:
        hint = "The fullest copy of each stays. The others are kept in the table, in no cluster."
        label = f"Leave out the duplicates ({waiting:,})"
        if st.button(label, "leave-out", hint, icon=":material/difference:"):
            study.leave_out_duplicates()
            st.rerun()
    label = f"Bring back the duplicates ({left_out:,})"
    if left_out and st.button(label, "bring-back", icon=":material/restore:"):
        study.bring_back_duplicates()
        st.rerun()


def _described(corpus: Corpus, name: str) -> str:
    return f"{name}: {corpus.questions[name]}" if name in corpus.questions else name


def _choose_text(key: str) -> None:
    read = origin_of(current_session()).read
    if (chosen := tuple(st.session_state[key])) and chosen != read.text_columns:
        correct(text=chosen)


def _choose_role(role: str, key: str, before: str) -> None:
    session, name = current_session(), st.session_state.get(key) or None
    # The browser may still send the value of a box that has been replaced.
    in_force = getattr(session.corpus, f"{role}_column", None) or ""
    if session.opened and key.startswith(f"{role}-{session.id}-") and in_force == before:
        choice: dict[str, Any] = {role: name}
        session.opened.choose_columns(**choice)
