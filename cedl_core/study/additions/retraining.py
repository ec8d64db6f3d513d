"""A classifier taught by the clusters as they stand after the edits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cedl_core.arrays import Indices
from cedl_core.assignment.kernel_ridge import KernelRidge
from cedl_core.assignment.novelty import (
    DOUBTFUL,
    NOWHERE,
    closeness,
    misfits,
    open_words,
    telling_words,
)
from cedl_core.assignment.placement import Placer
from cedl_core.clustering import UNPLACED, Model, Placement
from cedl_core.runtime.progress import silent
from cedl_core.study.edits.clustering import DUPLICATE, NEW, SET_ASIDE
from cedl_core.study.edits.of_rows import MakeCluster, Move
from cedl_core.study.edits.split import Split
from cedl_core.study.runs import StudyRun
from cedl_core.text.documents import Documents, distinct_documents
from cedl_core.text.features import Features, build_features
from cedl_core.text.vectoriser import Vectors

_FURTHER_TEACHERS = 2000
_MOST_A_CLUSTER = 150
_MOST_BY_HAND = 500
_NO_ROWS = Placement(np.array([UNPLACED]), np.zeros(1), np.array([UNPLACED]))


@dataclass(frozen=True, eq=False)
class _Lookup:
    """Stands in for a vectoriser on texts that were read already, since encoding is slow."""

    documents: Documents
    vectors: Vectors

    def transform(self, texts: Sequence[str]) -> Vectors:
        return self.vectors.select(self.documents.find(texts))


def place(model: Model, features: Features, texts: Sequence[str]) -> Placement:
    """What `model.place` gives, for texts that `features` covers."""
    if isinstance(model, Placer):
        model = replace(model, vectoriser=cast(Any, _Lookup(features.documents, features.vectors)))
    return model.place(texts)


def judge(
    entry: StudyRun, features: Features, texts: Sequence[str], rows: Indices, fitted: Placement
) -> tuple[Placement, NDArray[np.bool_], NDArray[np.bool_]]:
    """For each added row: the edited cluster that suits it, if it is new, and if it is doubtful.

    Where a whole cluster was set aside, rows like it are `UNPLACED` and not new.
    """
    teachers = _teachers(entry)
    numbers, groups = np.unique(entry.clustering.assignments[teachers], return_inverse=True)
    examples, added = [texts[row] for row in teachers], [texts[row] for row in rows]
    vectoriser, known, new = features.vectoriser, features.of_rows(teachers), features.of_rows(rows)
    marked = [row for row, why in entry.run.clustering.reasons.items() if why == NEW]
    unseen = np.isin(teachers, [*marked, *entry.doubtful]).any()
    if unseen and vectoriser.projection is not None:
        # A cluster was made of new rows, whose words the fit does not know.
        settings = entry.settings_for_part()
        relearnt = build_features(examples, distinct_documents(examples), settings, silent)
        vectoriser, known = relearnt.vectoriser, relearnt.of_rows(np.arange(len(examples)))
        new = vectoriser.transform(added)

    ridge = KernelRidge(known)
    classifier = ridge.classifier(groups, len(numbers))
    words, worded = open_words(vectoriser, added)
    known_words, _ = open_words(vectoriser, examples)
    signs = [telling_words(known_words, groups, words)]
    if vectoriser.projection is None:
        signs.append(closeness(known.embeddings, new.embeddings))
    else:  # Meanings estimated from the known words hide the unknown ones.
        signs.append(closeness(known_words, words))
    if vectoriser.encoded:
        signs.append((ridge.held_out(groups).max(axis=1), classifier.scores(new).max(axis=1)))
    is_new = worded & (misfits(signs, NOWHERE) | ~new.embeddings.any(axis=1))
    is_doubtful = worded & misfits(signs, DOUBTFUL)
    if not any(isinstance(edit, Split | Move | MakeCluster) for edit in entry.edits):
        return _as_fitted(entry, fitted), is_new, is_doubtful

    documents = distinct_documents(added)
    lookup = cast(Any, _Lookup(documents, new.select(documents.rows)))
    taught = Placer(lookup, classifier, distinct_documents([""]), _NO_ROWS).place(added)
    taught = replace(taught, assignments=np.append(numbers, UNPLACED)[taught.assignments])
    return taught, is_new, is_doubtful


def _as_fitted(entry: StudyRun, fitted: Placement) -> Placement:
    """No edit has drawn a new border, so a row goes where most of its fitted cluster went."""
    fates = pd.Series(entry.clustering.assignments).drop(entry.clustering.rows_marked(DUPLICATE))
    fates = fates.groupby(entry.run.clustering.assignments[fates.index])
    usual = fates.agg(lambda fate: fate.mode()[0]).reindex(fitted.assignments, fill_value=UNPLACED)
    return replace(fitted, assignments=usual.to_numpy())


def _teachers(entry: StudyRun) -> Indices:
    """Rows: the landmarks, what the user placed, and enough of each cluster that has few."""
    features, edited = entry.run.features, entry.clustering
    rows = features.documents.rows
    aside = np.isin(np.arange(len(edited.scores)), edited.rows_marked(SET_ASIDE))
    origins = entry.run.clustering.assignments
    junk = pd.Series(aside).groupby(origins).transform("mean").to_numpy() > 0.5
    rows = rows[((edited.assignments != UNPLACED) & ~edited.doubtful | (aside & junk))[rows]]
    quota = min(_MOST_A_CLUSTER, _FURTHER_TEACHERS // len(edited.clusters) + 1)
    is_landmark = np.isin(rows, features.landmark_rows)
    rows = rows[np.argsort(~is_landmark, kind="stable")]
    ranks = pd.Series(rows).groupby(edited.assignments[rows]).cumcount().to_numpy()
    by_hand = edited.by_hand[rows] & (np.cumsum(edited.by_hand[rows]) <= _MOST_BY_HAND)
    return rows[(np.arange(len(rows)) < is_landmark.sum()) | (ranks < quota) | by_hand]
