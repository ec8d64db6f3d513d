"""The one way in to every clustering method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

from cedl_core.cache import Stage, StageCache
from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus
from cedl_core.corpus.non_answers import with_non_answers
from cedl_core.preparation import Prepared, Supplied, prepare, reading_stage
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.settings import Settings
from cedl_core.text.features import Features
from cedl_core.text.mirrors import with_mirror_note
from cedl_core.themes import MOST_WITHOUT_THEMES, theme_count, with_themes

# Each module has `cluster(prepared: Prepared) -> Clustering`.
_MODULES = {
    "cedl": "cedl_core.cedl.pipeline",
    "genetic": "cedl_core.cocluster.pipeline",
    "dkm": "cedl_core.baselines.dkm",
    "lingo": "cedl_core.baselines.lingo",
}
_SEEDS_UNUSED = "The seeds were not used: only CEDL takes them."


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    features: Features
    clustering: Clustering


def run(
    source: Corpus | Sequence[str],
    settings: Settings,
    cache: StageCache | None = None,
    progress: Progress = silent,
    supplied: Supplied | None = None,
    offer_ks: bool = False,
    previews: bool = False,
) -> Run:
    """Cluster the texts. With a cache, only the stages that a changed setting touches run.

    `offer_ks` fills `Clustering.other_ks` even where k is given. With `previews`, a large corpus's
    `Preview` is reported as a step's detail.
    """
    stage = Stage(cache or StageCache(), progress)
    early = partial(_cluster_landmarks, previews) if settings.method == "cedl" else None
    prepared = prepare(source, settings, stage, supplied or Supplied(), offer_ks, early)
    texts = source.texts if isinstance(source, Corpus) else source
    found = _finished(prepared, with_non_answers(cluster(prepared), texts))
    return beside_columns(found, source) if isinstance(source, Corpus) else found


def _cluster_landmarks(previews: bool, of_landmarks: Prepared) -> None:
    """While another thread reads the other documents, which leaves less to do afterwards."""
    from cedl_core.cedl.pipeline import preview

    found = preview(of_landmarks)
    if previews:
        of_landmarks.stage.progress(Step("Placing the other documents", detail=found))


def recut(
    earlier: Run,
    corpus: Corpus,
    settings: Settings,
    cache: StageCache | None = None,
    progress: Progress = silent,
) -> Run:
    """Another level of the run's own tree, which may have been saved, or given more rows."""
    prepared = resumed(earlier, settings, cache, progress)
    tree, reasons = earlier.clustering.tree, earlier.clustering.reasons
    stage = prepared.stage.then("Cutting the tree", tree and tree.digest, settings)
    found = stage.get(lambda: _finished(prepared, replace(cluster(prepared), reasons=reasons)))
    return beside_columns(found, corpus)


def beside_columns(found: Run, corpus: Corpus) -> Run:
    """With a note if the clusters only repeat one of the corpus's columns."""
    return replace(found, clustering=with_mirror_note(found.clustering, found.features, corpus))


def is_other_level(settings: Settings, of: Settings) -> bool:
    """Whether they differ, but only in where the tree is cut."""
    return settings != of and replace(settings, k=of.k, depth=of.depth) == of


def resumed(
    earlier: Run, settings: Settings, cache: StageCache | None = None, progress: Progress = silent
) -> Prepared:
    """With a CEDL run's features, phrases and tree, so that no text is read again."""
    features, start = earlier.features, Stage(cache or StageCache(), progress)
    stage = reading_stage(start, features.documents, settings, Supplied())
    if stage.cache.find(stage.key) is not features:  # What is cached there is of another fit.
        stage = start.then("Reading words", features)
    prepared = Prepared(settings, stage, features, Supplied(), True, tree=earlier.clustering.tree)
    if hasattr(trace := earlier.clustering.trace, "candidates"):  # A coded run has no trace.
        prepared.phrase_stage.get(lambda: trace.candidates)
    return prepared


def _finished(prepared: Prepared, clustering: Clustering) -> Run:
    settings = prepared.settings
    found, wanted = len(clustering.clusters), settings.k or 0
    if found < wanted:
        landmarks = len(prepared.features.landmarks)
        cause = f": only {landmarks} documents differ from each other" if landmarks < wanted else ""
        if cause or len(clustering.notes) == len(prepared.features.notes):
            cause = cause or ": the documents are too alike to split further"
        note = f"You asked for {wanted} clusters and got {found}{cause}."
        clustering = replace(clustering, notes=(note, *clustering.notes))
    if settings.seeds and settings.method != "cedl":
        clustering = replace(clustering, notes=(*clustering.notes, _SEEDS_UNUSED))
    if (tree := clustering.tree) and found > MOST_WITHOUT_THEMES:
        count = theme_count(tree)
        broad = cluster(replace(prepared, settings=replace(settings, k=count, depth=1), tree=tree))
        clustering = with_themes(clustering, tree, broad, count)
    return Run(settings, prepared.features, clustering)


def cluster(prepared: Prepared) -> Clustering:
    """Run the method on features that are already made."""
    return import_module(_MODULES[prepared.settings.method]).cluster(prepared)
