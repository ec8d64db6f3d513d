"""Every document's place in the tree of the landmarks, and its score at any level."""

from dataclasses import dataclass, replace

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.assignment.classifier import (
    TIE,
    KernelRidge,
    balanced,
    best_clusters,
    naive_bayes,
    scored,
    shares_of,
)
from cedl_core.assignment.placement import Placed, Placer, by_size, has_many_others, helped_by_words
from cedl_core.clustering import UNPLACED
from cedl_core.text.features import Features
from cedl_core.tree import Tree


@dataclass(frozen=True, eq=False)
class Branches:
    """The classifier's regression on every leaf. It adds up, so it serves every level."""

    totals: Matrix
    """Borders × documents: the membership of all the leaves left of a border."""
    shares: Matrix
    """For each border, the share of the landmarks left of it."""

    @classmethod
    def of(cls, features: Features, ridge: KernelRidge, leaves: Indices, count: int) -> "Branches":
        """`leaves` has one entry a landmark."""
        vectors, votes = features.vectors, ridge.votes(leaves, count)
        totals = np.zeros((count + 1, len(vectors)), np.float16)
        held_out = ridge.held_out_memberships(leaves, votes)
        totals[1:, features.landmarks] = held_out.cumsum(axis=1).T
        others = np.delete(np.arange(len(vectors)), features.landmarks)
        if len(others):
            classifier = ridge.classifier(leaves, votes=votes)
            for part, memberships in classifier.in_parts(vectors, others):
                totals[1:, part] = memberships.cumsum(axis=1).astype(np.float16).T
        return cls(totals, np.append(0, shares_of(leaves, count).cumsum()).astype(np.float32))

    def leaves_of_documents(self, features: Features, tree: Tree, fixed: Indices) -> Indices:
        """Each is classified at the chosen level, and goes on down by the better of two branches.

        `tree` is of the landmarks, which keep their leaves. `fixed` has a leaf or -1 a document.
        """
        borders = tree.borders(tree.chosen)
        scores = self._between(borders)[1]
        if has_many_others(features):
            scores = helped_by_words(features, scores, tree.cut(tree.chosen))[1]
        leaves = best_clusters(scores, features.vectors)
        waiting = [
            (np.flatnonzero(leaves == group), borders[group], borders[group + 1])
            for group in range(tree.chosen)
        ]
        while waiting:
            documents, first, end = waiting.pop()
            if end - first == 1:
                leaves[documents] = first
            elif len(documents):
                middle = first + 1 + tree.opens[first : end - 1].argmin()
                sides = self._between(np.array([first, middle, end]), documents)[1].argmax(axis=1)
                waiting += (
                    (documents[sides == 0], first, middle),
                    (documents[sides == 1], middle, end),
                )
        leaves[features.landmarks] = tree.leaves
        return np.where(fixed >= 0, fixed, leaves)

    def placed(
        self, features: Features, ridge: KernelRidge, tree: Tree, k: int, fixed: Indices
    ) -> Placed:
        """`tree` is of the documents. Where the classifier disagrees, the score is a tie."""
        groups, borders = tree.cut(k), tree.borders(k)
        classifier = ridge.classifier(groups[features.landmarks], len(borders) - 1)
        memberships, scores = self._between(borders)
        if k == tree.chosen and has_many_others(features):
            log_likelihoods, by_words = naive_bayes(features.vectors.words, groups, k)
            classifier = replace(classifier, log_likelihoods=log_likelihoods)
            scores += by_words
        origins, numbers = by_size(groups, features.documents.copies, len(borders) - 1)
        found = scored(numbers[groups], scores[:, origins], memberships[:, origins])
        np.maximum(found.scores, TIE, out=found.scores, where=groups != UNPLACED)
        found.scores[fixed >= 0] = 1
        model = Placer(
            features.vectoriser, classifier.of_clusters(origins), features.documents, found
        )
        return Placed(features, model, origins)

    def _between(self, borders: Indices, documents: Indices | None = None) -> tuple[Matrix, Matrix]:
        """Documents × the groups that these borders part: memberships, and scores."""
        totals = (
            self.totals[borders] if documents is None else self.totals[borders[:, None], documents]
        )
        memberships = np.diff(totals.astype(np.float32), axis=0).T
        return memberships, balanced(memberships, np.diff(self.shares[borders]))
