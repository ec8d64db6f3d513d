"""Adds documents to a study and to each of its runs."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.assignment.placement import Placer
from cedl_core.corpus import Corpus
from cedl_core.corpus.duplicates import Repeats, find_repeats
from cedl_core.corpus.passages import is_passages, passages_after
from cedl_core.methods import Run
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.study.additions.assignment import assign_added
from cedl_core.study.additions.incoming import with_text_like
from cedl_core.study.edits.clustering import EditedClustering
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.model import Study
from cedl_core.study.runs import Contents, StudyRun
from cedl_core.text.features import Features


def add_documents(study: Study, more: Corpus, progress: Progress = silent) -> Indices:
    """Add a corpus to the study and to each of its runs. Returns the added rows.

    A study of passages cuts the new documents into passages too.
    """
    known = study.contents
    growth = _Growth(known.corpus, as_added(study, more), progress)
    # The slow part is done before the study is locked, and again only for what changed meanwhile.
    for entry in known.runs:
        growth.of_run(entry)

    def grown(now: Contents) -> Contents:
        if now.corpus is not known.corpus:
            raise CedlError("The study's documents changed meanwhile. Add the file again.")
        return replace(now, corpus=growth.corpus, runs=tuple(map(growth.of_run, now.runs)))

    study.change(grown, f"Added {counted(growth.rows, known.corpus.noun)} from {more.name}")
    return growth.rows


def assign(study: Study, more: Corpus, progress: Progress = silent) -> EditedClustering:
    """Where `add_documents` would put the rows of `as_added(study, more)`. The study stays."""
    growth = _Growth(study.corpus, as_added(study, more), progress)
    grown, first = growth.of_run(study.current).clustering, len(study.corpus)
    paths = {row - first: path for row, path in grown.subtopics.items() if row >= first}
    placed = vars(grown.take(growth.rows))
    placed |= {name: getattr(grown, name)[first:] for name in ("by_hand", "doubtful", "origins")}
    return replace(grown, **placed, subtopics=paths, quote_choices={}, trace=None)


def as_added(study: Study, more: Corpus) -> Corpus:
    """The rows that a corpus adds: its own, or its passages in a study of passages."""
    more = with_text_like(study.corpus, more)
    more.require_text()
    return passages_after(study.corpus, more) if is_passages(study.corpus) else more


def addition_report(study: Study, rows: Indices) -> str:
    """What became of the rows that `add_documents` returned."""
    clustering = study.clustering
    reasons = Counter(filter(None, map(clustering.reasons.get, rows.tolist())))
    said = [f"Rows added: {len(rows):,}."]
    if doubtful := int(clustering.doubtful[rows].sum()):
        said.append(f"Placed, but doubtful: {doubtful:,}.")
    said += [f"In no cluster {reason}: {count:,}." for reason, count in reasons.items()]
    return " ".join(said)


class _Growth:
    """The corpus with more rows, and each run with them placed. Nothing is computed twice."""

    def __init__(self, old: Corpus, more: Corpus, progress: Progress) -> None:
        self._old, self.corpus = old, old.extended(more)
        self.rows = np.arange(len(old), len(self.corpus))
        self.of_run = cache(self._of_run)
        self._features = cache(self._grown_features)
        self._repeats: Repeats = find_repeats(self.corpus.texts)
        self._progress = progress

    def _of_run(self, entry: StudyRun) -> StudyRun:
        fit = entry.run.clustering
        if not isinstance(fit.model, Placer):
            raise CedlError(
                f"“{entry.title}” was fitted on supplied matrices, so it cannot place new "
                "documents. Remove that run, or cluster all the documents together."
            )
        features = self._features(entry.run.features)
        self._progress(Step("Placing the new documents"))
        texts, classifier = self.corpus.texts, fit.model.classifier
        added = assign_added(entry, classifier, self._old, features, texts, self._repeats)
        paths = zip(self.rows.tolist(), added.proxies.tolist(), strict=True)
        subtopics = {row: fit.subtopics[proxy] for row, proxy in paths if proxy in fit.subtopics}
        placed = vars(fit.followed_by(added.unedited))
        fit = replace(fit, **placed, subtopics={**fit.subtopics, **subtopics})
        return replace(
            entry,
            fit=Run(entry.run.settings, features, fit),
            added_rows=entry.added_rows + len(self.rows),
            doubtful=np.append(entry.doubtful, added.doubtful),
            edits=tuple(map(added.joining, entry.edits)),
            undone=tuple(map(added.joining, entry.undone)),
        )

    def _grown_features(self, features: Features) -> Features:
        self._progress(Step("Reading the new documents"))
        return features.covering(self.corpus.texts)


def with_duplicates(study: Study, whole: Corpus) -> Study:
    """From a study of `whole.without_duplicates()`, one of every row that leaves them out."""
    entry, is_kept = study.current, whole.duplicates < 0
    fit, documents, kept = entry.run.clustering, entry.run.features.documents, is_kept.nonzero()[0]
    original = np.searchsorted(kept, np.where(is_kept, np.arange(len(whole)), whole.duplicates))
    paths = {row: fit.subtopics[each] for row, each in enumerate(original) if each in fit.subtopics}
    fit = replace(fit, **vars(fit.take(original)), subtopics=paths)
    documents = replace(documents, rows=kept[documents.rows], of_row=documents.of_row[original])
    features = replace(entry.run.features, documents=documents)
    complete = Study(whole)
    complete.add(Run(entry.run.settings, features, fit), entry.seconds)
    complete.leave_out_duplicates()
    return complete
