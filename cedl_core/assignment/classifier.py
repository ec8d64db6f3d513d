"""The classifier that puts documents in clusters: kernel ridge regression on membership.

The kernel adds a Gaussian of the embeddings, which tells close topics apart, to the cosine of the
words, which catches the names and jargon that the encoder misses. Leave-one-out scores have a
closed form, so each training document can be scored as if it were new. In a large corpus, naive
Bayes on the words of all the documents is added to the scores.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from cedl_core import fitted
from cedl_core.arrays import (
    Indices,
    Matrix,
    centred,
    group_sums,
    ridged_inverse,
    sums_of_each,
    unit_rows,
    with_values,
)
from cedl_core.clustering import UNPLACED, Placement
from cedl_core.runtime.threads import in_blocks
from cedl_core.text.vectoriser import Vectors
from cedl_core.workers import each_result

NO_WORDS = "(no words to cluster on)"
TIE = 0.5
"""The score of a document whose runner-up suits it as well as its cluster."""

_MOST_DRIFT = 0.1
_BAYES_PRIOR = 2000
"""Each cluster starts with this many of the corpus's words, so a small one is scored fairly."""
_BAYES_SMOOTHING = 0.03
_ALSO_IN_MEMBERSHIP = 0.35
_SCORE_SLOPE = 4.0
_ROWS_AT_ONCE, _ROWS_IN_A_BLOCK = 8192, 512


@dataclass(frozen=True, eq=False)
class Classifier:
    """`Classifier.fit(vectors, groups).predict(others)` places each of the others on its own."""

    embeddings: Matrix
    """Of the training documents."""
    gamma: float
    dual_weights: Matrix
    word_topicality: Matrix
    word_weights: Matrix
    offsets: Matrix
    shares: Matrix
    """Each cluster's share of the training documents."""
    log_likelihoods: Matrix | None = None
    """Words × clusters, from `naive_bayes`."""

    @staticmethod
    def fit(vectors: Vectors, groups: Indices) -> "Classifier":
        return KernelRidge(vectors).classifier(groups)

    def predict(self, vectors: Vectors) -> Placement:
        memberships = self.memberships(vectors)
        scores = balanced(memberships, self.shares)
        if self.log_likelihoods is not None:
            scores = scores + vectors.words @ self.log_likelihoods
        return scored(best_clusters(scores, vectors), scores, memberships)

    def memberships(self, vectors: Vectors, rows: Indices | None = None) -> Matrix:
        """Documents × clusters: the regression, about 1 for its own cluster and 0 for others."""
        return np.concatenate([part for _, part in self.in_parts(vectors, rows)])

    def in_parts(
        self, vectors: Vectors, rows: Indices | None = None
    ) -> Iterator[tuple[Indices | slice, Matrix]]:
        """Some of the rows at a time, with their memberships."""
        starts = range(0, len(vectors if rows is None else rows) or 1, _ROWS_AT_ONCE)
        spans = (slice(start, start + _ROWS_AT_ONCE) for start in starts)
        parts = [span if rows is None else rows[span] for span in spans]
        return zip(parts, each_result(self._regression, map(vectors.select, parts)), strict=True)

    def of_clusters(self, kept: Indices) -> "Classifier":
        by_cluster = ("dual_weights", "word_weights", "offsets", "shares", "log_likelihoods")
        held = {name: getattr(self, name) for name in by_cluster}
        return replace(self, **{n: each[..., kept] for n, each in held.items() if each is not None})

    def _regression(self, vectors: Vectors) -> Matrix:
        words = _topical(vectors.words, self.word_topicality)

        def of_block(rows: slice) -> Matrix:
            kernel = _gaussian(vectors.embeddings[rows] @ self.embeddings.T, self.gamma)
            return kernel @ self.dual_weights + words[rows] @ self.word_weights + self.offsets

        return np.concatenate(in_blocks(of_block, len(vectors), _ROWS_IN_A_BLOCK))


def balanced(memberships: Matrix, shares: Matrix) -> Matrix:
    """Scores that are comparable between large and small clusters. An empty one never wins."""
    favour = np.maximum(shares, 1e-9) ** -fitted.SMALL_CLUSTER_FAVOUR
    scores = memberships * (favour / (shares @ favour))
    scores[:, shares == 0] = -np.inf
    return scores


def best_clusters(scores: Matrix, vectors: Vectors) -> Indices:
    has_words = vectors.embeddings.any(axis=1) | (np.diff(vectors.counts.indptr) > 0)
    return np.where(has_words, scores.argmax(axis=1), UNPLACED)


def scored(assignments: Indices, scores: Matrix, memberships: Matrix) -> Placement:
    """A document's `cluster_score` is the logistic of its cluster's lead over the runner-up."""
    rows, placed = np.arange(len(scores)), assignments != UNPLACED
    rivals = scores.copy()
    rivals[rows, assignments] = -np.inf
    second = rivals.argmax(axis=1)
    contested = placed & np.isfinite(rivals[rows, second])
    own = np.where(contested, scores[rows, assignments], memberships[rows, assignments])
    leads = own.astype(float) - np.where(contested, rivals[rows, second], 0)
    shared = np.flatnonzero(contested & (memberships[rows, second] >= _ALSO_IN_MEMBERSHIP))
    return Placement(
        assignments,
        np.where(placed, (1 + np.tanh(_SCORE_SLOPE / 2 * leads)) / 2, 0).round(4),
        np.where(contested, second, UNPLACED),
        dict(zip(shared.tolist(), zip(second[shared].tolist()), strict=True)),
        dict.fromkeys(np.flatnonzero(~placed).tolist(), NO_WORDS),
    )


class KernelRidge:
    """The costly half of a fit, which does not depend on the groups: the kernel and its inverse.

    A training document of group -1 is a member of no cluster.
    """

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        cosines = vectors.embeddings @ vectors.embeddings.T
        self._gamma = fitted.GAMMA / max(1 - float(cosines.mean()), 0.05)
        self._topicality = _topicality(vectors)
        self.words = _topical(vectors.words, self._topicality)
        """Documents × words, weighted by how topical each word is."""
        self._word_weight = fitted.WORD_WEIGHT
        kernel = _kernel(cosines, self._gamma, self.words, self._word_weight)
        self._means = _centre(kernel)
        # Over thousands of equal rows, the means' rounding errors add up and outweigh the ridge.
        if abs(kernel.sum()) > _MOST_DRIFT * kernel.trace():
            self._means += _centre(kernel)
        self._scale = max(float(kernel.diagonal().mean()), 1e-3)
        kernel /= self._scale
        self.kernel: Matrix = kernel
        """Documents × documents, centred, with a mean of 1 on the diagonal."""
        self._inverse = ridged_inverse(self.kernel, fitted.RIDGE)
        self._totals, self._diagonal = self._inverse.sum(axis=0), self._inverse.diagonal().copy()

    def classifier(
        self, groups: Indices, count: int | None = None, votes: Matrix | None = None
    ) -> Classifier:
        votes = self.votes(groups, count) if votes is None else votes
        return self._classifier(votes, shares_of(groups, len(votes)))

    def regression(self, targets: Matrix) -> Classifier:
        """For graded memberships, documents × clusters."""
        return self._classifier(targets.T @ self._inverse, targets.mean(axis=0))

    def held_out_regression(self, targets: Matrix) -> Matrix:
        errors = self._inverse @ (targets - targets.mean(axis=0))
        return targets - errors / self._diagonal[:, None]

    def _classifier(self, votes: Matrix, shares: Matrix) -> Classifier:
        weights = (votes - np.outer(shares, self._totals)).T / self._scale
        return Classifier(
            embeddings=self.vectors.embeddings,
            gamma=self._gamma,
            dual_weights=weights,
            word_topicality=self._topicality,
            word_weights=self._word_weight * (self.words.T @ weights),
            offsets=shares - self._means @ weights,
            shares=shares,
        )

    def votes(self, groups: Indices, count: int | None = None) -> Matrix:
        """Clusters × documents. Votes add up, so a move needs only those of the movers."""
        return group_sums(self._inverse, groups, count)

    def votes_of_each(self, partitions: Indices, count: int) -> Matrix:
        return sums_of_each(self._inverse, partitions, count)

    def held_out_memberships(self, groups: Indices, votes: Matrix | None = None) -> Matrix:
        """Documents × clusters: each training document's regression on all the others."""
        votes = self.votes(groups) if votes is None else votes
        shares = shares_of(groups, len(votes))
        held_out = np.outer(shares, self._totals)
        held_out -= votes
        held_out /= self._diagonal
        held_out[groups, np.arange(len(groups))] += groups >= 0
        return held_out.T

    def held_out_scores(self, groups: Indices, votes: Matrix | None = None) -> Matrix:
        memberships = self.held_out_memberships(groups, votes)
        return balanced(memberships, shares_of(groups, memberships.shape[1]))


class LocalRidge:
    """Kernel ridge with no offset, so that one document teaches only those that are like it."""

    def __init__(self, vectors: Vectors, gamma: float, word_weight: float, ridge: float) -> None:
        self._vectors, self._gamma, self._word_weight = vectors, gamma, word_weight
        cosines = vectors.embeddings @ vectors.embeddings.T
        self._inverse = ridged_inverse(_kernel(cosines, gamma, vectors.words, word_weight), ridge)

    def regression(self, targets: Matrix) -> Classifier:
        weights, words = self._inverse @ targets, self._vectors.words
        return Classifier(
            embeddings=self._vectors.embeddings,
            gamma=self._gamma,
            dual_weights=weights,
            word_topicality=np.ones(words.shape[1], np.float32),
            word_weights=self._word_weight * (words.T @ weights),
            offsets=np.zeros(targets.shape[1], np.float32),
            shares=targets.mean(axis=0),
        )

    def held_out_regression(self, targets: Matrix) -> Matrix:
        return targets - self._inverse @ targets / self._inverse.diagonal()[:, None]


def naive_bayes(words: csr_array, groups: Indices, count: int) -> tuple[Matrix, Matrix]:
    """Weighted log-likelihoods: words × clusters, and these documents × clusters, each left out.

    scikit-learn's has no leave-one-out scores, without which a document's rare words would vote
    for wherever it already is.
    """
    uses = group_sums(words, groups, count).T
    prior = uses.sum(axis=1) + np.float32(_BAYES_SMOOTHING)
    prior *= _BAYES_PRIOR / prior.sum()
    uses += prior[:, None]
    totals = uses.sum(axis=0)
    weights = np.log(uses / totals, order="C")

    def of_block(rows: slice) -> Matrix:
        some, within = words[rows], groups[rows]
        scores, lengths = some @ weights, some.sum(axis=1)
        own = uses[some.indices, np.repeat(within, np.diff(some.indptr))]
        lost = some.data * np.log(np.maximum(own - some.data, prior[some.indices]) / own)
        gained = lengths * np.log1p(-lengths / totals[within])
        scores[np.arange(len(within)), within] += with_values(some, lost).sum(axis=1) - gained
        return scores

    scores = np.concatenate(in_blocks(of_block, len(groups), _ROWS_AT_ONCE))
    return fitted.BAYES_WEIGHT * weights, fitted.BAYES_WEIGHT * scores


def shares_of(groups: Indices, count: int) -> Matrix:
    return (np.bincount(groups[groups >= 0], minlength=count) / len(groups)).astype(np.float32)


def _centre(kernel: Matrix) -> Matrix:
    """Centres its rows and columns in place, and gives the means that they had."""
    means = kernel.mean(axis=0)
    kernel -= means
    kernel -= (means - means.mean())[:, None]
    return means


def _kernel(cosines: Matrix, gamma: float, words: csr_array, word_weight: float) -> Matrix:
    """Of the training documents with each other. It takes the place of the `cosines`."""
    columns = csr_array(words.T)

    def of_block(rows: slice) -> None:
        block = _gaussian(cosines[rows], gamma)
        block += word_weight * (words[rows] @ columns).toarray()

    in_blocks(of_block, len(cosines))
    return cosines


def _topical(words: csr_array, topicality: Matrix) -> csr_array:
    return unit_rows(with_values(words, words.data * topicality[words.indices]))


def _gaussian(cosines: Matrix, gamma: float) -> Matrix:
    cosines -= 1
    cosines *= gamma
    return np.exp(cosines, out=cosines)


def _topicality(vectors: Vectors) -> Matrix:
    """For each word, how alike the embeddings of the documents that use it are."""
    users = vectors.words.sign().T.tocsr()
    counts = users.sum(axis=1)
    shared = np.flatnonzero(counts > 1)
    sums = users[shared] @ centred(vectors.embeddings)
    many = counts[shared]
    alike = np.zeros(len(counts), np.float32)
    alike[shared] = ((sums * sums).sum(axis=1) - many) / ((many - 1) * (many + 3))
    return np.maximum(alike, 1e-4) ** fitted.TOPICALITY_POWER
