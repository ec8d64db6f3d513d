"""F in German and Chinese, with the true k: `python -m benchmarks.languages`.

Out of the box, CEDL is set beside tf-idf, LSA and k-means on the same words. With the multilingual
extra, it is also set beside BERTopic (UMAP and k-means) on the multilingual encoder.
"""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from benchmarks import peers
from benchmarks.corpora import SEEDS, Labelled, load, print_row
from cedl_core.cache import StageCache
from cedl_core.evaluation.measures import f_measure
from cedl_core.methods import Run, run
from cedl_core.settings import Settings
from cedl_core.text.embeddings.encoder import (
    INSTALL_COMMAND,
    MULTILINGUAL_MODEL,
    has_multilingual_extra,
    load_encoder,
)

CORPORA = ("gnad_de", "thucnews_zh")
_LSA_DIMENSIONS = 100


def mean_f(corpus: Labelled, cluster: Callable[[int], np.ndarray]) -> float:
    return float(np.mean([f_measure(corpus.topics, cluster(seed)) for seed in SEEDS]))


def cedl_runs(corpus: Labelled, encoder: str | None) -> dict[int, Run]:
    cache = StageCache()
    settings = {seed: Settings(k=corpus.k, seed=seed, encoder=encoder) for seed in SEEDS}
    return {seed: run(corpus.texts, each, cache) for seed, each in settings.items()}


def out_of_the_box(corpus: Labelled) -> tuple[float, float]:
    runs = cedl_runs(corpus, None)
    words = runs[SEEDS[0]].features.vectoriser.transform(corpus.texts).words

    def lsa(seed: int) -> np.ndarray:
        points = normalize(TruncatedSVD(_LSA_DIMENSIONS, random_state=seed).fit_transform(words))
        return KMeans(corpus.k, n_init=10, random_state=seed).fit_predict(points)

    return mean_f(corpus, lambda seed: runs[seed].clustering.assignments), mean_f(corpus, lsa)


def multilingual(corpus: Labelled) -> tuple[float, float]:
    runs = cedl_runs(corpus, MULTILINGUAL_MODEL)
    encodings = load_encoder(MULTILINGUAL_MODEL).separately(corpus.texts)

    def bertopic(seed: int) -> np.ndarray:
        return peers.bertopic(corpus.texts, encodings, corpus.k, seed).assignments

    return mean_f(corpus, lambda seed: runs[seed].clustering.assignments), mean_f(corpus, bertopic)


def report(peer: str, compare: Callable[[Labelled], tuple[float, float]]) -> None:
    print_row(["corpus", "CEDL", peer, "at least as good"], header=True)
    for name in CORPORA:
        ours, theirs = compare(load(name))
        print_row([name, ours, theirs, "yes" if ours >= theirs else "no"])


def main() -> None:
    print("Out of the box\n")
    report("tf-idf, LSA, k-means", out_of_the_box)
    print(f"\nWith {MULTILINGUAL_MODEL}\n")
    if has_multilingual_extra():
        report("BERTopic", multilingual)
    else:
        print(f"Not measured: it needs the multilingual extra ({INSTALL_COMMAND}).")


if __name__ == "__main__":
    main()
