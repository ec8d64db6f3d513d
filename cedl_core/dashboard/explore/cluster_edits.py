"""The dialogs that edit a whole cluster."""

from functools import partial

import streamlit as st

from cedl_core.dashboard.explore.changes import confirm, confirm_slowly
from cedl_core.dashboard.explore.dialogs import (
    action_menu,
    cluster_options,
    confirmed,
    confirmed_name,
    dialog,
    parts_input,
)
from cedl_core.dashboard.explore.steering import steer
from cedl_core.dashboard.runtime.background import started_early
from cedl_core.dashboard.widgets.safe_text import cluster_html
from cedl_core.study import Ban, Define, Merge, Rename, Study, split
from cedl_core.study.explanation import wording_of
from cedl_core.study.splitting import FEW_PARTS


def cluster_buttons(study: Study, number: int) -> None:
    for label, opener in {"Rename": _rename, "Merge": _merge, "Split": _split}.items():
        st.button(label, on_click=opener, args=(study, number), size="small", key=label.lower())
    actions = {
        "Write a definition": partial(_define, study, number),
        "Ban a word or phrase": partial(_ban, study, number),
        "Pin it and refit the rest": partial(steer, study, [number]),
    }
    action_menu("More", actions, "cluster-menu", size="small")


@dialog("Rename the cluster")
def _rename(study: Study, number: int) -> None:
    cluster = study.clustering.cluster(number)
    name = confirmed_name(cluster.label, cluster.runners_up, "new-name", "Rename")
    if name is not None:
        confirm(study, Rename(number, name))


@dialog("Define the cluster")
def _define(study: Study, number: int) -> None:
    _name_it(study, number)
    known = study.definitions.get(number, "")
    text = st.text_area("What belongs here, and what does not?", known, key="definition")
    st.caption("The definition goes into the codebook and the report.")
    if confirmed("Save"):
        confirm(study, Define(number, text))


@dialog("Merge clusters")
def _merge(study: Study, number: int) -> None:
    _name_it(study, number)
    name = st.text_input("Name", placeholder="Keep the best of the names", key="merged-name")
    # The list stays open after a choice, so nothing may lie below it.
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        others = st.multiselect("Merge with", **cluster_options(study, [number]), key="merge-with")
        merging = confirmed("Merge")
    if merging:
        confirm(study, Merge([number, *others], name))


@dialog("Split the cluster")
def _split(study: Study, number: int) -> None:
    _name_it(study, number)
    parts = parts_input("Parts", f"As many as fit, up to {FEW_PARTS}")
    noun = study.corpus.noun
    st.caption(f"Its {noun}s are clustered on their own. No other {noun} moves.")
    key = study.current.id, study.revision, number, parts
    job = started_early("split", key, partial(split, study, number, parts))
    if confirmed("Split"):
        confirm_slowly(study, job.outcome)


@dialog("Ban a word or phrase")
def _ban(study: Study, number: int) -> None:
    cluster = study.clustering.cluster(number)
    phrase = confirmed_name("", wording_of(cluster), "banned", "Ban", "Word or phrase")
    st.caption(
        f"It leaves every label and phrase, and no {study.corpus.noun} moves. To cluster without "
        "it, add it to the stop list under Word lists."
    )
    if phrase is not None:
        confirm(study, Ban(phrase))


def _name_it(study: Study, number: int) -> None:
    st.html(f"<b>{cluster_html(number, study.clustering.cluster(number).label)}</b>")
