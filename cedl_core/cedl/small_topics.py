"""The finest level of a large corpus, at which a topic with 0.5% of the documents is a cluster."""

import numpy as np

from cedl_core.arrays import Indices, renumbered
from cedl_core.cedl.refinement import fair_scores
from cedl_core.discriminant import Discriminant
from cedl_core.text.features import Features
from cedl_core.text.landmarks import marker_words

FINEST = 200
_FEWEST_DOCUMENTS, _FEWEST_LANDMARKS = 30 * FINEST, 6 * FINEST
_MOST_DOCUMENTS_COMPARED = 40_000
_FEWEST_USERS, _GATHERED = 8, 0.5


def offers_finest(features: Features) -> bool:
    documents, landmarks = len(features.documents), len(features.landmarks)
    return documents >= _FEWEST_DOCUMENTS and landmarks >= _FEWEST_LANDMARKS


def with_marked_topics(
    features: Features, discriminant: Discriminant, groups: Indices, rows: Indices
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
    scores = fair_scores(discriminant, marked)
    scores[:, smallest] = -np.inf
    return renumbered(np.where(np.isin(marked, smallest), scores.argmax(axis=1), marked))
