"""k-means, the same on any number of cores."""

from functools import cache
from typing import Any

import numpy as np

from cedl_core.arrays import Indices, Matrix, renumbered


def k_means(points: Matrix, k: int, seed: int, starts: int = 10, rounds: int = 300) -> Indices:
    """A group for each row, numbered from 0. There are fewer than k where too few rows differ."""
    from sklearn.cluster import KMeans

    distinct = len(np.unique((points @ np.linspace(1, 2, points.shape[1])).round(5)))
    # Threads add their sums in varying order, and gain nothing at this size.
    with _thread_pools().limit(limits=1, user_api="openmp"):
        search = KMeans(min(k, distinct), n_init=starts, max_iter=rounds, random_state=seed)
        groups = search.fit_predict(points)
    return renumbered(groups)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
