"""The themes above many clusters, counted as clusters are."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from cedl_core.answers.base import Respondents
from cedl_core.clustering import UNPLACED, Cluster, Clustering


def subthemes_of(clustering: Clustering) -> dict[int, tuple[int, ...]]:
    """The clusters of each theme. A theme goes by the number of its largest."""
    parts = defaultdict(list)
    for number in sorted(clustering.theme_labels, key=lambda n: (-clustering.sizes[n], n)):
        parts[clustering.theme_labels[number]].append(number)
    return {each[0]: tuple(each) for each in parts.values()}


def by_theme(respondents: Respondents) -> Respondents:
    """With each theme in the place of its clusters. A cluster under no theme stays."""
    placed = respondents.placed
    above = np.append(np.arange(max(placed.labels) + 1), UNPLACED)
    for theme, parts in subthemes_of(placed).items():
        above[list(parts)] = theme
    broad = Clustering(
        above[placed.assignments],
        placed.scores,
        above[placed.runners_up],
        {row: tuple(above[list(each)].tolist()) for row, each in placed.also_in.items()},
        placed.reasons,
        clusters=tuple(Cluster(n, placed.theme_of(n)) for n in placed.labels if above[n] == n),
        colours=placed.colours,
    )
    return replace(respondents, placed=broad)
