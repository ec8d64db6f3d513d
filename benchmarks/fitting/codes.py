"""One code a row: the mean of the accuracy with names alone and with five coded rows a code."""

from benchmarks.coding import TEN, accuracy, drawn_rows, placed, single
from cedl_core.coding.codebook import Decisions
from cedl_core.coding.coder import Coder

CORPORA = TEN
MARGIN = 0.001
GRIDS = {
    "CODE_WORDS": (0.2, 0.1),
    "CODE_NAME": (3, 2),
    "CODE_WHITENING": (0.5, 0.2),
    "CODE_NEIGHBOURS": (0.4, 0.7),
    "CODE_PROTOTYPE": (0.5, 0.3),
    "CODE_TEMPERATURE": (0.05, 0.08),
    "CODE_BALANCE": (0.75, 0.5),
    "CODE_TRUST": (0.7, 1.0),
}


def score(corpus: str) -> float:
    coder, codebook, truth = single(corpus)
    fresh = Coder(coder.prepared, coder.corpus)  # The old one remembers what other values gave.
    draws: tuple[Decisions, ...] = ({}, drawn_rows(truth, 0))
    return sum(accuracy(placed(fresh, codebook, each), truth, each) for each in draws) / 2
