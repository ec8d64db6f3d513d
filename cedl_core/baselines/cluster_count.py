"""A number of clusters for the baselines, where the user gives none."""

import numpy as np

from cedl_core.arrays import Matrix, centred
from cedl_core.kmeans import k_means
from cedl_core.preparation import Prepared
from cedl_core.runtime.progress import Progress, Step
from cedl_core.validity import silhouettes

_TRIED = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 26, 33, 42, 54)
_CHOOSING = "Choosing k by silhouette"


def cluster_count(prepared: Prepared) -> tuple[int, tuple[int, ...]]:
    """k, and the best broader and finer values."""
    settings, embeddings = prepared.settings, prepared.features.landmark_vectors.embeddings
    if settings.k and not prepared.offer_ks:
        return settings.k, ()
    stage = prepared.stage.then(_CHOOSING, settings.seed)
    ranked = stage.get(lambda: _ranked(embeddings, settings.seed, stage.progress))
    k = settings.k or next(iter(ranked), 1)
    broader = [other for other in ranked if 1.5 * other <= k][:1]
    finer = [other for other in ranked if other >= 1.5 * k][:1]
    return k, (*broader, *finer)


def _ranked(embeddings: Matrix, seed: int, progress: Progress) -> list[int]:
    """Best first, by the silhouette of k-means in the latent space."""
    points = centred(embeddings)
    tried = [k for k in _TRIED if k <= min(len(points), max(6, 1.2 * np.sqrt(len(points))))]
    scores = {}
    for k in tried:
        progress(Step(_CHOOSING, tried.index(k) / len(tried)))
        silhouette = silhouettes(points, k_means(points, k, seed, starts=2)).mean()
        # Left alone, it rises with k for ever; held back by k alone, it settles on 2.
        scores[k] = silhouette / k**0.6 * (1 - 1 / k) ** 1.5
    return sorted(scores, key=lambda k: -scores[k])
