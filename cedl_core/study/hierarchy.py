"""The clusters and their subtopics as a tree."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Cluster, Clustering


@dataclass(frozen=True, eq=False)
class Branch:
    cluster: int
    path: tuple[str, ...]
    """The labels below the cluster's own, broadest first."""
    rows: Indices
    parent: int | None
    """Its position among the branches."""


def branches(clustering: Clustering) -> list[Branch]:
    """Every cluster and subtopic, each after its parent."""
    below: dict[tuple[int, tuple[str, ...]], list[int]] = defaultdict(list)
    numbers = clustering.assignments.tolist()
    for row, path in clustering.subtopics.items():
        if numbers[row] in clustering.labels:
            for depth in range(1, len(path) + 1):
                below[numbers[row], path[:depth]].append(row)
    rows = {(number, ()): clustering.rows_of(number) for number in clustering.labels} | below
    places = {key: place for place, key in enumerate(sorted(rows))}
    return [
        Branch(
            number, path, np.array(rows[number, path]), places[number, path[:-1]] if path else None
        )
        for number, path in places
    ]


def by_subtopic(clustering: Clustering) -> Clustering:
    """With the first level of subtopics in the place of the clusters, under unused numbers."""
    tree = [each for each in branches(clustering) if len(each.path) <= 1]
    assignments, clusters = clustering.assignments.copy(), []
    for number, branch in enumerate(tree, max(clustering.labels, default=0) + 1):
        assignments[branch.rows] = number  # A parent keeps the rows that have no subtopic.
        clusters.append(
            Cluster(number, " › ".join((clustering.labels[branch.cluster], *branch.path)))
        )
    filled = set(np.unique(assignments).tolist())
    return Clustering(
        assignments,
        clustering.scores,
        np.full(len(assignments), UNPLACED),
        reasons=clustering.reasons,
        clusters=tuple(each for each in clusters if each.number in filled),
    )
