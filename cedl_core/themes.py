"""Themes: the broader cut of a tree that many clusters are listed under."""

from dataclasses import replace
from math import log, sqrt

import numpy as np

from cedl_core.clustering import UNPLACED, Cluster, Clustering
from cedl_core.tree import Tree

MOST_WITHOUT_THEMES = 20
"""About as many rows as a reader takes in at once."""
_LEEWAY = 1.5


def theme_count(tree: Tree, clusters: int) -> int:
    """About twice as many as each has clusters: a good level, if one is near that."""
    ideal = min(sqrt(2 * clusters), MOST_WITHOUT_THEMES)
    most = min(ideal * _LEEWAY, MOST_WITHOUT_THEMES)
    near = (level for level in tree.levels if ideal / _LEEWAY <= level <= most)
    return min(near, key=lambda level: abs(log(level / ideal)), default=round(ideal))


def as_themes(broad: Clustering, tree: Tree, count: int) -> tuple[Cluster, ...]:
    """The clusters of a cut into `count`, from left to right."""
    groups, rows = np.unique(tree.cut(count), return_index=True)
    numbers = broad.assignments[rows[groups != UNPLACED]].tolist()
    return tuple(replace(broad.cluster(each), number=place) for place, each in enumerate(numbers))
