"""A saved run whose features, model and trace have to be computed again. No row moves."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np

from cedl_core import methods
from cedl_core.assignment.placement import placer_for
from cedl_core.cache import Stage
from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus
from cedl_core.methods import Run
from cedl_core.preparation import Prepared, Supplied, prepare
from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.runtime.progress import Cancelled, Step
from cedl_core.settings import Settings

_OTHER_ENCODER = (
    "This run's sentence encoder could not be had. The clusters are as they were saved, but "
    "search, splits and added rows now use {}."
)


@dataclass(eq=False)
class RecordedRun:
    """What is durable of a run. Its `clustering` has no model or trace."""

    settings: Settings
    clustering: Clustering
    corpus: Corpus
    fitted_rows: int
    run: Run | None = None
    """None until it is first needed."""
    _lock: Lock = field(default_factory=Lock)

    def rebuilt(self) -> Run:
        with self._lock:
            self.run = self.run or self._rebuild()
            return self.run

    def _rebuild(self) -> Run:
        recorded, texts, prepared = self.clustering, self.corpus.texts, self._prepared()
        if prepared.settings != self.settings:
            used = "the built-in one" if prepared.features.vectoriser.encoded else "words only"
            note = _OTHER_ENCODER.format(used)
            recorded = replace(recorded, notes=tuple(dict.fromkeys([*recorded.notes, note])))
        features = prepared.features
        features = features.covering(texts) if self.fitted_rows < len(texts) else features
        return Run(self.settings, features, _completed(recorded, prepared))

    def _prepared(self) -> Prepared:
        """With the run's own encoder, or else the next best, so that a study opens anywhere."""
        texts, built_in = (
            self.corpus.texts[: self.fitted_rows],
            replace(self.settings, encoder=None),
        )
        for settings in dict.fromkeys([self.settings, built_in]):
            with suppress(EncoderUnavailableError):
                return prepare(texts, settings, Stage(), Supplied(), offer_ks=False)
        return prepare(texts, replace(built_in, words_only=True), Stage(), Supplied(), False)


def _completed(recorded: Clustering, prepared: Prepared) -> Clustering:
    """The method's own model and trace if it still finds these clusters, or else ones for them."""
    from cedl_core.cedl.pipeline import trace_of

    if recorded.resolved.get("coded"):  # Its classifier is fitted anew from the edits.
        return recorded
    if recorded.tree:
        fitted = np.arange(len(prepared.features.documents.of_row))
        prepared = replace(prepared, tree=recorded.tree.take(fitted))
    again = _run_again(prepared, recorded.resolved.get("stopped_at"))
    if np.array_equal(again.assignments, recorded.assignments[: len(again.assignments)]):
        return replace(recorded, model=again.model, trace=again.trace)
    model = placer_for(prepared.features, prepared.ridge, recorded)
    if prepared.settings.method != "cedl":  # A search's course cannot be told from its end.
        return replace(recorded, model=model)
    return replace(recorded, model=model, trace=trace_of(prepared, recorded))


def _run_again(prepared: Prepared, stopped_at: int | None) -> Clustering:
    """A genetic search that the user stopped is stopped at the same generation."""
    from cedl_core.cocluster import pipeline as genetic
    from cedl_core.cocluster.evolution import Interim

    reached = []

    def watch(step: Step) -> None:
        if isinstance(step.detail, Interim) and step.detail.curves.generations == stopped_at:
            reached.append(step.detail)
            raise Cancelled

    try:
        return methods.cluster(replace(prepared, stage=replace(prepared.stage, progress=watch)))
    except Cancelled:
        return genetic.cluster(prepared, reached[0])
