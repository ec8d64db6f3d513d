"""When a cluster is called mixed: single true topics should not be, and pairs of them should."""

import numpy as np

from benchmarks.corpora import ELEVEN, load
from benchmarks.fitting.labels import label_data, prepared
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.wording import is_mixed
from cedl_core.settings import Settings

CORPORA = ELEVEN
MARGIN = 0.01
GRIDS = {"LEAST_RELATEDNESS": (0.3, 0.2, 0.4)}


def score(corpus: str) -> float:
    single, paired = shares_called_mixed(corpus)
    return (1 - single + paired) / 2


def shares_called_mixed(corpus: str) -> tuple[float, float]:
    """Of the true topics, and of random pairs of them."""
    rows = prepared(corpus).features.landmark_rows
    topics = np.unique(load(corpus).topics[rows], return_inverse=True)[1]
    count = topics.max() + 1
    pairs = np.random.default_rng(0).permutation(count)[topics] // 2

    def share(groups: np.ndarray, counted: int) -> float:
        funnels = label_clusters(label_data(corpus), groups, Settings())
        return float(np.mean([is_mixed(each.label) for each in funnels[:counted]]))

    return share(topics, count), share(pairs, count // 2)
