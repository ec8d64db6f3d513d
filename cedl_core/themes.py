"""Themes: the broader cut of a tree that many clusters are listed under."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Cluster, Clustering
from cedl_core.tree import Tree

MOST_WITHOUT_THEMES = 20
"""About as many rows as a reader takes in at once."""
_FEWEST_THEMES, _USUAL_THEMES, _MOST_THEMES = 8, 12, 16


def theme_count(tree: Tree) -> int:
    """A good level of about a dozen. It is the same whatever k is, so that themes stay put."""
    near = (level for level in tree.levels if _FEWEST_THEMES <= level <= _MOST_THEMES)
    return min(near, key=lambda level: abs(log(level / _USUAL_THEMES)), default=_USUAL_THEMES)


def with_themes(clustering: Clustering, tree: Tree, broad: Clustering, count: int) -> Clustering:
    """`broad` is the tree's cut into `count`."""
    groups, rows = np.unique(tree.cut(count), return_index=True)
    numbers = broad.assignments[rows[groups != UNPLACED]].tolist()
    themes = tuple(replace(broad.cluster(each), number=n) for n, each in enumerate(numbers))
    above = themes_above(clustering.assignments, tree.leaves, tree, themes)
    return replace(clustering, themes=themes, theme_labels=shared(above))


def themes_above(
    assignments: Indices, leaves: Indices, tree: Tree, themes: Sequence[Cluster]
) -> dict[int, str]:
    """By cluster, the theme that has most of its rows. Leaves that edits made are under none."""
    if not themes:
        return {}
    rows, count = (leaves != UNPLACED) & (leaves < tree.finest), len(themes)
    pairs = assignments[rows] * count + tree.groups_of_leaves(count)[leaves[rows]]
    votes = np.bincount(pairs, minlength=(assignments.max() + 1) * count).reshape(-1, count)
    return {n: themes[int(each.argmax())].label for n, each in enumerate(votes) if each.any()}


def shared(themes: Mapping[int, str]) -> dict[int, str]:
    """Without the themes that have only one cluster."""
    counts = Counter(themes.values())
    return {number: label for number, label in themes.items() if counts[label] > 1}
