"""Clusters and labels beside BERTopic's and EVōC's: `python -m benchmarks.quality [CORPUS...]`.

Every figure is the mean of three seeds, with the constants that were fitted without the corpus's
source. `--alone` leaves the peers out.
"""

import argparse
from collections.abc import Sequence
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks import peers
from benchmarks.corpora import (
    ELEVEN,
    FIVE,
    NEW_EIGHT,
    SEEDS,
    SKEWED,
    Labelled,
    for_each,
    load,
    print_row,
)
from benchmarks.fit import left_out
from benchmarks.label_fit import LabelFit
from cedl_core import Clustering, Settings
from cedl_core.cache import StageCache
from cedl_core.evaluation.measures import f_measure
from cedl_core.methods import run

GROUPS = {"new": NEW_EIGHT, "eleven": ELEVEN, "skewed": SKEWED, "five": FIVE}
_KEYWORDS = 4
"""As many as BERTopic puts in a topic's name."""

Figures = dict[str, float]
Labels = dict[str, dict[str, str]]


def score_auroc(corpus: Labelled, clustering: Clustering) -> float:
    """How well the score tells documents of their cluster's main topic from the others."""
    placed = clustering.assignments >= 0
    topics, found = corpus.topics[placed], clustering.assignments[placed]
    main = _main_topics(topics, found)
    right = topics == np.array([main[number] for number in found])
    return np.nan if right.all() else roc_auc_score(right, clustering.scores[placed])


def ours(corpus: Labelled, fit: LabelFit, seed: int, cache: StageCache) -> tuple[Figures, Labels]:
    given = run(corpus.texts, Settings(k=corpus.k, seed=seed), cache).clustering
    chosen = run(corpus.texts, Settings(seed=seed), cache).clustering
    figures = {
        "F, true k": f_measure(corpus.topics, given.assignments),
        "F, k chosen": f_measure(corpus.topics, chosen.assignments),
        "k chosen": len(chosen.clusters),
        "score AUROC": score_auroc(corpus, given),
        "label fit": fit([each.label for each in given.clusters]),
        "with phrases": fit([", ".join([each.label, *each.phrases]) for each in given.clusters]),
    }
    return figures, {"CEDL": _by_topic(corpus, given.assignments, given.labels)}


def theirs(
    corpus: Labelled, fit: LabelFit, seed: int, encodings: np.ndarray
) -> tuple[Figures, Labels]:
    given = peers.bertopic(corpus.texts, encodings, corpus.k, seed)
    chosen = peers.bertopic(corpus.texts, encodings, seed=seed)
    names = {topic: ", ".join(words[:_KEYWORDS]) for topic, words in given.keywords.items()}
    figures = {
        "BERTopic F, true k": f_measure(corpus.topics, given.assignments),
        "BERTopic F, default": f_measure(corpus.topics, chosen.assignments),
        "BERTopic label fit": fit(list(names.values())),
        "EVōC F": f_measure(corpus.topics, peers.evoc(encodings, seed)),
    }
    return figures, {"BERTopic": _by_topic(corpus, given.assignments, names)}


def measure(name: str, seeds: Sequence[int], alone: bool) -> tuple[Figures, Labels]:
    corpus = load(name)
    fit, cache = LabelFit(corpus), StageCache()
    with left_out(name):
        sides = [[ours(corpus, fit, seed, cache) for seed in seeds]]
    if not alone:
        encodings = peers.encode(corpus.texts)
        sides.append([theirs(corpus, fit, seed, encodings) for seed in seeds])
    figures = {
        title: float(np.mean([each[title] for each, _ in side]))
        for side in sides
        for title in side[0][0]
    }
    return figures, {name: labels for side in sides for name, labels in side[0][1].items()}


def _main_topics(topics: np.ndarray, found: np.ndarray) -> dict[int, str]:
    names, codes = np.unique(topics, return_inverse=True)
    return {int(c): str(names[np.bincount(codes[found == c]).argmax()]) for c in np.unique(found)}


def _by_topic(corpus: Labelled, found: np.ndarray, labels: dict[int, str]) -> dict[str, str]:
    main = _main_topics(corpus.topics, found)
    return {
        str(topic): "; ".join(label for number, label in labels.items() if main[number] == topic)
        for topic in np.unique(corpus.topics)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=list(GROUPS)[:3], help=str(list(GROUPS)))
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    parser.add_argument("--labels", nargs="*", default=["reuters3", "ct2", "bbc_2k"])
    asked = parser.parse_args()
    labels: dict[str, Labels] = {}
    for group in asked.corpora:
        table = []
        names = GROUPS.get(group, [group])
        measured = for_each(partial(measure, seeds=asked.seeds, alone=asked.alone), names)
        for name, (figures, labels[name]) in zip(names, measured, strict=True):
            if len(labels) == 1:
                print_row(["corpus", *figures], header=True)
            table.append(list(figures.values()))
            print_row([name, *(figures | {"k chosen": f"{figures['k chosen']:.0f}"}).values()])
        if len(table) > 1:
            means = dict(zip(figures, np.nanmean(table, axis=0), strict=True)) | {"k chosen": ""}
            print_row([f"**mean, {group}**", *means.values()])
    for name in filter(labels.get, asked.labels):
        print()
        print_row([f"topic in {name}", *labels[name]], header=True)
        for topic in labels[name]["CEDL"]:
            print_row([topic, *(side[topic] for side in labels[name].values())])


if __name__ == "__main__":
    main()
