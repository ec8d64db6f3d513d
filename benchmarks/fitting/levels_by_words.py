"""The choice of k where there is no encoder, as for most languages."""

from functools import partial

from benchmarks.corpora import ELEVEN
from benchmarks.fitting import levels

CORPORA, MARGIN = (*ELEVEN, "gnad_de", "thucnews_zh"), levels.MARGIN
GRIDS = {"COST_OF_FEW_BY_WORDS": (0.45, 0.3, 0.6)}

score = partial(levels.score, words_only=True)
