"""From a method's clusters of landmarks to a `Clustering` of every row, and a model for more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.assignment.kernel_ridge import Classifier, KernelRidge, evened
from cedl_core.assignment.naive_bayes import word_evidence
from cedl_core.clustering import UNPLACED, Cluster, Clustering, Placement
from cedl_core.text.documents import Documents, distinct_documents
from cedl_core.text.features import Features
from cedl_core.text.vectoriser import Vectoriser, Vectors

NO_WORDS = "(no words to cluster on)"
NO_SPLIT = "No split was found: there is only one text, or the texts are all nearly the same."
_MANY_TIMES_THE_LANDMARKS = 2
_ROUNDS_OF_EVIDENCE = 4
_ALSO_IN_SCORE = 0.35
_SCORE_SLOPE = 4.0


@dataclass(frozen=True, eq=False)
class Placer:
    """A text that was in the fit keeps its place; any other is classified on its own."""

    vectoriser: Vectoriser
    classifier: Classifier
    documents: Documents
    fitted: Placement
    """One entry a distinct document."""
    word_evidence: Matrix | None = None
    """Words × clusters, where most documents were not landmarks."""

    def place(self, texts: Sequence[str]) -> Placement:
        incoming = distinct_documents(texts)
        distinct = [texts[row] for row in incoming.rows.tolist()]
        known = self.documents.find(distinct)
        new = np.flatnonzero(known < 0)
        vectors = self.vectoriser.transform([distinct[each] for each in new])
        scores = self.classifier.scores(vectors)
        by_words = 0.0 if self.word_evidence is None else vectors.words @ self.word_evidence
        best = _best(self.classifier, scores, vectors, by_words)
        fresh = _decide(scores, self.classifier.shares, best)
        known[new] = len(self.documents) + np.arange(len(new))
        return self.fitted.followed_by(fresh).take(known[incoming.of_row])


@dataclass(frozen=True, eq=False)
class Settled:
    """Every document placed, with clusters numbered by falling size."""

    features: Features
    placer: Placer
    origins: Indices
    """For each cluster, the method's own number for it. Empty groups are left out."""

    def clustering(self, clusters: Sequence[Cluster], **more: Any) -> Clustering:
        """`clusters` follows `origins`. `more` holds other fields: notes, resolved, trace."""
        more["notes"] = (*self.features.notes, *more.get("notes", ()))
        if len(self.features.landmarks) == 1:
            more["notes"] = (*self.features.notes, NO_SPLIT)
        more["resolved"] = {
            "k": len(clusters),
            "language": self.features.vectoriser.language.code,
            "landmarks": len(self.features.landmarks),
            **more.get("resolved", {}),
        }
        rows = self.placer.fitted.take(self.features.documents.of_row)
        return Clustering(**vars(rows), clusters=tuple(clusters), model=self.placer, **more)


def settle(
    features: Features,
    ridge: KernelRidge,
    groups: Indices,
    also_in: Mapping[int, tuple[int, ...]] | None = None,
    others: Indices | None = None,
    firm: bool = True,
) -> Settled:
    """Place every document, given a group for each landmark.

    `also_in` maps landmarks to further groups, where the method has its own rule. `others` has a
    group for each document, where the method placed them all; those at -1 are classified. Unless
    they are `firm`, the landmarks of a large corpus also yield to the evidence of its words.
    """
    landmarks, count = features.landmarks, int(groups.max()) + 1
    count = count if others is None else max(count, int(others.max()) + 1)
    classifier = ridge.classifier(groups, count)
    scores = np.zeros((len(features.vectors), count), np.float32)
    if len(landmarks) < len(scores):
        scores = classifier.scores(features.vectors)
    scores[landmarks] = ridge.held_out(groups, ridge.votes(groups, count))
    assignments = _best(classifier, scores, features.vectors)
    evidence = None
    is_large = len(scores) >= _MANY_TIMES_THE_LANDMARKS * len(landmarks)
    for _ in range(_ROUNDS_OF_EVIDENCE * is_large):
        assignments[landmarks] = groups
        evidence, by_words = word_evidence(features.vectors.words, assignments, count)
        assignments = _best(classifier, scores, features.vectors, by_words)
    if others is not None:
        assignments = np.where(others >= 0, others, assignments)
    if firm or not is_large or not np.isin(groups, assignments).all():
        assignments[landmarks] = groups

    placed = assignments != UNPLACED
    sizes = np.bincount(assignments[placed], features.documents.copies[placed], minlength=count)
    origins = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.full(count + 1, UNPLACED)
    numbers[origins] = np.arange(len(origins))
    classifier = classifier.of_clusters(origins)
    fitted = _decide(scores[:, origins], classifier.shares, numbers[assignments])
    if also_in is not None:
        fitted = replace(fitted, also_in=_further(fitted, landmarks, also_in, numbers))
    evidence = None if evidence is None else evidence[:, origins]
    placer = Placer(features.vectoriser, classifier, features.documents, fitted, evidence)
    return Settled(features, placer, origins)


def landmark_groups(features: Features, placed: Placement) -> tuple[Indices, Indices]:
    """The clusters that have landmarks, and each landmark's position among those."""
    own = placed.assignments[features.landmark_rows]
    # A text may have had no words to the release that placed it.
    return np.unique(np.where(own == UNPLACED, own.max(), own), return_inverse=True)


def placer_for(features: Features, ridge: KernelRidge, placed: Clustering) -> Placer:
    """A model for clusters that are given."""
    numbers, groups = landmark_groups(features, placed)
    classifier = ridge.classifier(numbers[groups], len(placed.clusters))
    fitted = placed.take(features.documents.rows)
    return Placer(features.vectoriser, classifier, features.documents, fitted)


def _best(
    classifier: Classifier, scores: Matrix, vectors: Vectors, by_words: Matrix | float = 0.0
) -> Indices:
    has_words = vectors.embeddings.any(axis=1) | (np.diff(vectors.counts.indptr) > 0)
    best = (evened(scores, classifier.shares) + by_words).argmax(axis=1)
    return np.where(has_words, best, UNPLACED)


def _decide(scores: Matrix, shares: Matrix, assignments: Indices) -> Placement:
    rows, placed = np.arange(len(scores)), assignments != UNPLACED
    rivals = evened(scores, shares)
    own = rivals[rows, assignments]
    rivals[rows, assignments] = -np.inf
    second = rivals.argmax(axis=1)
    contested = placed & np.isfinite(rivals[rows, second])
    margins = own - np.where(contested, rivals[rows, second], 0)
    shared = np.flatnonzero(contested & (scores[rows, second] >= _ALSO_IN_SCORE))
    return Placement(
        assignments,
        np.where(placed, (1 + np.tanh(_SCORE_SLOPE / 2 * margins.astype(float))) / 2, 0).round(4),
        np.where(contested, second, UNPLACED),
        {row: (int(second[row]),) for row in shared.tolist()},
        dict.fromkeys(np.flatnonzero(~placed).tolist(), NO_WORDS),
    )


def _further(
    fitted: Placement, landmarks: Indices, also_in: Mapping[int, tuple[int, ...]], numbers: Indices
) -> dict[int, tuple[int, ...]]:
    further = dict(fitted.also_in)
    for position, document in enumerate(landmarks.tolist()):
        groups = numbers[list(also_in.get(position, ()))].tolist()
        further[document] = tuple(sorted(set(groups) - {UNPLACED, fitted.assignments[document]}))
    return {document: groups for document, groups in further.items() if groups}
