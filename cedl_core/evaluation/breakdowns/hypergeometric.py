"""The tail of Fisher's exact test. Importing scipy.stats for it would slow every command."""

import numpy as np

from cedl_core.arrays import Indices


def hypergeometric_tail(
    hits: Indices, total: Indices, marked: Indices, drawn: Indices
) -> np.ndarray:
    """The chance of at most so many marked ones among those drawn. `hits` is at most their mean."""
    from scipy.special import gammaln

    def log_choose(n: Indices, k: Indices) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    ways = log_choose(marked, hits) + log_choose(total - marked, drawn - hits)
    term = np.exp(ways - log_choose(total, drawn))
    tail = term.copy()
    while (term > tail * np.finfo(float).eps).any():
        term *= hits * (total - marked - drawn + hits) / ((marked - hits + 1) * (drawn - hits + 1))
        tail += term
        hits = hits - 1
    return tail
