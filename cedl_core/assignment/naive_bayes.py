"""What the words of a large corpus say about its clusters, beyond what the landmarks know.

It is naive Bayes, trained on the first placement of every document.
"""

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, dense, membership

_PRIOR = 2000
"""Every cluster starts with this much of the whole corpus's words, so a small one is judged
fairly."""
_UNSEEN = 0.03
_WEIGHT = 0.2
"""Beside the discriminant's scores, which run from 0 to 1."""


def word_evidence(words: csr_array, groups: Indices, count: int) -> tuple[Matrix, Matrix]:
    """Words × clusters, to score a new document, and these documents' own held-out scores."""
    uses = dense(membership(groups, count) @ words).T
    prior = uses.sum(axis=1) + np.float32(_UNSEEN)
    prior *= _PRIOR / prior.sum()
    uses += prior[:, None]
    totals, lengths = uses.sum(axis=0), words.sum(axis=1)
    weights = np.log(uses / totals)
    scores = words @ weights
    # Without this, a document's rare words would vote for wherever it already is.
    own = uses[words.indices, np.repeat(groups, np.diff(words.indptr))]
    lost = words.data * np.log(np.maximum(own - words.data, prior[words.indices]) / own)
    losses = csr_array((lost, words.indices, words.indptr), shape=words.shape).sum(axis=1)
    scores[np.arange(len(groups)), groups] += losses - lengths * np.log1p(-lengths / totals[groups])
    return _WEIGHT * weights, _WEIGHT * scores
