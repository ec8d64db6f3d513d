"""The parts of the Labels page."""

import html

import numpy as np
import streamlit as st

from cedl_core.cedl.trace import CedlTrace, why_not
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import cluster_html, md
from cedl_core.dashboard.widgets.tables import widths_to_fit
from cedl_core.figures.funnel import contenders, phrase_table
from cedl_core.labelling.coverage import COVERAGE_NOTE, coverage_in_words
from cedl_core.labelling.funnel import Funnel
from cedl_core.methods import Run
from cedl_core.study import Study

_MOST_LISTED = 200


def choose_cluster(study: Study) -> int:
    sizes = study.clustering.sizes
    titles = {n: f"{n} · {label} ({sizes[n]:,})" for n, label in study.clustering.labels.items()}
    number = view_state.choice(st.selectbox, "cluster", "Cluster", titles)
    view_state.put("cluster", number)  # So that even the first choice follows its documents.
    return number


def show_label(study: Study, number: int) -> None:
    cluster = study.clustering.cluster(number)
    title = cluster_html(number, cluster.label, study.clustering.colours)
    phrases = html.escape(" · ".join(cluster.phrases))
    st.html(f'<div class="cedl-label"><b>{title}</b><span>{phrases}</span></div>')
    st.caption(f"The {coverage_in_words(study.coverage[number])}.", help=COVERAGE_NOTE)


def fitted_origin(study: Study, number: int) -> int | None:
    """The cluster of the fit whose funnel bears on this one. Says what edits have changed."""
    now, fit = study.clustering, study.current.run.clustering
    if number not in fit.labels:
        rows = now.rows_of(number)
        origin = fit.home_of(rows)
        note = "An edit made this cluster, so its label came from no funnel of this run."
        if origin is not None:
            shared = np.count_nonzero(fit.assignments[rows] == origin)
            note += (
                f" {shared:,} of its {len(rows):,} documents came from "
                f"“{md(fit.labels[origin])}”, whose funnel is shown."
            )
        st.info(note, icon=":material/edit:")
        return origin
    notes = []
    if now.labels[number] != fit.labels[number]:
        cause = "You renamed this cluster" if number in now.named else "An edit changed this label"
        notes.append(f"{cause}. The funnel led to “{md(fit.labels[number])}”.")
    if not np.array_equal(now.assignments == number, fit.assignments == number):
        notes.append("Edits have changed its documents since the funnel ran.")
    if notes:
        st.info(" ".join(notes), icon=":material/edit:")
    return number


def show_rules(funnel: Funnel) -> None:
    steps = list(funnel.levels().items())[1:]
    lines = [
        f"- **{name} ({len(passed):,}).** {md(rule)}"
        for (name, passed), rule in zip(steps, funnel.rules, strict=True)
    ]
    st.markdown("\n".join(lines))
    if funnel.common_words:
        st.markdown(f"**Common words** of the top phrases: {md(', '.join(funnel.common_words))}")


def show_fate(run: Run, number: int, typed: str) -> tuple[int, ...]:
    """Say what became of a phrase that the user typed, and give the candidates that it names."""
    answer = why_not(typed, number, run.clustering, run.features, run.settings)
    if answer.competed:
        st.info(md(answer.text), icon=":material/search:")
    else:
        st.warning(md(answer.text), icon=":material/search_off:")
    return answer.phrases


def show_contenders(trace: CedlTrace, funnel: Funnel, a: float) -> None:
    phrases = contenders(funnel, _MOST_LISTED)
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.2f", width=110)
    number = st.column_config.NumberColumn(format="%.2f")
    table = phrase_table(funnel, trace.phrases, phrases)
    scores = dict.fromkeys(table.select_dtypes("number"), number) | {"Score": bar}
    st.dataframe(table, hide_index=True, column_config=scores | widths_to_fit(table[["Phrase"]]))
    listed = f"The best {len(phrases)} of" if len(phrases) < len(funnel.topic) else "All"
    score = f"The score is {funnel.scoring.formula(a)}."
    st.caption(f"{listed} the topic phrases, those that went furthest first. {score}")
