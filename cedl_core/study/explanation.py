"""Why a document is in its cluster. It holds for every method, and after any edit."""

import re
from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership
from cedl_core.clustering import UNPLACED, Cluster, Clustering
from cedl_core.labelling.wording import parts_of
from cedl_core.study.finder import Finder
from cedl_core.text.features import Features
from cedl_core.text.phrases.variants import empty_pool

_COMPARED = 400
"""Rows of the cluster, and as many outside it, whose words are compared."""
_MOST_WORDS = 6
_LEAST_SHARE_OF_BEST = 0.1
UNCERTAIN_BELOW = 0.65
_CERTAINTY = ((0.85, "a clear fit"), (UNCERTAIN_BELOW, "a good fit"), (0.5, "a close call"))


@dataclass(frozen=True)
class Tie:
    """What a document has in common with a cluster."""

    cluster: Cluster
    phrases: tuple[str, ...]
    """Those of the cluster's own that it holds."""
    words: tuple[str, ...]
    """Its other words that the cluster uses more than the rest do, the most telling first."""


@dataclass(frozen=True)
class Explanation:
    score: float
    home: Tie | None
    """None for a row in no cluster."""
    runner_up: Tie | None
    further: tuple[Tie, ...]

    @property
    def verdict(self) -> str:
        return next((words for least, words in _CERTAINTY if self.score >= least), "a poor fit")


def wording_of(cluster: Cluster) -> tuple[str, ...]:
    """A label that joins two phrases is seldom found whole, so each counts alone too."""
    halves = [each for part in parts_of(cluster.label) for each in re.split(r" ?[()]", part)]
    return tuple(filter(None, dict.fromkeys((cluster.label, *halves, *cluster.phrases))))


def explain(row: int, clustering: Clustering, finder: Finder) -> Explanation:
    features, vectoriser = finder.features, finder.features.vectoriser
    tokens = vectoriser.read([finder.corpus.texts[row]])
    own = features.of_rows(np.array([row])).words

    def tie(number: int) -> Tie:
        cluster = clustering.cluster(number)
        pool = empty_pool(finder.variants).including([*wording_of(cluster), *cluster.runners_up])
        phrases = tuple(pool.texts[each] for each in np.unique(pool.find(tokens)[1]))
        said = vectoriser.vocabulary.count(vectoriser.read([" . ".join(phrases)])).indices
        pulls = own.data * _preference(clustering, number, row, features)[own.indices]
        telling = (pulls > _LEAST_SHARE_OF_BEST * pulls.max(initial=0)) & ~np.isin(
            own.indices, said
        )
        words = own.indices[telling][np.argsort(-pulls[telling], kind="stable")[:_MOST_WORDS]]
        return Tie(cluster, phrases, tuple(vectoriser.vocabulary.spellings[each] for each in words))

    home, second = int(clustering.assignments[row]), int(clustering.runners_up[row])
    return Explanation(
        float(clustering.scores[row]),
        None if home == UNPLACED else tie(home),
        tie(second) if second in clustering.labels and second != home else None,
        tuple(map(tie, clustering.also_in.get(row, ()))),
    )


def _preference(clustering: Clustering, number: int, row: int, features: Features) -> Matrix:
    """For each word, its mean weight in the cluster less that outside, without this row."""
    is_member, is_other = clustering.assignments == number, np.arange(len(clustering.scores)) != row
    inside, outside = (_some(np.flatnonzero(side & is_other)) for side in (is_member, ~is_member))
    sides = np.repeat([0, 1], [len(inside), len(outside)])
    words = features.of_rows(np.concatenate([inside, outside])).words
    sums = (membership(sides, 2) @ words).toarray()
    return sums[0] / max(len(inside), 1) - sums[1] / max(len(outside), 1)


def _some(rows: Indices) -> Indices:
    return rows[:: len(rows) // _COMPARED + 1]
