"""The dialogs that edit some documents: those ticked, found, lassoed or open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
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
from cedl_core.dashboard.explore.view import current_view
from cedl_core.dashboard.runtime.background import computed
from cedl_core.dashboard.runtime.state import open_study
from cedl_core.study import (
    AlsoIn,
    Edit,
    Move,
    SetAside,
    Study,
    cluster_rows,
    study_of,
    suggest_cluster,
)
from cedl_core.study.edits.of_rows import counted


def rows_menu(study: Study, rows: Indices, label: str) -> None:
    actions = {
        "Move to a cluster": partial(_move, study, rows),
        "Give a second cluster": partial(_share, study, rows),
        "Take a second cluster away": partial(_unshare, study, rows),
        "Make a new cluster": partial(_make, study, rows),
        "Set aside as junk": partial(_set_aside, study, rows),
        "Seed a cluster and refit": partial(steer, study, [], rows),
    }
    if not len(_further(study, rows)):
        del actions["Take a second cluster away"]
    if len(rows) > 1:
        actions["Cluster only these"] = partial(cluster_only, study, rows)
    action_menu(label, actions, "rows-menu", size="small", disabled=not len(rows))


@dialog("Move to a cluster")
def _move(study: Study, rows: Indices) -> None:
    target = _target(study, rows, f"Move {counted(rows, study.corpus.noun)} to")
    _confirm_target(study, rows, target, "Move", Move)


@dialog("Give a second cluster")
def _share(study: Study, rows: Indices) -> None:
    target = _target(study, rows, f"Also count {counted(rows, study.corpus.noun)} in")
    _confirm_target(study, rows, target, "Add", AlsoIn)


@dialog("Take a second cluster away")
def _unshare(study: Study, rows: Indices) -> None:
    others = set(study.clustering.labels) - set(_further(study, rows).tolist())
    label = f"No longer count {counted(rows, study.corpus.noun)} in"
    target = st.selectbox(label, **cluster_options(study, others), key="target")
    _confirm_target(study, rows, target, "Take it away", partial(AlsoIn, member=False))


def _further(study: Study, rows: Indices) -> Indices:
    sharers, further = study.clustering.further
    return further[np.isin(sharers, rows)]


@dialog("Make a new cluster")
def _make(study: Study, rows: Indices) -> None:
    key = study.revision, rows.tobytes()
    made = computed("suggestion", key, lambda _: suggest_cluster(study, rows), heavy=False)
    if made is None:
        return
    some = counted(rows, study.corpus.noun)
    st.caption(f"From {some}, which leave the clusters that they are in.")
    together = _with_repeats(study, rows)
    name = confirmed_name(made.label, made.runners_up, "new-name", "Make the cluster")
    if name is not None:
        confirm(study, replace(made, label=name), together)


@dialog("Set aside as junk")
def _set_aside(study: Study, rows: Indices) -> None:
    some = counted(rows, study.corpus.noun)
    st.caption(f"Sets aside {some}: in no cluster, but still in the table and the exports.")
    together = _with_repeats(study, rows)
    if confirmed("Set aside"):
        confirm(study, SetAside(rows), together)


@dialog("Cluster only these")
def cluster_only(study: Study, rows: Indices) -> None:
    here, apart = "As new clusters in this study", "As a study of their own"
    where = st.radio(f"Cluster {counted(rows, study.corpus.noun)}", [here, apart], key="where")
    parts = parts_input("Clusters")
    unmoved = f"No other {study.corpus.noun} moves."
    st.caption(unmoved if where == here else "This study stays as it is.")
    if not confirmed("Cluster"):
        return
    if where == here:
        confirm_slowly(study, lambda progress: cluster_rows(study, rows, parts, progress=progress))
    else:
        settings = replace(study.current.run.settings, k=parts, seeds=())
        current_view().ask(None)
        open_study(study_of(study, rows), settings)
        st.rerun()


def _target(study: Study, rows: Indices, label: str) -> int | None:
    """For one document, its runner-up is offered first."""
    options = cluster_options(study)
    second = int(study.clustering.runners_up[rows[0]])
    offered = len(rows) == 1 and second in options["options"]
    index = options["options"].index(second) if offered else None
    return st.selectbox(label, **options, index=index, placeholder="Choose a cluster", key="target")


def _confirm_target(
    study: Study, rows: Indices, target: int | None, verb: str, edit: Callable[[Indices, int], Edit]
) -> None:
    together = _with_repeats(study, rows)
    if not confirmed(verb):
        return
    if target is None:
        st.error("Choose a cluster first.", icon=":material/error:")
    else:
        confirm(study, edit(rows, target), together)


def _with_repeats(study: Study, rows: Indices) -> bool:
    more = len(study.repeats.including(rows)) - len(rows)
    return not more or st.checkbox(f"Also the {more:,} more with the same text", True, "together")
