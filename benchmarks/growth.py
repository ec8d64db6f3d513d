"""How well a study takes new documents: `python -m benchmarks.growth [CORPUS...]`.

Each corpus is halved at random. One half is clustered with the true k, and the other is added.
A row marked as new is in no cluster, and so counts against F.
"""

import argparse

import numpy as np

from benchmarks.corpora import ELEVEN, SEEDS, Labelled, load, print_row
from cedl_core import Settings, methods
from cedl_core.corpus import corpus_from_texts
from cedl_core.evaluation.measures import f_measure
from cedl_core.study import NEW, Study, add_documents, assign

TARGET = 0.03


def halves(corpus: Labelled, seed: int) -> tuple[Labelled, Labelled]:
    first, second = np.array_split(np.random.default_rng(seed).permutation(len(corpus.texts)), 2)
    return corpus.select(first), corpus.select(second)


def fitted(corpus: Labelled, seed: int, words_only: bool) -> Study:
    study = Study(corpus_from_texts(corpus.texts))
    study.add(methods.run(study.corpus, Settings(k=corpus.k, seed=seed, words_only=words_only)))
    return study


def growth(corpus: Labelled, seed: int, words_only: bool) -> tuple[float, ...]:
    """F on the fitted half, F on the added half, and the shares of that marked new and doubtful."""
    first, second = halves(corpus, seed)
    study = fitted(first, seed, words_only)
    added = add_documents(study, corpus_from_texts(second.texts))
    found = study.clustering.assignments
    return (
        f_measure(first.topics, found[: added[0]]),
        f_measure(second.topics, found[added]),
        len(study.clustering.rows_marked(NEW)) / len(added),
        study.clustering.doubtful[added].mean(),
    )


def unseen_topic(corpus: Labelled, seed: int, words_only: bool) -> float:
    """The share of a topic's rows marked new or doubtful by a study that was fitted without it."""
    first, second = halves(corpus, seed)
    topic = np.random.default_rng(seed).choice(np.unique(second.topics))
    study = fitted(first.select(np.flatnonzero(first.topics != topic)), seed, words_only)
    unseen = second.select(np.flatnonzero(second.topics == topic))
    placed = assign(study, corpus_from_texts(unseen.texts))
    return (len(placed.rows_marked(NEW)) + placed.doubtful.sum()) / len(unseen.texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=ELEVEN)
    parser.add_argument("--words-only", action="store_true")
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    parser.add_argument("--unseen", action="store_true", help="also leave a topic out of the fit")
    asked = parser.parse_args()
    titles = ["corpus", "F, fitted half", "F, added half", "marked new", "doubtful", "difference"]
    print_row(titles + ["unseen topic marked"] * asked.unseen, header=True)
    table = []
    for name in asked.corpora:
        runs = [(load(name), seed, asked.words_only) for seed in asked.seeds]
        row = list(np.mean([growth(*run) for run in runs], axis=0))
        row.append(row[1] - row[0])
        row += [np.mean([unseen_topic(*run) for run in runs])] if asked.unseen else []
        print_row([name, *row])
        table.append(row)
    print_row(["mean", *np.mean(table, axis=0)])
    missed = [name for name, row in zip(asked.corpora, table, strict=True) if row[4] < -TARGET]
    print(f"\nMore than {TARGET} below the fitted half: {', '.join(missed) or 'none'}")


if __name__ == "__main__":
    main()
