"""What each cluster is made of, by true topic or any other column."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.evaluation.measures import confusion

_MOST_PARTS = 10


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
