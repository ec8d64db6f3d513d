"""The parts of the Labels page."""

import html

import numpy as np
import streamlit as st

from cedl_core.cedl.funnel import Funnel
from cedl_core.cedl.trace import CedlTrace
from cedl_core.dashboard.column_widths import widths_to_fit
from cedl_core.dashboard.safe_text import cluster_html, md
from cedl_core.figures.funnel import contenders, phrase_table
from cedl_core.study import Study

_MOST_LISTED = 200
_MOST_SUGGESTED = 8


def choose_cluster(study: Study) -> int:
    """The choice holds while a slider rewords the labels."""
    clustering = study.clustering
    numbers = list(clustering.labels)
    last = st.session_state.get("funnel-cluster")
    key = f"funnel-cluster-{study.id}-{study.revision}"
    return st.selectbox(
        "Cluster",
        numbers,
        index=numbers.index(last) if last in numbers else 0,
        format_func=lambda n: f"{n} · {clustering.labels[n]} ({clustering.sizes[n]:,})",
        key=key,
        on_change=lambda: st.session_state.update({"funnel-cluster": st.session_state[key]}),
    )


def show_label(study: Study, number: int) -> None:
    cluster = study.clustering.cluster(number)
    title = cluster_html(number, cluster.label)
    phrases = html.escape(" · ".join(cluster.phrases))
    st.html(f'<div class="cedl-label"><b>{title}</b><span>{phrases}</span></div>')


def fitted_origin(study: Study, number: int) -> int | None:
    """The cluster of the fit whose funnel bears on this one. Says what edits have changed."""
    now, fit = study.clustering, study.current.run.clustering
    if number not in fit.labels:
        before = fit.assignments[now.assignments == number]
        counts = np.bincount(before[before >= 0], minlength=1)
        origin = int(counts.argmax()) if counts.any() else None
        note = "An edit made this cluster, so its label came from no funnel of this run."
        if origin is not None:
            note += (
                f" {counts.max():,} of its {len(before):,} documents came from "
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
    words = ", ".join(funnel.common_words) or "none"
    st.markdown(f"**Common words** of the top phrases: {md(words)}")
    if not funnel.chosen:
        st.caption("No candidate would do, so the label is made of the cluster's own words.")


def show_fate(trace: CedlTrace, funnel: Funnel, typed: str) -> int | None:
    """Say what became of a phrase that the user typed, and give its place among the candidates."""
    phrase = trace.find_phrase(typed)
    if phrase is None:
        alike = [text for text in trace.phrases if typed.casefold() in text.casefold()]
        hint = f" Candidates that hold it: {md('; '.join(alike[:_MOST_SUGGESTED]))}." * bool(alike)
        st.warning(
            f"“{md(typed)}” is not among the {len(trace.phrases):,} candidates: it is too rare, "
            f"ignored, or not a whole phrase.{hint} To enter it, add it to **Preferred phrases** "
            "under Word lists in the sidebar.",
            icon=":material/search_off:",
        )
        return None
    st.info(
        f"**{md(trace.phrases[phrase])}** has closeness {funnel.closeness[phrase]:.2f} and "
        f"confidence {funnel.confidence[phrase]:.2f}. {md(funnel.fate(phrase))}",
        icon=":material/search:",
    )
    return phrase


def show_contenders(trace: CedlTrace, funnel: Funnel) -> None:
    phrases = contenders(funnel, _MOST_LISTED)
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.2f", width=110)
    table = phrase_table(funnel, trace.phrases, phrases)
    scores = dict.fromkeys(("Closeness", "Confidence", "Score"), bar)
    st.dataframe(table, hide_index=True, column_config=scores | widths_to_fit(table[["Phrase"]]))
    listed = f"The best {len(phrases)} of" if len(phrases) < len(funnel.topic) else "All"
    st.caption(f"{listed} the topic phrases, those that went furthest first.")
