"""Label fit, and what each part of the label score adds to it.

The clusters have the true k. Each corpus runs with the constants that were fitted without it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import ELEVEN, NEW_EIGHT, SEEDS, run_parts
from benchmarks.fit import left_out, using
from benchmarks.fitting.labels import judge, labels_of
from benchmarks.fitting.mixtures import shares_called_mixed
from cedl_core.labelling import scores

_WITHOUT: dict[str, Callable[[], AbstractContextManager[object]]] = {
    "nothing": nullcontext,
    "similarity": lambda: patch.object(scores, "_LEAST_SIMILARITY", 1.0),
    "coverage": lambda: using({"COVERAGE_POWER": 0}),
    "distinctiveness": lambda: using({"DISTINCTIVENESS_POWER": 0}),
    "joined phrases": lambda: patch("cedl_core.labelling.selection.MOST_PARTS", 1),
}


def ablation() -> Iterator[Sequence[object]]:
    """Label fit with one part left out. Noise is how much the whole varies with the seed (s.d.)."""
    corpora = (*ELEVEN, *NEW_EIGHT)
    fits = np.zeros((len(_WITHOUT), len(corpora), len(SEEDS)))
    for column, corpus in enumerate(corpora):
        for seed in SEEDS:
            for row, without in enumerate(_WITHOUT.values()):
                with left_out(corpus), without():
                    fits[row, column, seed] = judge(corpus)(labels_of(corpus, seed))
    yield "Left out", "Eleven", "New eight", "Loss on all", "Seed noise"
    for name, each in zip(_WITHOUT, fits, strict=True):
        losses = (fits[0] - each).mean(axis=0)
        means = each[: len(ELEVEN)].mean(), each[len(ELEVEN) :].mean()
        yield name, *means, losses.mean(), each.mean(axis=0).std(ddof=1)


def mixtures() -> Iterator[Sequence[object]]:
    """The share that is called mixed, of the true topics and of random pairs of them."""
    yield "Corpora", "One topic", "Two topics"
    for name, corpora in (("eleven", ELEVEN), ("new eight", NEW_EIGHT)):
        shares = []
        for corpus in corpora:
            with left_out(corpus):
                shares.append(shares_called_mixed(corpus))
        yield name, *np.mean(shares, axis=0)


if __name__ == "__main__":
    run_parts(__doc__, ablation, mixtures)
