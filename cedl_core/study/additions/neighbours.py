"""Where new rows belong in a run, before and after its edits.

Each new row gets a guide: an old row that lies where the new one belongs, both in the fit and
after the edits. It goes through the edits with its guide, so undo and redo work on it too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.clustering import UNPLACED, Placement
from cedl_core.corpus import Corpus
from cedl_core.corpus.duplicates import Repeats
from cedl_core.study.additions.retraining import judge
from cedl_core.study.edits.clustering import NEW, without
from cedl_core.study.edits.of_clusters import Edit
from cedl_core.study.edits.of_rows import AlsoIn, LeaveOutDuplicates, RowEdit
from cedl_core.study.runs import StudyRun
from cedl_core.text.features import Features

NO_GUIDE = -1
_MOST_GUIDES = 500
_TIE = 0.5


@dataclass(frozen=True, eq=False)
class Arrival:
    """Every array has one entry a new row."""

    rows: Indices
    unedited: Placement
    guides: Indices
    repeats_guide: NDArray[np.bool_]
    scores: Matrix
    """How surely each belongs to its cluster after the edits."""
    doubtful: Indices
    """Those of `rows` that have a cluster but fit it poorly."""

    def joining(self, edit: Edit) -> Edit:
        follows = np.isin(self.guides, edit.rows)
        if isinstance(edit, AlsoIn):
            follows &= self.repeats_guide
        if not follows.any():
            return edit
        like = np.searchsorted(edit.rows, self.guides[follows])
        return edit.joined_by(self.rows[follows], like, self.scores[follows])


def arrive(
    entry: StudyRun,
    old: Corpus,
    features: Features,
    texts: Sequence[str],
    repeats: Repeats,
    fitted: Placement,
) -> Arrival:
    """`fitted` is the model's placement of the new rows. The rest cover old and new rows."""
    fit, edited = entry.run.clustering, entry.clustering
    count = len(fit.assignments)
    rows = np.arange(count, len(texts))
    taught, is_new, is_doubtful = judge(entry, features, texts, rows, fitted)
    guides = _guides(entry, features, rows, fitted.assignments, taught.assignments)
    guides[is_new] = NO_GUIDE

    # An answer that was given before goes where it went then, to the same spelling if possible.
    first = features.documents.rows[features.documents.of_row[rows]]
    first = np.where(first < count, first, repeats.first_rows[repeats.of_row[rows]])
    repeated = first < count
    guides[repeated], is_new[repeated] = first[repeated], False
    is_doubtful[repeated] = edited.doubtful[first[repeated]]
    # A duplicate misses the edits that are made while it is left out, so its original guides.
    for edit in (*entry.edits, *entry.undone):
        if isinstance(edit, LeaveOutDuplicates):
            guides = np.where(np.isin(guides, edit.rows), old.duplicates[guides], guides)

    overruled = (guides != NO_GUIDE) & (fit.assignments[guides] != fitted.assignments)
    sources = np.where(repeated | overruled, guides, rows)
    unedited = fit.followed_by(fitted).take(sources)
    contested = overruled & ~repeated & (unedited.assignments != UNPLACED)
    unedited = replace(unedited, scores=np.where(contested, _TIE, unedited.scores))
    agreed = edited.assignments[guides] == taught.assignments
    scores = np.where(repeated, edited.scores[guides], np.where(agreed, taught.scores, _TIE))
    doubtful = rows[is_doubtful & ~is_new]
    return Arrival(rows, _marked(unedited, is_new), guides, repeated, scores, doubtful)


def _guides(
    entry: StudyRun, features: Features, rows: Indices, fitted: Indices, taught: Indices
) -> Indices:
    before, after = entry.run.clustering.assignments, entry.clustering.assignments
    embeddings, of_row = features.vectors.embeddings, features.documents.of_row
    singled_out = np.zeros(len(before), bool)
    for edit in (*entry.edits, *entry.undone):
        singled_out[edit.rows] |= isinstance(edit, RowEdit) and not isinstance(edit, AlsoIn)
    guides = np.full(len(rows), NO_GUIDE)
    for origin, goal in set(zip(fitted.tolist(), taught.tolist(), strict=True)):
        there = (after == goal) & ((goal != UNPLACED) | (origin != UNPLACED))
        choices = (
            there & (before == origin),
            there & (before != after) & (goal != UNPLACED),
            (before == origin) & (origin != UNPLACED),
        )
        if (suited := next((each for each in choices if each.any()), None)) is not None:
            usual = suited & ~singled_out
            offered = np.flatnonzero(usual if usual.any() else suited)
            offered = offered[np.argsort(of_row[offered], kind="stable")[:_MOST_GUIDES]]
            asking = (fitted == origin) & (taught == goal)
            cosines = embeddings[of_row[rows[asking]]] @ embeddings[of_row[offered]].T
            guides[asking] = offered[cosines.argmax(axis=1)]
    return guides


def _marked(placement: Placement, is_new: NDArray[np.bool_]) -> Placement:
    """A new row is in no cluster, and has the nearest as its runner-up."""
    new = np.flatnonzero(is_new)
    return Placement(
        np.where(is_new, UNPLACED, placement.assignments),
        np.where(is_new, 0, placement.scores),
        np.where(is_new, placement.assignments, placement.runners_up),
        without(placement.also_in, new),
        {**placement.reasons, **dict.fromkeys(new.tolist(), NEW)},
    )
