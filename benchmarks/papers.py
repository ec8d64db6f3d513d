"""The two papers' tables beside their printed values: `python -m benchmarks.papers`."""

from functools import cache
from itertools import product

import numpy as np

from benchmarks.coclustering import print_confusions
from benchmarks.corpora import ELEVEN, SEEDS, load, print_row
from cedl_core.cache import StageCache
from cedl_core.evaluation.measures import measures
from cedl_core.evaluation.separability import separability
from cedl_core.labelling.support import OTHER
from cedl_core.methods import run
from cedl_core.settings import Settings, method_name

METHODS = ("cedl", "dkm", "lingo")
REUTERS = ("reuters1", "reuters2", "reuters3")
REUTERS_TARGET, CARROT2_LINGO = 0.78, 0.47

# Mu, Goulermas, Korkontzelos and Ananiadou, Table 3: for each of METHODS, these four measures.
MEASURES = ("f", "purity", "entropy", "contamination")
# fmt: off
TABLE_3 = {
    "ct1": ((.9780, .9786, .0702, .0519), (.9745, .9749, .0784, .0605),
            (.5239, .5986, 1.8875, .7732)),
    "ct2": ((.9673, .9614, .0765, .0845), (.8860, .8973, .1566, .1889),
            (.5556, .4860, 1.6633, .7519)),
    "reuters1": ((.9435, .9363, .2001, .1762), (.8055, .8063, .3783, .3687),
                 (.5185, .6695, .9312, .6155)),
    "reuters2": ((.7856, .7828, .3454, .3686), (.7094, .6853, .5095, .4911),
                 (.4238, .5603, .9772, .6820)),
    "reuters3": ((.7603, .7803, .3268, .3649), (.5714, .6436, .5714, .5269),
                 (.3791, .3639, 1.7560, .8384)),
}
# Its Table 2: the accuracy of LFDA and of the linear SVM.
TABLE_2 = {
    "ct1": (.9728, .9896), "ct2": (.8610, .9596), "reuters1": (.9816, .9757),
    "reuters2": (.9372, .9467), "reuters3": (.8208, .8808),
}
# fmt: on

_CACHE = StageCache(500_000_000)
_corpus = cache(load)


@cache
def mean_scores(name: str, method: str, preset: str, true_k: bool = True) -> np.ndarray:
    """`MEASURES`, then the share of rows in Other, as means over the seeds."""
    corpus, found = _corpus(name), []
    for seed in SEEDS:
        settings = Settings(method=method, preset=preset, k=corpus.k if true_k else None, seed=seed)
        clustering = run(corpus.texts, settings, _CACHE).clustering
        scores = measures(corpus.topics, clustering.assignments)
        other = clustering.row_labels().count(OTHER) / len(corpus.texts)
        found.append([*(getattr(scores, each) for each in MEASURES), other])
    return np.mean(found, axis=0)


def beside(ours: np.ndarray, printed: tuple[float, ...]) -> list[str]:
    return [f"{own:.3f} ({theirs:.3f})" for own, theirs in zip(ours, printed, strict=True)]


def print_table_3() -> None:
    print("Table 3: paper preset, true k, mean of three seeds. Printed values are in brackets.\n")
    print_row(["corpus", "method", "F", *MEASURES[1:], "in Other"], header=True)
    for name, printed in TABLE_3.items():
        for method, theirs in zip(METHODS, printed, strict=True):
            ours = mean_scores(name, method, "paper")
            print_row([name, method_name(method), *beside(ours[:-1], theirs), f"{ours[-1]:.0%}"])
    ours = np.mean([mean_scores(name, "cedl", "paper")[0] for name in REUTERS])
    theirs = np.mean([TABLE_3[name][0][0] for name in REUTERS])
    print(f"\nCEDL's mean F on reuters1–3: {ours:.3f} ({theirs:.3f}); target {REUTERS_TARGET}.")


def print_table_2() -> None:
    print("Table 2: accuracy of ten five-fold cross-validations.\n")
    print_row(["corpus", "LFDA", "linear SVM"], header=True)
    for name, printed in TABLE_2.items():
        corpus = _corpus(name)
        features = run(corpus.texts, Settings(preset="paper", k=corpus.k), _CACHE).features
        found = separability(features, corpus.topics)
        print_row([name, *beside(np.array([found.lfda.mean, found.svm.mean]), printed)])


def print_baselines() -> None:
    print(f"The baselines' F, mean of three seeds. The target for Lingo is {CARROT2_LINGO}.\n")
    ways = {"paper": ("paper", True), "default": ("default", True), "k chosen": ("default", False)}
    columns = list(product(METHODS[1:], ways))
    print_row(["corpus", *(f"{method_name(m)}, {way}" for m, way in columns)], header=True)
    rows = []
    for name in ELEVEN:
        rows.append([mean_scores(name, method, *ways[way])[0] for method, way in columns])
        print_row([name, *rows[-1]])
    print_row(["mean", *np.mean(rows, axis=0)])


def main() -> None:
    for table in (print_table_3, print_table_2, print_baselines, print_confusions):
        table()
        print()


if __name__ == "__main__":
    main()
