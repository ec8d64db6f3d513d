"""Clusters matched one to one with true topics, as the co-clustering paper judges them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from cedl_core.arrays import Indices
from cedl_core.errors import CedlError
from cedl_core.evaluation.measures import confusion

_MOST_TOPICS = 300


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
