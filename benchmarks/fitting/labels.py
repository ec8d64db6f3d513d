"""The constants of labels and candidate phrases, by label fit on clusters of the true k."""

from functools import cache, lru_cache

import numpy as np

from benchmarks.corpora import ELEVEN, load
from benchmarks.label_fit import LabelFit
from cedl_core import fitted
from cedl_core.arrays import Indices
from cedl_core.cache import Stage, StageCache
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.wording import parts_of
from cedl_core.methods import cluster
from cedl_core.preparation import Prepared, Supplied, prepare
from cedl_core.settings import Settings

CORPORA = ELEVEN
"""Not the new eight, whose labels are graded."""
MARGIN = 0.005
# Label fit cannot see case, negation or preferred phrases. The constants with one value, and every
# first value, were chosen by reading labels beside their documents.
GRIDS = {
    "LEAST_STANDING_ALONE": (0.15, 0.3),
    "MOST_SHARE_OF_A_VERB": (0.3,),
    "LEAST_SHARE_OF_A_CASING": (0.3,),
    "CLEAR_MAJORITY": (0.6,),
    "LEAST_SHARE_OF_A_PART": (0.15, 0.25),
    "COVERAGE_POWER": (0.5, 0.35, 0.7),
    "DISTINCTIVENESS_POWER": (0.25, 0.5),
    "LEAST_OF_BEST": (0.33, 0.2),
    "LEAST_OF_NEAREST": (0.65, 0.5),
    "GAIN_OF_A_PHRASE": (0.15, 0.25),
    "SYNONYM_COSINE": (0.65, 0.75),
    "LEAST_SIMILARITY": (0.45, 0.35),
}
_PRICE_OF_A_PHRASE = 0.03
"""What one more phrase in every label must earn. Label fit alone would always take three."""


def score(corpus: str) -> float:
    labels = labels_of(corpus)
    further = np.mean([len(parts_of(label)) - 1 for label in labels])
    return float(judge(corpus)(labels) - _PRICE_OF_A_PHRASE * further)


def labels_of(corpus: str, seed: int = 0) -> list[str]:
    """With today's values in `fitted`, for clusters that are found once."""
    funnels = label_clusters(label_data(corpus), _groups(corpus, seed), Settings())
    return [funnel.label for funnel in funnels]


def label_data(corpus: str) -> LabelData:
    return _data(corpus, fitted.LEAST_STANDING_ALONE, fitted.MOST_SHARE_OF_A_VERB)


@lru_cache(1)
def judge(corpus: str) -> LabelFit:
    return LabelFit(load(corpus))


@lru_cache(1)
def prepared(corpus: str) -> Prepared:
    texts = load(corpus)
    return prepare(texts.texts, Settings(k=texts.k), Stage(StageCache()), Supplied(), False)


@cache
def _groups(corpus: str, seed: int) -> Indices:
    first = prepared(corpus)
    settings = Settings(k=first.settings.k, seed=seed)
    found = cluster(Prepared(settings, first.stage, first.features, Supplied()))
    return np.unique(found.assignments[first.features.landmark_rows], return_inverse=True)[1]


@lru_cache(4)
def _data(corpus: str, *constants_of_the_pool: float) -> LabelData:
    return Prepared(Settings(), Stage(), prepared(corpus).features, Supplied()).label_data
