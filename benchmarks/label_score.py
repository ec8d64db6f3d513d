"""Label fit, and what each part of the label score adds to it.

The clusters have the true k. Each corpus runs with the constants that were fitted without it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import ELEVEN, SEEDS, run_parts
from benchmarks.fit import left_out, using
from benchmarks.fitting.labels import judge, labels_of
from benchmarks.fitting.mixtures import shares_called_mixed
from cedl_core.labelling import funnel, scores

_WITHOUT: dict[str, Callable[[], AbstractContextManager[object]]] = {
    "nothing": nullcontext,
    "similarity": lambda: patch.object(scores, "_LEAST_SIMILARITY", 1.0),
    "coverage": lambda: using({"COVERAGE_POWER": 0}),
    "distinctiveness": lambda: using({"DISTINCTIVENESS_POWER": 0}),
    "joined phrases": lambda: patch("cedl_core.labelling.selection.MOST_PARTS", 1),
    "dropping what says too little": lambda: patch.object(funnel, "_flaws", return_value={}),
}


def ablation() -> Iterator[Sequence[object]]:
    """Label fit on the eleven with one part left out. Noise is the s.d. over the seeds."""
    fits = np.zeros((len(_WITHOUT), len(ELEVEN), len(SEEDS)))
    for column, corpus in enumerate(ELEVEN):
        for seed in SEEDS:
            for row, without in enumerate(_WITHOUT.values()):
                with left_out(corpus), without():
                    fits[row, column, seed] = judge(corpus)(labels_of(corpus, seed))
    yield "Left out", "Label fit", "Loss", "Seed noise"
    for name, each in zip(_WITHOUT, fits, strict=True):
        yield name, each.mean(), (fits[0] - each).mean(), each.mean(axis=0).std(ddof=1)


def mixtures() -> Iterator[Sequence[object]]:
    """The share that is called mixed, of the eleven's true topics and of random pairs of them."""
    shares = []
    for corpus in ELEVEN:
        with left_out(corpus):
            shares.append(shares_called_mixed(corpus))
    yield "One topic", "Two topics"
    yield tuple(np.mean(shares, axis=0))


if __name__ == "__main__":
    run_parts(__doc__, ablation, mixtures)
