"""The measures that runs are judged by, under the names that users see."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.corpus import Corpus
from cedl_core.evaluation.internal import internal_measures
from cedl_core.evaluation.measures import measures
from cedl_core.text.features import Features


@dataclass(frozen=True)
class Measure:
    title: str
    help: str
    higher_is_better: bool = True


# fmt: off
MEASURES = {
    "f": Measure(
        "F", "Whether each true topic has one cluster to itself, from 0 to 1 (Eq. 18, β = 1)."),
    "f_precision": Measure(
        "F (β = 0.05)", "As F, but splitting a topic into pure clusters costs next to nothing."),
    "purity": Measure(
        "Purity", "The share of a cluster that its main topic takes, on average (Eq. 20)."),
    "entropy": Measure(
        "Entropy", "How mixed the clusters are (Eq. 21). Lower is better. It can exceed 1, and "
        "is undefined for one cluster.", False),
    "contamination": Measure(
        "Contamination", "0 if no cluster mixes topics, and 1 if each mixes them all evenly "
        "(Eq. 22). Lower is better.", False),
    "nmi": Measure(
        "NMI", "Normalised mutual information: how much the clusters tell of the topics, from "
        "0 to 1."),
    "ari": Measure(
        "ARI", "Adjusted Rand index: agreement on pairs of documents. Chance gives 0."),
    "silhouette": Measure(
        "Silhouette", "How much nearer a document is to its own cluster than to the next, from "
        "−1 to 1. Good clusters of text often score only 0.05 to 0.3."),
    "cohesion": Measure(
        "Cohesion", "How alike two documents of one cluster are: 0 is as alike as any two, and "
        "1 is identical. It rises with the number of clusters."),
    "coverage": Measure("Coverage", "The share of rows that are in a cluster."),
}
# fmt: on


def true_topics(corpus: Corpus) -> Collection[Any] | None:
    """The column of true topics, if one is chosen and holds any."""
    column = corpus.table[corpus.truth_column] if corpus.truth_column else None
    return column if column is not None and column.str.strip().ne("").any() else None


def scorecard(
    features: Features, assignments: Indices, truth: Collection[Any] | None
) -> dict[str, float]:
    """By key of `MEASURES`, the chief one first. Without true topics, the internal ones."""
    if truth is not None:
        found = vars(measures(truth, assignments))
        return {name: found[name] for name in MEASURES if name in found}
    internal = internal_measures(features, assignments)
    coverage = float(np.mean(assignments != UNPLACED))
    return {"silhouette": internal.silhouette, "cohesion": internal.cohesion, "coverage": coverage}
