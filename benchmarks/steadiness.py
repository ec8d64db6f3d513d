"""Whether the clusters stay put: `python -m benchmarks.steadiness [PART...]`.

k is chosen, and the constants are those fitted without the corpus's source. ARI is the adjusted
Rand index of two results, on the rows that they share.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.corpora import FOLDER, SEEDS, for_each, load, path_of, run_parts
from benchmarks.fit import left_out
from cedl_core import Settings, read_corpus
from cedl_core.cache import StageCache
from cedl_core.evaluation.measures import f_measure
from cedl_core.methods import run

_ROWS, _DROPPED, _ARXIV_ROWS = 1000, 0.01, 110_000


def _found(texts: Sequence[str], rows: np.ndarray, seed: int, cache: StageCache) -> np.ndarray:
    return run([texts[row] for row in rows], Settings(seed=seed), cache).clustering.assignments


def figures_of(name: str) -> tuple[float, float, str]:
    with left_out(name):
        return _figures(read_corpus(path_of(name)).texts, StageCache())


def _figures(texts: Sequence[str], cache: StageCache) -> tuple[float, float, str]:
    rows = np.random.default_rng(0).permutation(len(texts))[:_ROWS]
    whole = [_found(texts, rows, seed, cache) for seed in SEEDS]
    after_dropping = []
    for seed, before in zip(SEEDS, whole, strict=True):
        kept = np.random.default_rng(seed).permutation(len(rows))[round(_DROPPED * len(rows)) :]
        after = _found(texts, rows[kept], seed, cache)
        after_dropping.append(adjusted_rand_score(before[kept], after))
    between_seeds = list(map(adjusted_rand_score, whole, [*whole[1:], whole[0]]))
    counts = ", ".join(str(each.max() + 1) for each in whole)
    return float(np.mean(after_dropping)), float(np.mean(between_seeds)), counts


def small() -> Iterator[Sequence[object]]:
    """At most 1,000 rows of every corpus. Means of three seeds."""
    yield "corpus", "ARI, 1% of the rows dropped", "ARI between seeds", "k by seed"
    table, names = [], sorted(each.name.partition(".")[0] for each in FOLDER.glob("*.jsonl.gz"))
    for name, figures in zip(names, for_each(figures_of, names), strict=True):
        table.append(figures[:2])
        yield name, *figures
    yield "**mean**", *np.mean(table, axis=0), ""
    yield "**worst**", *np.min(table, axis=0), ""


def arxiv() -> Iterator[Sequence[object]]:
    """All the abstracts, and the first 110,000."""
    corpus = load("arxiv")
    yield "seed", "k, all", "k, fewer", "F, all", "F, fewer", "ARI"
    cache, parts = StageCache(8 * 10**9), (np.arange(len(corpus.texts)), np.arange(_ARXIV_ROWS))
    for seed in SEEDS:
        whole, fewer = found = [_found(corpus.texts, rows, seed, cache) for rows in parts]
        f = (f_measure(corpus.topics[: len(each)], each) for each in found)
        agreement = adjusted_rand_score(whole[:_ARXIV_ROWS], fewer)
        yield seed, whole.max() + 1, fewer.max() + 1, *f, agreement


if __name__ == "__main__":
    run_parts(__doc__, small, arxiv)
