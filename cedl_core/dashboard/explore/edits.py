"""A dialog for each edit: of a cluster, of some documents, and steering a refit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.dashboard.explore.dialogs import (
    action_menu,
    cluster_options,
    confirm,
    confirm_slowly,
    confirmed,
    confirmed_name,
    dialog,
    parts_input,
    start_change,
)
from cedl_core.dashboard.explore.view import current_view
from cedl_core.dashboard.runtime.connection import open_study
from cedl_core.dashboard.widgets.progress import computed, started_early
from cedl_core.dashboard.widgets.safe_text import cluster_html, md
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress
from cedl_core.settings import Settings
from cedl_core.study import (
    AlsoIn,
    Ban,
    Define,
    Edit,
    Merge,
    Move,
    Rename,
    SetAside,
    Study,
    cluster_rows,
    refit,
    seed_examples,
    seeded,
    split,
    study_of,
    suggest_cluster,
)
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.explanation import wording_of
from cedl_core.study.splitting import FEW_PARTS
from cedl_core.study.steering import seed_title, seeds_for_refit, steered_settings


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


@dialog("Steer and refit")
def steer(study: Study, pinned: Sequence[int] = (), examples: Indices | None = None) -> None:
    clustering = study.clustering
    pins = st.multiselect(
        "Pin clusters",
        **cluster_options(study),
        default=sorted({*pinned, *clustering.pinned, *clustering.named, *study.definitions}),
        placeholder="None",
        help="A pinned cluster keeps its name, its definition and its documents.",
        key="pins",
    )
    settings = steered_settings(study.current)
    if settings.method == "cedl":
        settings = _with_seeds(study, settings, examples)
    else:
        st.caption("Seeds work with the CEDL method only.")
    st.caption(
        "Clusters that are not pinned are made anew, without your moves and merges. The result is "
        "a new run, and this one is kept beside it."
    )

    def work(progress: Progress) -> str:
        return f"Refitted as {refit(study, pins, settings, progress=progress).title}"

    if confirmed("Refit"):
        try:
            seeds_for_refit(study.current, pins, settings.seeds)
        except CedlError as error:  # Said here, where the pins and what was typed still are.
            st.error(md(error), icon=":material/error:")
        else:
            start_change(work)


def _with_seeds(study: Study, settings: Settings, examples: Indices | None) -> Settings:
    if seeds := settings.seeds:
        places = range(len(seeds))
        kept = st.multiselect("Keep these seeds", places, places, lambda n: seed_title(seeds[n]))
        settings = replace(settings, seeds=tuple(seeds[place] for place in kept))
    if examples is not None:
        label = f"Seed a cluster with {counted(examples, study.corpus.noun)}, and call it"
        phrase = st.text_input(label, placeholder="Optional", key="seed-name")
        return seeded(settings, phrase.strip(), seed_examples(study, examples))
    typed = st.text_area("Seed clusters with phrases, one a line", key="seed-phrases")
    for phrase in filter(None, map(str.strip, typed.splitlines())):
        settings = seeded(settings, phrase)
    return settings
