"""New clusters for some rows: a run on those rows alone, kept as an edit."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cedl_core import methods
from cedl_core.arrays import Indices, membership, unit_rows
from cedl_core.cache import Stage
from cedl_core.clustering import UNPLACED, Clustering, Placement
from cedl_core.errors import CedlError
from cedl_core.preparation import Prepared, Supplied
from cedl_core.progress import Progress, silent
from cedl_core.settings import Settings
from cedl_core.study.edits import members, quoted
from cedl_core.study.model import Study
from cedl_core.study.part_labels import in_context
from cedl_core.study.row_edits import checked_rows, counted
from cedl_core.study.runs import StudyRun
from cedl_core.study.split_edit import Split, checksum, neighbours_of
from cedl_core.text.part import features_of_part

FEW_PARTS = 5
"""Left to itself, the method would take a cluster down to its finest level."""
_PHRASES_A_PART, _MOST_PHRASES = 50, 1000
_TIE = 0.5


def split(study: Study, cluster: int, k: int | None = None, progress: Progress = silent) -> Split:
    """The edit that splits a cluster into `k` parts, or the few that suit it."""
    entry = study.current
    name, rows = quoted(entry.clustering, cluster), members(entry.clustering, [cluster])
    if k is not None and k < 2:
        raise CedlError("A cluster splits into at least 2 parts.")
    part = features_of_part(entry.run.features, study.corpus.texts, _standing_for(study, rows))
    stage = Stage(progress=progress)

    def into(count: int | None) -> tuple[Settings, Clustering]:
        settings = entry.settings_for_part(count)
        phrases = min(_PHRASES_A_PART * max(k or 0, FEW_PARTS), _MOST_PHRASES)
        settings = replace(settings, m=settings.m or phrases)
        return settings, methods.cluster(Prepared(settings, stage, part, Supplied(), few=FEW_PARTS))

    settings, found = into(k)
    if k is None and (few := min(max(len(found.clusters), 2), FEW_PARTS)) != len(found.clusters):
        settings, found = into(few)
    if len(found.clusters) < 2:
        raise CedlError(
            f"{name} cannot be split: its documents are too few or too alike. You can still "
            "choose some of them and make a cluster."
        )
    edit = _as_edit(entry, rows, settings, found)
    parts = in_context(edit, entry.clustering.labels[cluster], entry.run.features)
    return replace(edit, parts=parts, description=f"Split {name} into {len(parts)} clusters")


def cluster_rows(
    study: Study, rows: ArrayLike, k: int | None = None, progress: Progress = silent
) -> Split:
    """The edit that gives these rows, and their repeats, clusters of their own."""
    entry = study.current
    chosen = study.repeats.including(checked_rows(rows, len(study.corpus)))
    return cluster_again(study, entry, chosen, entry.settings_for_part(k), progress)


def cluster_again(
    study: Study, entry: StudyRun, rows: Indices, settings: Settings, progress: Progress
) -> Split:
    """These rows may be on topics that the run has not seen, so they are read afresh."""
    texts = [study.corpus.texts[row] for row in _standing_for(study, rows)]
    return _as_edit(
        entry, rows, settings, methods.run(texts, settings, progress=progress).clustering
    )


def _standing_for(study: Study, rows: Indices) -> Indices:
    """For each row, one that stands for all the repeats of its answer, so they stay together."""
    answers, texts = study.repeats.of_row, study.corpus.texts
    chosen = {answers[row]: row for row in sorted(rows.tolist(), key=texts.__getitem__)}
    return np.array([chosen[answer] for answer in answers[rows]])


def _as_edit(entry: StudyRun, rows: Indices, settings: Settings, found: Clustering) -> Split:
    before = entry.clustering
    meanings, of_row = entry.run.features.vectors.meanings, entry.run.features.documents.of_row
    centres = unit_rows(membership(found.assignments) @ meanings[of_row[rows]])

    def nearest(others: Indices) -> Indices:
        return (meanings[of_row[others]] @ centres.T).argmax(axis=1)

    # A row that had a cluster must not end with none.
    lost = found.assignments == UNPLACED
    parts, scores = found.assignments.copy(), np.where(lost, _TIE, found.scores)
    parts[lost] = nearest(rows[lost])
    kept = np.flatnonzero(~lost | (before.assignments[rows] != UNPLACED))
    placement = Placement(parts, scores, found.runners_up, found.also_in).take(kept)
    paths = {place: found.subtopics.get(each) for place, each in enumerate(kept.tolist())}
    rows = rows[kept]
    neighbours = neighbours_of(before, rows)
    noun = "1 cluster" if len(found.clusters) == 1 else f"{len(found.clusters)} clusters"
    return Split(
        rows=rows,
        description=f"Made {noun} from {counted(rows)}",
        settings=settings,
        parts=found.clusters,
        placement=placement,
        subtopics={place: path for place, path in paths.items() if path},
        neighbours=neighbours,
        nearest=nearest(neighbours),
        basis=checksum(before, rows),
    )
