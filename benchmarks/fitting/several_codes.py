"""Several codes an answer: micro-F1 on the rest, after some were coded at random."""

from benchmarks.answers import CODED
from benchmarks.coding import at_random, micro_f1

CORPORA = CODED
MARGIN = 0.002
GRIDS = {"CODE_RIDGE": (0.4, 0.8), "CODE_THRESHOLD": (0.4, 0.5), "CODE_SPREAD": (0.2, 0.4)}


def score(corpus: str) -> float:
    return micro_f1(corpus, at_random(corpus, 0))
