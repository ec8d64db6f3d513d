"""What was read: the counts, the notes, the first rows, and the short account for Explore."""

import numpy as np
import streamlit as st

from cedl_core.corpus import Corpus
from cedl_core.corpus.model import text_account
from cedl_core.corpus.tables.cells import fresh_names
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.widgets.page import CORPUS_PAGE
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.study import DUPLICATE, Study
from cedl_core.text.languages import LANGUAGES

_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARACTERS_SHOWN = 200, 60, 2000
_NOTES_SHOWN = 3


def show_account(study: Study) -> None:
    """Files that were left out are the first of the notes, so they are the first shown."""
    corpus = study.corpus
    lines = [f":material/info: {md(note)}" for note in corpus.notes[:_NOTES_SHOWN]]
    if sentences := text_account(corpus, len(study.clustering.rows_marked(DUPLICATE))):
        lines.insert(0, f":material/table_view: {md(' '.join(sentences))}")
    if not lines:
        return
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("  \n".join(lines), width="stretch")
        if more := corpus.notes[_NOTES_SHOWN:]:
            st.popover(f"More notes: {len(more):,}", type="tertiary").text("\n".join(more))
        if corpus.notes or corpus.unused_questions:
            st.page_link(CORPUS_PAGE, label="Change", icon=":material/tune:")


def show_counts(session: Session, corpus: Corpus) -> None:
    summary = corpus.summary()
    code = (
        session.study.clustering.resolved.get("language")
        if session.study
        else session.settings.language
    )
    language = " + ".join(LANGUAGES.get(each, each) for each in (code or "…").split("+"))
    counts = {
        "Rows": (f"{len(corpus):,}", None),
        "With text": (f"{summary['with_text']:,}", "The others are kept, in no cluster."),
        "Duplicates": (f"{summary['duplicates']:,}", "Copies of a row that is as full, or fuller."),
        "Columns": (f"{len(summary['columns']):,}", None),
        "Language": (md(language), "Change it in the sidebar, under More settings."),
    }
    for column, (label, (value, help)) in zip(st.columns(len(counts)), counts.items(), strict=True):
        column.metric(label, value, help=help, border=True)
    encoding = f", in the encoding {summary['encoding']}" * bool(summary["encoding"])
    st.caption(md(" ".join([f"Read as {corpus.format}{encoding}.", *text_account(corpus)])))


def show_notes(corpus: Corpus) -> None:
    for note in corpus.notes[:_NOTES_SHOWN]:
        st.warning(md(note), icon=":material/info:")
    if more := corpus.notes[_NOTES_SHOWN:]:
        st.expander(f"{len(more):,} more notes").text("\n".join(more))


def show_rows(corpus: Corpus) -> None:
    repeated = corpus.duplicates >= 0
    only = repeated.any() and st.toggle("Show only the duplicates", key="only-duplicates")
    rows = np.flatnonzero(repeated) if only else np.arange(len(corpus))
    shown = rows[:_ROWS_SHOWN]
    roles = corpus.id_column, *corpus.text_columns, corpus.truth_column, corpus.date_column
    columns = list(dict.fromkeys([*filter(None, roles), *corpus.table]))[:_COLUMNS_SHOWN]
    table = corpus.table.iloc[shown][columns].apply(lambda cells: cells.str[:_CHARACTERS_SHOWN])
    if repeated.any():
        (flag,) = fresh_names(["repeats row"], columns).values()
        table.insert(
            0, flag, [str(row + 1) if row >= 0 else "" for row in corpus.duplicates[shown]]
        )
    wide = dict.fromkeys(corpus.text_columns[-1:], st.column_config.TextColumn(width="large"))
    st.dataframe(
        table.set_axis(shown + 1), height=min(320, 36 * len(shown) + 38), column_config=wide
    )
    part = f"The first {len(shown):,} of {len(rows):,}" if len(shown) < len(rows) else "All"
    narrowed = f", in {len(columns)} of the columns" * (len(columns) < len(corpus.table.columns))
    st.caption(
        f"{part} {'duplicates' if only else 'rows'}{narrowed}. Double-click a cell to read it."
    )
