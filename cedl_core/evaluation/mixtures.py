"""What each cluster is made of by true topic, and the best one-to-one match of the two."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.evaluation.measures import confusion
from cedl_core.runtime.errors import CedlError

_MOST_PARTS = 10
_MOST_TOPICS = 300


@dataclass(frozen=True)
class Part:
    topic: int
    """A place in `Mixtures.topics`, or -1 for the cluster's rarest topics, pooled."""
    name: str
    count: int


@dataclass(frozen=True)
class Mixtures:
    topics: list[str]
    parts: dict[int, list[Part]]
    """By cluster number, `UNPLACED` included, largest part first. Blank topics are left out."""


def mixtures(truth: Collection[Any], assignments: Indices) -> Mixtures:
    table = confusion(truth, assignments)
    parts = {
        number: _parts(table.topic_of[table.cluster_of == place], table.topics)
        for place, number in [*enumerate(table.clusters), (UNPLACED, UNPLACED)]
    }
    return Mixtures(table.topics, {number: each for number, each in parts.items() if each})


def _parts(topic_of: Indices, names: list[str]) -> list[Part]:
    topics, counts = np.unique(topic_of, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    named = order if len(order) <= _MOST_PARTS + 1 else order[:_MOST_PARTS]
    parts = [Part(int(topics[each]), names[topics[each]], int(counts[each])) for each in named]
    if rest := len(order) - len(named):
        parts.append(Part(-1, f"{rest:,} others", int(counts[order[len(named) :]].sum())))
    return parts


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
    table = confusion(truth, assignments)
    if len(table.topics) > _MOST_TOPICS:
        raise CedlError(
            f"The true topics have {len(table.topics):,} values, and a confusion matrix can show "
            f"{_MOST_TOPICS}. Choose a column of categories."
        )
    counts = table.cells.toarray().T
    rows, columns = (
        np.concatenate([matched, np.setdiff1d(np.arange(size), matched)])
        for matched, size in zip(
            linear_sum_assignment(counts, maximize=True), counts.shape, strict=True
        )
    )
    clusters, topics = [table.clusters[row] for row in rows], [table.topics[at] for at in columns]
    return Matching(counts[np.ix_(rows, columns)], clusters, topics, len(table.topic_of))
