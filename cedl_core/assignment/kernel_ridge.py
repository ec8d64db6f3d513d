"""A classifier of documents that can judge each landmark as if it had never seen it.

It is kernel ridge regression on cluster membership, whose leave-one-out scores have a closed
form. The kernel adds a Gaussian of the meanings, which tells close topics apart, to the cosine
of the words, which catches the names and jargon that the encoder misses.
"""

from dataclasses import dataclass, replace

import numpy as np

from cedl_core.arrays import Indices, Matrix, centred, dense, membership, ridged_inverse, unit_rows
from cedl_core.text.vectoriser import Vectors
from cedl_core.workers import each_result

_RIDGE = 1.0
_SHARPNESS = 2.0
_NEIGHBOURS = 10
_USUAL_WORD_OVERLAP = 0.37
_SMALL_CLUSTER_FAVOUR = 0.25
"""Regression shrinks a small cluster's scores most. This power of its share undoes that."""
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Classifier:
    """Scores any document for each cluster: about 1 for its own and 0 for the others."""

    landmark_embeddings: Matrix
    sharpness: float
    landmark_weights: Matrix
    word_emphasis: Matrix
    word_weights: Matrix
    offsets: Matrix
    shares: Matrix

    def scores(self, vectors: Vectors) -> Matrix:
        starts = range(0, max(len(vectors), 1), _ROWS_AT_ONCE)
        parts = (vectors.select(slice(start, start + _ROWS_AT_ONCE)) for start in starts)
        return np.concatenate(list(each_result(self._score_part, parts)))

    def _score_part(self, vectors: Vectors) -> Matrix:
        near = _gaussian(vectors.embeddings @ self.landmark_embeddings.T, self.sharpness)
        words = unit_rows(vectors.words * self.word_emphasis)
        return near @ self.landmark_weights + words @ self.word_weights + self.offsets

    def of_clusters(self, kept: Indices) -> "Classifier":
        by_cluster = ("landmark_weights", "word_weights", "offsets", "shares")
        return replace(self, **{name: getattr(self, name)[..., kept] for name in by_cluster})


class KernelRidge:
    def __init__(self, landmarks: Vectors) -> None:
        self._meanings = landmarks.embeddings
        cosines = landmarks.embeddings @ landmarks.embeddings.T
        self._sharpness = _SHARPNESS / max(1 - float(cosines.mean()), 0.05)
        self._emphasis = _topicality(landmarks)
        self.words = unit_rows(landmarks.words * self._emphasis)
        """Landmarks × words, weighted by how topical each word is."""
        overlap = dense(self.words @ self.words.T)
        self._word_weight = _word_weight(overlap)
        kernel = _gaussian(cosines, self._sharpness) + self._word_weight * overlap
        self._means = kernel.mean(axis=0)
        kernel -= self._means
        kernel -= (self._means - self._means.mean())[:, None]
        self._scale = max(float(kernel.diagonal().mean()), 1e-3)
        self.kernel: Matrix = kernel / self._scale
        """Landmarks × landmarks, centred, with a mean of 1 on the diagonal."""
        self._inverse = ridged_inverse(self.kernel, _RIDGE)
        self._totals = self._inverse.sum(axis=0)

    def votes(self, groups: Indices, count: int, among: Indices | slice = slice(None)) -> Matrix:
        """Clusters × landmarks. Votes add up, so a move needs only those of the movers."""
        return membership(groups, count) @ self._inverse[among]

    def held_out(self, groups: Indices, votes: Matrix | None = None) -> Matrix:
        """Landmarks × clusters: each landmark's scores from all the others."""
        votes = self.votes(groups, int(groups.max()) + 1) if votes is None else votes
        shares = _shares(groups, len(votes))
        scores = (np.outer(shares, self._totals) - votes).T / self._inverse.diagonal()[:, None]
        scores[np.arange(len(groups)), groups] += 1
        return scores

    def classifier(self, groups: Indices, count: int) -> Classifier:
        shares = _shares(groups, count)
        weights = (self.votes(groups, count) - np.outer(shares, self._totals)).T / self._scale
        word_weights = self._word_weight * (self.words.T @ weights)
        offsets = shares - self._means @ weights
        return Classifier(
            self._meanings, self._sharpness, weights, self._emphasis, word_weights, offsets, shares
        )


def evened(scores: Matrix, shares: Matrix) -> Matrix:
    """Scores made comparable between large and small clusters. An empty cluster never wins."""
    favour = np.maximum(shares, 1e-9) ** -_SMALL_CLUSTER_FAVOUR
    return np.where(shares > 0, scores * favour, -np.inf) / (shares @ favour)


def _shares(groups: Indices, count: int) -> Matrix:
    return (np.bincount(groups, minlength=count) / len(groups)).astype(np.float32)


def _gaussian(cosines: Matrix, sharpness: float) -> Matrix:
    cosines -= 1
    cosines *= sharpness
    return np.exp(cosines, out=cosines)


def _topicality(landmarks: Vectors) -> Matrix:
    """For each word, how alike in meaning the documents that use it are."""
    users = landmarks.words.sign().T.tocsr()
    counts = users.sum(axis=1)
    shared = np.flatnonzero(counts > 1)
    sums = users[shared] @ centred(landmarks.embeddings)
    many = counts[shared]
    alike = np.zeros(len(counts), np.float32)
    alike[shared] = ((sums * sums).sum(axis=1) - many) / ((many - 1) * (many + 3))
    return np.maximum(alike, 1e-4) ** 0.25


def _word_weight(overlap: Matrix) -> float:
    """Where neighbours share most of their words, words tell little: the wording decides."""
    neighbours = min(_NEIGHBOURS, len(overlap) - 1)
    nearest = np.sort(overlap[:500], axis=1)[:, -1 - neighbours : -1]
    usual = float(nearest.mean()) if neighbours else 0.0
    return 0.4 * min(1.5, (_USUAL_WORD_OVERLAP / max(usual, 1e-3)) ** 3)
