"""Clusters against true topics: Eq. 18–23, NMI, ARI, and each cluster's mix of topics."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.clustering import UNPLACED
from cedl_core.corpus.tables.cells import plainly_spaced
from cedl_core.runtime.errors import CedlError

PRECISION_BETA = 0.05
"""The β of Figures 4d and 5d, at which splitting a topic costs next to nothing."""
_MOST_PARTS = 10
_MOST_TOPICS = 300


@dataclass(frozen=True)
class Measures:
    """`judged` rows have a true topic. The `without_topic` others are left out."""

    f: float
    f_precision: float
    purity: float
    entropy: float
    contamination: float
    nmi: float
    ari: float
    coverage: float
    judged: int
    without_topic: int


@dataclass(frozen=True)
class TopicCount:
    topic: int
    """A place in `Confusion.topics`, or -1 for the cluster's rarest topics, pooled."""
    name: str
    count: int


@dataclass(frozen=True, eq=False)
class Confusion:
    """The rows that have a true topic. `topic_of` and `cluster_of` index the two lists."""

    topics: list[str]
    clusters: list[int]
    topic_of: Indices
    cluster_of: Indices
    without_topic: int

    @cached_property
    def cells(self) -> coo_array:
        """|A_i ∩ U_j|, topics × clusters. Sparse, since a column may have a value a row."""
        placed = self.cluster_of != UNPLACED
        places = self.topic_of[placed], self.cluster_of[placed]
        shape = len(self.topics), len(self.clusters)
        return coo_array((np.ones(len(places[0]), np.int64), places), shape=shape).tocsr().tocoo()

    @cached_property
    def topic_sizes(self) -> Indices:
        """|A_i|. It includes unplaced rows, which so count against recall."""
        return np.bincount(self.topic_of)

    @cached_property
    def cluster_sizes(self) -> Indices:
        return self.cells.sum(axis=0)

    @property
    def precisions(self) -> Matrix:
        """Eq. 19, for each of `cells`."""
        return self.cells.data / self.cluster_sizes[self.cells.col]

    def f_measure(self, beta: float = 1.0) -> float:
        """Eq. 18: each topic's F against the cluster that suits it best, weighted by size."""
        precision, recall = self.precisions, self.cells.data / self.topic_sizes[self.cells.row]
        scores = (1 + beta**2) * precision * recall / (beta**2 * precision + recall)
        best = np.zeros(len(self.topics))
        np.maximum.at(best, self.cells.row, scores)
        return float(np.average(best, weights=self.topic_sizes))

    def purities(self) -> Matrix:
        """Eq. 20, for each cluster."""
        return pd.Series(self.precisions).groupby(self.cells.col).max().to_numpy()

    def entropy(self) -> float:
        """Eq. 21 as printed: it can exceed 1, and is NaN for fewer than two clusters."""
        if len(self.clusters) < 2:
            return float("nan")
        shares = self.topic_sizes[self.cells.row] / len(self.topic_of)
        surprise = self.precisions * np.log(1 / self.precisions)
        return float(shares @ surprise / np.log(len(self.clusters)))

    def contaminations(self) -> Matrix:
        """Eq. 22, for each cluster: its pairs of unlike topics, over the most it could have."""
        alike = np.bincount(self.cells.col, self.cells.data**2, len(self.clusters))
        unlike = (self.cluster_sizes**2 - alike) / 2
        return unlike / np.maximum(most_unlike_pairs(self.cluster_sizes, len(self.topics)), 1)

    @cached_property
    def parts(self) -> dict[int, list[TopicCount]]:
        """Each cluster's mix of topics, largest first. By cluster number, `UNPLACED` included."""
        places = [*enumerate(self.clusters), (UNPLACED, UNPLACED)]
        return {number: parts for place, number in places if (parts := self._parts_of(place))}

    def _parts_of(self, place: int) -> list[TopicCount]:
        topics, counts = np.unique(self.topic_of[self.cluster_of == place], return_counts=True)
        order = np.argsort(-counts, kind="stable")
        named = order if len(order) <= _MOST_PARTS + 1 else order[:_MOST_PARTS]
        parts = [TopicCount(int(topics[n]), self.topics[topics[n]], int(counts[n])) for n in named]
        if len(rest := order[len(named) :]):
            parts.append(TopicCount(-1, f"{len(rest):,} others", int(counts[rest].sum())))
        return parts


def most_unlike_pairs(sizes: Indices, topics: int) -> Indices:
    """Eq. 22's denominator, with the documents spread evenly over the topics (Eq. 23)."""
    each, larger = np.divmod(sizes, topics)
    return (sizes**2 - larger * (each + 1) ** 2 - (topics - larger) * each**2) // 2


def topic_codes(truth: Collection[Any]) -> tuple[Indices, list[str]]:
    """Each row's place among the sorted topics, or -1 where its topic is blank or missing."""
    column = truth if isinstance(truth, pd.Series) else pd.Series(list(truth), dtype=object)
    codes, values = pd.factorize(column)
    names = [plainly_spaced(str(value)) for value in values]
    topics = sorted(set(names) - {""})
    places = {topic: place for place, topic in enumerate(topics)}
    return np.array([*(places.get(name, -1) for name in names), -1])[codes], topics


def confusion(truth: Collection[Any], assignments: Collection[int]) -> Confusion:
    if len(truth) != len(assignments):
        raise CedlError(f"There are {len(truth):,} true topics for {len(assignments):,} rows.")
    codes, topics = topic_codes(truth)
    if not topics:
        raise CedlError("Every true topic is blank. Choose a column that holds the topics.")
    numbers = np.asarray(assignments, np.int64)[codes >= 0]
    clusters = np.unique(numbers[numbers != UNPLACED])
    cluster_of = np.where(numbers == UNPLACED, UNPLACED, np.searchsorted(clusters, numbers))
    blank = len(codes) - len(numbers)
    return Confusion(topics, clusters.tolist(), codes[codes >= 0], cluster_of, blank)


def f_measure(truth: Collection[Any], assignments: Collection[int], beta: float = 1) -> float:
    """Eq. 18, of each row's main cluster."""
    return confusion(truth, assignments).f_measure(beta)


def measures(truth: Collection[Any], assignments: Collection[int]) -> Measures:
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    table = confusion(truth, assignments)
    placed, sizes = table.cluster_of != UNPLACED, table.cluster_sizes
    # Each unplaced row stands alone, so that together they do not count as a cluster.
    groups = np.where(placed, table.cluster_of, len(sizes) + np.arange(len(placed)))
    return Measures(
        f=table.f_measure(),
        f_precision=table.f_measure(PRECISION_BETA),
        purity=float(table.purities().sum() / max(len(sizes), 1)),
        entropy=table.entropy(),
        contamination=float(table.contaminations() @ sizes / max(sizes.sum(), 1)),
        nmi=float(normalized_mutual_info_score(table.topic_of, groups)),
        ari=float(adjusted_rand_score(table.topic_of, groups)),
        coverage=float(placed.mean()),
        judged=len(placed),
        without_topic=table.without_topic,
    )


@dataclass(frozen=True, eq=False)
class Matching:
    """Matched pairs lie on the diagonal; what is left over comes after them."""

    counts: Indices
    """Clusters × topics."""
    clusters: list[int]
    topics: list[str]
    judged: int
    """The rows that have a topic. One in no cluster counts as wrong."""

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.judged)


def match_topics(truth: Collection[Any], assignments: Collection[int]) -> Matching:
    from scipy.optimize import linear_sum_assignment

    table = confusion(truth, assignments)
    if len(table.topics) > _MOST_TOPICS:
        raise CedlError(
            f"The true topics have {len(table.topics):,} values, and a confusion matrix can show "
            f"{_MOST_TOPICS}. Choose a column of categories."
        )
    counts = table.cells.toarray().T
    rows, columns = linear_sum_assignment(counts, maximize=True)
    rows = np.append(rows, np.setdiff1d(np.arange(len(table.clusters)), rows))
    columns = np.append(columns, np.setdiff1d(np.arange(len(table.topics)), columns))
    clusters, topics = [table.clusters[row] for row in rows], [table.topics[at] for at in columns]
    return Matching(counts[np.ix_(rows, columns)], clusters, topics, len(table.topic_of))
