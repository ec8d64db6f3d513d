"""The dialog that pins and seeds clusters, and refits the rest."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from cedl_core.arrays import Indices
from cedl_core.dashboard.explore.changes import start_change
from cedl_core.dashboard.explore.dialogs import cluster_options, confirmed, dialog
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress
from cedl_core.settings import Settings
from cedl_core.study import Study, refit, seed_examples, seeded
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.steering import seed_title, seeds_for_refit, steered_settings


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
