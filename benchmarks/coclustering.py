"""Genetic co-clustering against its paper and scikit-learn: `python -m benchmarks.coclustering`."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.cluster import SpectralCoclustering

from benchmarks.corpora import Labelled, load, print_row
from cedl_core.cache import StageCache
from cedl_core.cocluster.evolution import breeding_for
from cedl_core.cocluster.pipeline import search
from cedl_core.evaluation.measures import Matching, match_topics
from cedl_core.methods import Run, run
from cedl_core.settings import Settings

SEEDS = range(5)
TARGETS = (
    ("medcran400", "default", 0.985),
    ("classic3", "default", 0.98),
    ("bbc", "default", 0.93),
    ("medcran400", "paper", 0.80),
)
PRINTED = Matching(np.array([[171, 29], [37, 163]]), [0, 1], ["Medline", "Cranfield"], 400)
"""Table 1 of Balbi, Miele and Scepi."""


def runs(corpus: Labelled, preset: str) -> Iterator[Run]:
    cache = StageCache()
    for seed in SEEDS:
        settings = Settings(method="genetic", preset=preset, k=corpus.k, seed=seed)
        yield run(corpus.texts, settings, cache)


def median_matching(corpus: Labelled, results: list[Run]) -> Matching:
    matchings = [match_topics(corpus.topics, each.clustering.assignments) for each in results]
    return sorted(matchings, key=lambda each: each.accuracy)[len(matchings) // 2]


def medcran_confusions() -> dict[str, Matching]:
    """The paper's printed matrix, then that of each preset's median seed, on medcran400."""
    corpus = load("medcran400")
    ours = {
        f"{preset} preset": median_matching(corpus, list(runs(corpus, preset)))
        for preset in ("paper", "default")
    }
    return {"printed": PRINTED, **ours}


def print_confusions() -> None:
    print_row(["medcran400", "cluster", "Medline", "Cranfield", "accuracy"], header=True)
    for name, matching in medcran_confusions().items():
        order = np.argsort([not topic.lower().startswith("med") for topic in matching.topics])
        for number, counts in enumerate(matching.counts[np.ix_(order, order)].tolist(), 1):
            print_row([name, f"C{number}", *counts, matching.accuracy if number == 1 else ""])


def spectral_accuracy(corpus: Labelled, result: Run, seed: int) -> float:
    """On the same weighted table, and so judged on its documents alone."""
    table = result.clustering.trace.table
    groups = SpectralCoclustering(corpus.k, random_state=seed).fit(table.cells).row_labels_
    topics = corpus.topics[result.features.landmark_rows[table.documents]]
    return match_topics(topics, groups).accuracy


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(name: str, preset: str) -> list[object]:
    """Both times run from the finished table to its row and column groups."""
    corpus = load(name)
    results = list(runs(corpus, preset))
    settings, cells = results[0].settings, results[0].clustering.trace.table.cells
    spectral = np.median([spectral_accuracy(corpus, results[0], seed) for seed in SEEDS])
    how = breeding_for(settings, cells, corpus.k)
    ours = seconds(partial(search, cells, corpus.k, how, settings))
    theirs = seconds(partial(SpectralCoclustering(corpus.k, random_state=0).fit, cells))
    shape = "{:,} × {:,}".format(*cells.shape)
    return [shape, median_matching(corpus, results).accuracy, spectral, f"{ours / theirs:.1f}"]


def main() -> None:
    columns = ["table", "accuracy", "spectral", "time ÷ spectral's", "target accuracy"]
    print_row(["corpus", "preset", *columns], header=True)
    for name, preset, target in TARGETS:
        print_row([name, preset, *measure(name, preset), target])
    print()
    print_confusions()


if __name__ == "__main__":
    main()
