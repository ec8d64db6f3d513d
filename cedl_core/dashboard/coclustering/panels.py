"""A finished co-clustering: its figures, checkerboard, words, documents and confusion matrix."""

from functools import partial

import streamlit as st

from cedl_core.cocluster.trace import GeneticTrace, block_summary, word_table
from cedl_core.dashboard.coclustering.live import run_to_the_end
from cedl_core.dashboard.explore.documents import document_list
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.charts import ink_cell_numbers, show_chart
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.evaluation.measures import match_topics
from cedl_core.figures.coclustering import MOST_PIXELS, checkerboard, confusion_chart
from cedl_core.study import Study


def fitted_labels(study: Study) -> dict[int, str]:
    """The co-clusters as they were found, under the names that they have now."""
    fitted = study.current.run.clustering.labels
    return {number: study.clustering.labels.get(number, label) for number, label in fitted.items()}


def show_headline(study: Study, trace: GeneticTrace) -> None:
    direction = study.current.run.settings.direction
    known = "word" if direction == "documents" else "document"
    found, wanted = trace.blocks.count, study.current.run.clustering.resolved["k"]
    short = trace.stopped and found < wanted
    figures = {
        "Co-clusters": (
            f"{found} of {wanted}" if short else f"{found}",
            "Each is a group of documents with its own words.",
        ),
        f"τ_b of only {found}" if short else "τ_b": (
            f"{trace.tau_b(direction):.3f}",
            f"The share of wrong guesses about the {direction}' group that knowing a {known}'s "
            "group saves (Eq. 5). It falls as k rises, so compare it only at one k.",
        ),
        "χ² kept": (
            f"{trace.chi_squared_kept:.1%}",
            "The blocks' χ² (Eq. 2) as a share of the whole table's (Eq. 1).",
        ),
        "Generations": (f"{trace.curves.generations:,}", "Over all of its searches."),
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        for title, (value, meaning) in figures.items():
            st.metric(title, value, help=meaning, width=150)
        if trace.stopped:
            st.button("Run to the end", icon=":material/play_arrow:", on_click=run_to_the_end)
    for note in study.clustering.notes:
        st.info(md(note), icon=":material/info:")


def show_checkerboard(study: Study, trace: GeneticTrace) -> None:
    rows, columns = trace.table.cells.shape
    before, after = st.columns([4, 5], gap="medium")
    with before:
        caption = "**Before.** A row is a document and a column a word; ink is use."
        if max(rows, columns) > MOST_PIXELS:
            caption += " Neighbouring cells are pooled."
        show_chart(checkerboard(trace), caption, key="table-before")
    with after:
        caption = "**After.** The same table, reordered. A good co-cluster holds its rows' ink."
        show_chart(checkerboard(trace, fitted_labels(study)), caption, key="table-after")
    if rows < len(study.corpus):
        st.caption(
            f"The table holds {rows:,} of {len(study.corpus):,} documents: landmarks, with repeats "
            "counted once. The rest were placed by its word groups."
        )
    if study.current.edits:
        st.caption("The table, words and documents are as the search left them, before your edits.")


def show_contents(study: Study, trace: GeneticTrace) -> None:
    run, labels = study.current.run, fitted_labels(study)
    words = word_table(trace, run.features.vectoriser.vocabulary.spellings)
    share = partial(st.column_config.ProgressColumn, format="percent", step=0.01)
    columns = {
        "Own words": share(help="The share of its rows' ink in its own block."),
        "Nearest": st.column_config.TextColumn(help="By χ² distance between profiles (Eq. 3)."),
        "Used here": share(help="The share of its use in this co-cluster."),
        "χ² distance": st.column_config.NumberColumn(
            format="%.1f", help="From the profile of all the co-cluster's words (Eq. 4)."
        ),
        "cluster": None,
    }
    summary = block_summary(trace, words, labels, run.clustering.sizes)
    st.dataframe(summary, hide_index=True, column_config=columns)
    number = view_state.choice(
        st.selectbox, "cluster", "Look inside", labels, format_func=labels.__getitem__, width=420
    )
    left, right = st.columns([2, 3], gap="medium")
    left.markdown("**Its words**, the most overused here first")
    own = words[words["cluster"] == number]
    left.dataframe(own, hide_index=True, column_config=columns, height=460)
    right.markdown("**Its documents**, the most typical first")
    with right, st.container(height=460):
        document_list(study, run.clustering.rows_of(number), "cocluster", list(own["Word"][:30]))


def show_confusion(study: Study) -> None:
    column = study.corpus.truth_column
    if column is None:
        st.caption("Choose a column of true topics on the Corpus page to see a confusion matrix.")
        return
    matching = match_topics(study.corpus.table[column], study.clustering.assignments)
    caption = (
        f"Documents by cluster and by “{md(column)}”. Matched one to one, along the diagonal, "
        f"**{matching.accuracy:.1%}** of {matching.judged:,} are right."
    )
    ink_cell_numbers()
    show_chart(confusion_chart(matching, study.clustering.labels), caption, key="confusion")
