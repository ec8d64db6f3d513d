"""How well a classifier that is shown the true topics can tell them apart (the paper's Table 2)."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from cedl_core.arrays import Indices, dense, renumbered
from cedl_core.cedl.topic_phrases import fisher_boundaries
from cedl_core.evaluation.measures import topic_codes
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, rounds_of, silent
from cedl_core.text.features import Features

FOLDS, REPEATS, MOST_DOCUMENTS = 5, 10, 1500


@dataclass(frozen=True)
class Accuracy:
    mean: float
    deviation: float
    """Between the repeats."""


@dataclass(frozen=True)
class Separability:
    lfda: Accuracy
    svm: Accuracy
    guessing: float
    """The accuracy of always naming the largest topic."""
    documents: int
    topics: int
    rare_topics: int
    """Left out, since they have too few documents to be in every fold."""


def separability(
    features: Features, truth: Collection[Any], progress: Progress = silent, repeats: int = REPEATS
) -> Separability:
    """Cross-validation on tf-idf. A repeated text counts once, or it would test itself."""
    from sklearn.model_selection import RepeatedStratifiedKFold
    from sklearn.svm import LinearSVC

    codes, names = topic_codes(truth)
    rows, topics = _usable(features, codes)
    words = features.of_rows(rows).words
    cosines = dense(words @ words.T).astype(float)
    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    folds = list(splitter.split(rows, topics))
    right = []
    for (train, test), _ in rounds_of(folds, "Classifying", progress):
        weights, biases = fisher_boundaries(cosines[np.ix_(train, train)], topics[train])
        by_fisher = (cosines[np.ix_(test, train)] @ weights + biases).argmax(axis=1)
        by_svm = LinearSVC(random_state=0).fit(words[train], topics[train]).predict(words[test])
        right.append([np.mean(guesses == topics[test]) for guesses in (by_fisher, by_svm)])
    by_repeat = np.reshape(right, (repeats, FOLDS, 2)).mean(axis=1).T
    lfda, svm = (Accuracy(float(each.mean()), float(each.std())) for each in by_repeat)
    sizes = np.bincount(topics)
    guessing = float(sizes.max() / len(rows))
    return Separability(lfda, svm, guessing, len(rows), len(sizes), len(names) - len(sizes))


def _usable(features: Features, codes: Indices) -> tuple[Indices, Indices]:
    """Rows of distinct documents in content order, and their topics, numbered without gaps."""
    rows = np.lexsort((codes, features.documents.of_row))
    rows = rows[codes[rows] >= 0]
    rows = rows[np.unique(features.documents.of_row[rows], return_index=True)[1]][:MOST_DOCUMENTS]
    rows = rows[np.bincount(codes[rows])[codes[rows]] >= FOLDS]
    if len(np.unique(codes[rows])) < 2:
        raise CedlError(
            f"Separability needs two true topics with {FOLDS} different documents each. Choose "
            "another column of true topics."
        )
    return rows, renumbered(codes[rows])
