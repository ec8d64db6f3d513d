"""Topics with too few landmarks for k-means: much repeated texts, and those of marker words."""

import numpy as np

from cedl_core.arrays import Indices, dissolved, renumbered
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import TINY
from cedl_core.cedl.partition import Partition
from cedl_core.cedl.partition.objective import SearchData
from cedl_core.cedl.partition.search import best_partition
from cedl_core.cedl.partition.seeding import claim_for_seeds
from cedl_core.cedl.verification import dissolve_small, dissolved_note
from cedl_core.corpus.duplicates import originals_of
from cedl_core.preparation import Prepared
from cedl_core.text.features import Features
from cedl_core.text.landmarks import isolated, marker_words, much_repeated

FINEST = 200
_FEWEST_DOCUMENTS, _FEWEST_LANDMARKS = 30 * FINEST, 6 * FINEST
_MOST_DOCUMENTS_COMPARED = 40_000
_FEWEST_USERS, _GATHERED = 8, 0.5


def partition_with_small_topics(prepared: Prepared, data: SearchData, k: int) -> Partition:
    """The search's clusters, with one for each repeated text and, at the finest, marker word."""
    features, repeated = prepared.features, repeated_texts(prepared)[: k - 1]
    groups = best_partition(data, k - len(repeated), prepared.settings.seed, prepared.restarts)
    if len(repeated):
        anchors = np.full(len(data), -1)
        anchors[repeated] = np.arange(len(repeated))
        groups = claim_for_seeds(data, groups, anchors)
    rows = features.landmark_copies.copy()
    rows[repeated] += len(rows)  # Their near-copies are no landmarks, but keep the cluster alive.
    if k >= FINEST and offers_finest(features):
        groups = with_marked_topics(features, data.ridge, groups, rows)
    kept = renumbered(dissolve_small(data.ridge.held_out_scores(groups), groups, rows))
    return Partition(kept, notes=dissolved_note(int(groups.max() - kept.max())))


def repeated_texts(prepared: Prepared) -> Indices:
    """The positions of the landmarks that are much repeated and like no other."""
    features = prepared.features
    if prepared.settings.as_published or len(features.landmarks) < TINY:
        return np.zeros(0, np.int64)

    def find() -> Indices:
        many = much_repeated(features.vectors.words, features.documents.copies, features.landmarks)
        return many[isolated(prepared.ridge.kernel)[many]] if len(many) else many

    return prepared.stage.then("Finding repeated texts").get(find)


def groups_of_copies(prepared: Prepared, groups: Indices) -> Indices:
    """For each document, the group of the repeated text that it nearly copies, or -1."""
    features, repeated = prepared.features, repeated_texts(prepared)
    if not len(repeated):
        return np.full(len(features.documents), -1)
    words = features.vectors.words
    originals = originals_of(words, words[features.landmarks[repeated]])
    return np.where(originals >= 0, groups[repeated][originals], -1)


def offers_finest(features: Features) -> bool:
    documents, landmarks = len(features.documents), len(features.landmarks)
    return documents >= _FEWEST_DOCUMENTS and landmarks >= _FEWEST_LANDMARKS


def with_marked_topics(
    features: Features, ridge: KernelRidge, groups: Indices, rows: Indices
) -> Indices:
    """A marker word whose users are scattered gets a cluster, in place of the smallest.

    The encoder scatters a topic whose name it does not know, such as that of a product.
    `rows` says how many each landmark counts for.
    """
    words, count = features.vectors.words[:_MOST_DOCUMENTS_COMPARED], int(groups.max()) + 1
    markers = marker_words(words[np.diff(words.indptr) > 0], len(groups))
    marked = groups.copy()
    for number, word in enumerate(markers, count):
        uses = features.landmark_vectors.counts[:, [word]].toarray().ravel() > 0
        users = np.flatnonzero(uses & (marked < count))
        most_together = np.bincount(groups[users]).max(initial=0)
        if len(users) >= _FEWEST_USERS and most_together < _GATHERED * len(users):
            marked[users] = number
    marked = renumbered(marked)
    smallest = np.argsort(np.bincount(marked, rows), kind="stable")[:-count]
    return renumbered(dissolved(marked, smallest, ridge.held_out_scores(marked)))
