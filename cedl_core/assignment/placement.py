"""From a method's groups of landmarks to a cluster and a score for every row.

The classifier is fitted on the groups, and puts each document where it scores best. A landmark
is scored by the other landmarks. There are three exceptions:

- A method with a `Rule` of its own places its landmarks, and the rule scores them.
- A `fixed` document, such as a seed's example, stays where it was put and scores 1.
- A landmark stays if it is `anchored` to a seed's phrase, if its cluster cannot spare it, or if
  the fit is `TINY`. Where the classifier would have moved it, it scores a tie.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cedl_core.arrays import Flags, Indices, Matrix
from cedl_core.assignment.classifier import (
    TIE,
    Classifier,
    KernelRidge,
    balanced,
    best_clusters,
    naive_bayes,
    scored,
)
from cedl_core.clustering import UNPLACED, Cluster, Clustering, Placement
from cedl_core.corpus.non_answers import with_non_answers
from cedl_core.text.documents import Documents, distinct_documents
from cedl_core.text.features import Features
from cedl_core.text.vectoriser import Vectoriser

NO_SPLIT = "No split into clusters is possible: there is only one text, or all are nearly the same."
TINY = 30
"""With fewer landmarks, the others say too little about each one to move it."""
FEWEST_MEMBERS = 3
_REFINING_ROUNDS = 4
_BAYES_DOCUMENTS_A_LANDMARK, _BAYES_ROUNDS = 2, 4


@dataclass(frozen=True, eq=False)
class Rule:
    """How a method that places its own landmarks came to its groups."""

    scores: Matrix
    """Landmarks × groups: finite, in any unit, and higher where the group suits better."""
    also_in: Mapping[int, tuple[int, ...]] | None = None
    """The further groups of landmarks, if the rule gives those too."""
    guesses: Indices | int = -1
    """Likely groups for the landmarks that it leaves to the classifier, which learns from them."""

    def training_groups(self, groups: Indices) -> Indices:
        return np.where(groups >= 0, groups, self.guesses)


@dataclass(frozen=True, eq=False)
class Placer:
    """A fit's model. A text that was in the fit keeps its place; any other is classified."""

    vectoriser: Vectoriser
    classifier: Classifier
    documents: Documents
    fitted: Placement
    """One entry a distinct document."""

    def place(self, texts: Sequence[str]) -> Placement:
        incoming = distinct_documents(texts)
        distinct = [texts[row] for row in incoming.rows.tolist()]
        known = self.documents.find(distinct)
        new = np.flatnonzero(known < 0)
        fresh = self.classifier.predict(self.vectoriser.transform([distinct[each] for each in new]))
        known[new] = len(self.documents) + np.arange(len(new))
        return with_non_answers(self.fitted.followed_by(fresh).take(known[incoming.of_row]), texts)


@dataclass(frozen=True, eq=False)
class Placed:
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


def place_documents(
    features: Features,
    ridge: KernelRidge,
    groups: Indices,
    rule: Rule | None = None,
    fixed: Indices | None = None,
    anchored: Flags | bool = False,
) -> Placed:
    """`groups` and `anchored` have one entry a landmark, and `fixed` one a document.

    In `fixed`, and with a rule in `groups`, -1 leaves a document to the classifier.
    """
    landmarks = features.landmarks
    training = rule.training_groups(groups) if rule else groups
    classifier, memberships, scores = _classify(features, ridge, training)
    assignments = best_clusters(scores, features.vectors)
    wanted = scores[landmarks].argmax(axis=1)
    if rule:
        assignments[landmarks] = np.where(groups >= 0, groups, wanted)
        scores[landmarks] = _by_rule(rule, groups, scores[landmarks])
    else:
        stays = anchored | (len(groups) < TINY)
        assignments[landmarks] = without_draining(groups, np.where(stays, groups, wanted))
    if fixed is not None:
        assignments = np.where(fixed >= 0, fixed, assignments)

    origins, numbers = by_size(assignments, features.documents.copies, scores.shape[1])
    fitted = scored(numbers[assignments], scores[:, origins], memberships[:, origins])
    if not rule:
        fitted.scores[landmarks] = fitted.scores[landmarks].clip(TIE)
    elif rule.also_in is not None:
        fitted = replace(fitted, also_in=_further(fitted, landmarks, rule.also_in, numbers))
    if fixed is not None:
        fitted.scores[fixed >= 0] = 1
    classifier = classifier.of_clusters(origins)
    placer = Placer(features.vectoriser, classifier, features.documents, fitted)
    return Placed(features, placer, origins)


def refine(ridge: KernelRidge, groups: Indices, barred: Matrix | float = 0) -> Indices:
    """Move each landmark to where the others would classify it.

    `barred` is landmarks × groups, with -inf where one may not go.
    """
    count = int(groups.max()) + 1
    votes = ridge.votes(groups, count)
    for done in range(1, _REFINING_ROUNDS + 1):
        wanted = (ridge.held_out_scores(groups, votes) + barred).argmax(axis=1)
        before, groups = groups, without_draining(groups, wanted)
        if done == _REFINING_ROUNDS or not (moved := groups != before).any():
            break
        gained, lost = ridge.votes_of_each(np.where(moved, [groups, before], -1), count)
        votes += gained
        votes -= lost
    return groups


def without_draining(groups: Indices, wanted: Indices) -> Indices:
    """The wanted groups, but nobody leaves one that would be left with too few members."""
    fewest = np.minimum(np.bincount(groups), FEWEST_MEMBERS)
    while (draining := np.bincount(wanted, minlength=len(fewest)) < fewest).any():
        wanted = np.where(draining[groups], groups, wanted)
    return wanted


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


def _classify(
    features: Features, ridge: KernelRidge, groups: Indices
) -> tuple[Classifier, Matrix, Matrix]:
    """The classifier, and every document's held-out memberships and scores."""
    vectors, landmarks, classifier = features.vectors, features.landmarks, ridge.classifier(groups)
    memberships = np.zeros((len(vectors), len(classifier.shares)), np.float32)
    if len(landmarks) < len(vectors):
        memberships = classifier.memberships(vectors)
    memberships[landmarks] = ridge.held_out_memberships(groups)
    scores = balanced(memberships, classifier.shares)
    if has_many_others(features):
        log_likelihoods, scores = helped_by_words(features, scores, groups)
        classifier = replace(classifier, log_likelihoods=log_likelihoods)
    return classifier, memberships, scores


def has_many_others(features: Features) -> bool:
    return len(features.vectors) >= _BAYES_DOCUMENTS_A_LANDMARK * len(features.landmarks)


def helped_by_words(features: Features, by_ridge: Matrix, groups: Indices) -> tuple[Matrix, Matrix]:
    """Naive Bayes's log-likelihoods, and every document's scores with it added.

    The other documents hold many words that no landmark has, so it learns from all.
    """
    vectors, scores = features.vectors, by_ridge
    for _ in range(_BAYES_ROUNDS):
        training = best_clusters(scores, vectors)
        training[features.landmarks[groups >= 0]] = groups[groups >= 0]
        log_likelihoods, by_words = naive_bayes(vectors.words, training, scores.shape[1])
        scores = by_ridge + by_words
    return log_likelihoods, scores


def _by_rule(rule: Rule, groups: Indices, scores: Matrix) -> Matrix:
    """The rule's scores in place of the classifier's, scaled to the same mean lead."""
    ruled = np.where(np.isfinite(scores), rule.scores[:, : scores.shape[1]], -np.inf)
    if np.isfinite(scores[0]).sum() < 2:
        return scores
    usual, own = (np.diff(np.sort(each[groups >= 0])[:, -2:]).mean() for each in (scores, ruled))
    return np.where(groups[:, None] >= 0, ruled * (usual + 1e-6) / (own + 1e-6), scores)


def by_size(assignments: Indices, copies: Indices, count: int) -> tuple[Indices, Indices]:
    """The groups that have rows, largest first, and each group's position among them."""
    placed = assignments != UNPLACED
    sizes = np.bincount(assignments[placed], copies[placed], minlength=count)
    origins = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.full(count + 1, UNPLACED)
    numbers[origins] = np.arange(len(origins))
    return origins, numbers


def _further(
    fitted: Placement, landmarks: Indices, also_in: Mapping[int, tuple[int, ...]], numbers: Indices
) -> dict[int, tuple[int, ...]]:
    further = dict(fitted.also_in)
    for position, document in enumerate(landmarks.tolist()):
        groups = numbers[list(also_in.get(position, ()))].tolist()
        further[document] = tuple(sorted(set(groups) - {UNPLACED, fitted.assignments[document]}))
    return {document: groups for document, groups in further.items() if groups}
