"""A text in many rows is one landmark. If it is on no other's topic, it needs its own cluster."""

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.cedl.landscape import Landscape
from cedl_core.cedl.partition import TINY, best_partition
from cedl_core.cedl.seeding import claimed
from cedl_core.preparation import Prepared
from cedl_core.text.features import Features
from cedl_core.text.landmarks import isolated, much_repeated, originals_of


def repeated_texts(prepared: Prepared) -> Indices:
    """The positions of such landmarks."""
    features = prepared.features
    if prepared.settings.as_published or len(features.landmarks) < TINY:
        return np.zeros(0, np.int64)

    def find() -> Indices:
        many = much_repeated(features.vectors.words, features.documents.copies, features.landmarks)
        return many[isolated(prepared.discriminant.kernel)[many]] if len(many) else many

    return prepared.stage.then("Finding repeated texts").get(find)


def partition_around(
    repeated: Indices, landscape: Landscape, k: int, seed: int, once: bool
) -> tuple[Indices, Indices]:
    """k clusters, one for each repeated text, and how many rows each landmark counts for."""
    repeated = repeated[: k - 1]
    groups = best_partition(landscape, k - len(repeated), seed, once)
    if len(repeated):
        anchors = np.full(len(landscape), -1)
        anchors[repeated] = np.arange(len(repeated))
        groups = claimed(landscape, groups, anchors)
    rows = landscape.copies.copy()
    rows[repeated] += len(rows)  # Their near-copies are no landmarks, but keep the cluster alive.
    return groups, rows


def groups_of_copies(repeated: Indices, features: Features, groups: Indices) -> Indices | None:
    """For each document, the group of the repeated text that it nearly copies, or -1."""
    if not len(repeated):
        return None
    words = features.vectors.words
    originals = originals_of(words, words[features.landmarks[repeated]])
    return np.where(originals >= 0, groups[repeated][originals], -1)
