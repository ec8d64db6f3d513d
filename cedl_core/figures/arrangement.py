"""The order in which a heatmap lists the documents and phrases of a CEDL run."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices, dense, membership
from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.evaluation.measures import topic_codes
from cedl_core.methods import Run

MOST_OBJECTS = 2100
"""Nine cells to each pixel of a heatmap. The time rises with the cube."""


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Landmarks first, then phrases, each sorted by group. Of very many, an even sample."""

    objects: Indices
    """Which of the run's landmarks and phrases are shown, rising."""
    order: Indices
    """Positions in `objects`."""
    groups: Indices
    """Each object's group, in that order."""
    names: dict[int, str]
    documents: int

    def bands(self) -> list[tuple[int, int, int]]:
        """Start, end and group of each stretch of one group."""
        changes = np.flatnonzero(np.diff(self.groups)) + 1
        edges = np.union1d(changes, [0, self.documents, len(self.order)]).tolist()
        return [(a, b, int(self.groups[a])) for a, b in pairwise(edges)]


def by_cluster(run: Run, clustering: Clustering) -> Arrangement:
    """`clustering` is the run's result, with any edits."""
    rows = run.features.landmark_rows
    groups = clustering.assignments[rows]
    as_fitted = np.array_equal(groups, run.clustering.assignments[rows])
    phrases = run.clustering.trace.phrase_clusters if as_fitted else _commonest_in(run, groups)
    return _arranged(
        groups, clustering.scores[rows], phrases, clustering.labels | {UNPLACED: "No cluster"}
    )


def by_topic(run: Run, topics: pd.Series) -> Arrangement:
    """`topics` has one cell for each row of the corpus."""
    codes, names = topic_codes(topics)
    groups = codes[run.features.landmark_rows]
    named = dict(enumerate(names)) | {UNPLACED: "No topic"}
    return _arranged(groups, np.zeros(len(groups)), _commonest_in(run, groups), named)


def _commonest_in(run: Run, groups: Indices) -> Indices:
    """For each phrase, the group whose documents use it most often."""
    counts = run.clustering.trace.candidates.counts
    if groups.max() < 0:
        return np.full(counts.shape[1], UNPLACED)
    members = membership(groups)
    rates = dense(members @ counts) / np.maximum(members.sum(axis=1), 1)[:, None]
    return np.where(rates.any(axis=0), rates.argmax(axis=0), UNPLACED)


def _arranged(
    groups: Indices, typical: np.ndarray, phrases: Indices, names: dict[int, str]
) -> Arrangement:
    document_order = np.lexsort((-typical, groups, groups < 0))
    phrase_order = np.lexsort((phrases, phrases < 0))
    order = np.concatenate([document_order, len(groups) + phrase_order])
    order = order[np.arange(size := min(len(order), MOST_OBJECTS)) * len(order) // size]
    every, objects = np.concatenate([groups, phrases])[order], np.sort(order)
    named = {group: names[group] for group in pd.unique(every).tolist()}
    return Arrangement(
        objects, np.searchsorted(objects, order), every, named, int((objects < len(groups)).sum())
    )
