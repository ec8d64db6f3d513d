"""How DKM and Lingo choose k, by how near they come to the true one."""

from functools import lru_cache

import numpy as np

from benchmarks.corpora import ELEVEN, NEW_EIGHT, load
from cedl_core.baselines.pipeline import ranked_ks, silhouettes_by_k
from cedl_core.cache import Stage
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.progress import silent
from cedl_core.settings import Settings

CORPORA = (*ELEVEN, *NEW_EIGHT)
MARGIN = 0.1
GRIDS = {"BASELINE_COST_OF_MANY": (0.6, 0.4, 0.8), "BASELINE_COST_OF_FEW": (1.5, 1.0, 2.0)}


def score(corpus: str) -> float:
    true_k, found = _silhouettes(corpus)
    return -abs(float(np.log(ranked_ks(found)[0] / true_k)))


@lru_cache(1)
def _silhouettes(corpus: str) -> tuple[int, dict[int, float]]:
    labelled = load(corpus)
    prepared = prepare(labelled.texts, Settings(method="dkm"), Stage(), Supplied(), False)
    return labelled.k, silhouettes_by_k(prepared.features.landmark_vectors.embeddings, 0, silent)
