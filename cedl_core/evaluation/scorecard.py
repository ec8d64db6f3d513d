"""The measures that a run is judged by: against true topics, or else internal ones."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices, Matrix, membership, unit_rows
from cedl_core.clustering import UNPLACED
from cedl_core.corpus import Corpus
from cedl_core.evaluation.measures import measures
from cedl_core.kmeans import silhouettes
from cedl_core.text.features import Features

MOST_ROWS_A_CLUSTER = 1000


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


@dataclass(frozen=True, eq=False)
class Internal:
    """Each array has an entry for each of `clusters`. A lone document scores 0."""

    clusters: Indices
    sizes: Indices
    cohesions: Matrix
    """The mean cosine between two members, where two random documents have about 0."""
    silhouettes: Matrix
    cohesion: float = 0.0
    """The mean over all documents, as is `silhouette`."""
    silhouette: float = 0.0


def internal_measures(features: Features, assignments: Indices) -> Internal:
    """Measured on the documents' centred embeddings."""
    # Rows are drawn by content, so that their order does not matter.
    rows = np.argsort(features.documents.of_row, kind="stable")
    rows = rows[assignments[rows] != UNPLACED]
    rows = pd.Series(rows).groupby(assignments[rows]).head(MOST_ROWS_A_CLUSTER).to_numpy()
    clusters, groups, drawn = np.unique(assignments[rows], return_inverse=True, return_counts=True)
    if not len(rows):
        return Internal(clusters, drawn, np.zeros(0), np.zeros(0))
    sizes = np.bincount(assignments[assignments != UNPLACED])[clusters]
    weights = (sizes / drawn)[groups]
    embeddings = features.of_rows(rows).embeddings
    points = unit_rows(embeddings - np.average(embeddings, 0, weights).astype(np.float32))
    members = membership(groups)
    pairs = ((members @ points) ** 2).sum(axis=1) - members @ (points**2).sum(axis=1)
    cohesions = np.where(drawn > 1, pairs / np.maximum(drawn * (drawn - 1), 1), 0)
    widths = members @ silhouettes(points, groups) / drawn
    cohesion, silhouette = (float(np.average(each, weights=sizes)) for each in (cohesions, widths))
    return Internal(clusters, sizes, cohesions, widths, cohesion, silhouette)
