"""How tight and how far apart the clusters are, for when there are no true topics."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices, Matrix, membership, unit_rows
from cedl_core.clustering import UNPLACED
from cedl_core.text.features import Features
from cedl_core.validity import silhouettes

MOST_ROWS_A_CLUSTER = 1000


@dataclass(frozen=True, eq=False)
class Internal:
    """Each array has an entry for each of `clusters`. A lone document scores 0."""

    clusters: Indices
    sizes: Indices
    cohesions: Matrix
    """The mean cosine between two members, where two random documents have about 0."""
    silhouettes: Matrix

    @property
    def cohesion(self) -> float:
        return self._overall(self.cohesions)

    @property
    def silhouette(self) -> float:
        return self._overall(self.silhouettes)

    def _overall(self, values: Matrix) -> float:
        return float(values @ self.sizes / max(self.sizes.sum(), 1))


def internal_measures(features: Features, assignments: Indices) -> Internal:
    """Measured on the documents' meanings, less what they all share."""
    rows = sample_by_group(features, assignments, MOST_ROWS_A_CLUSTER)
    clusters, groups, drawn = np.unique(assignments[rows], return_inverse=True, return_counts=True)
    if not len(rows):
        return Internal(clusters, drawn, np.zeros(0), np.zeros(0))
    sizes = np.bincount(assignments[assignments != UNPLACED])[clusters]
    weights = (sizes / drawn)[groups]
    meanings = features.of_rows(rows).meanings
    points = unit_rows(meanings - np.average(meanings, 0, weights).astype(np.float32))
    members = membership(groups)
    pairs = ((members @ points) ** 2).sum(axis=1) - members @ (points**2).sum(axis=1)
    cohesions = np.where(drawn > 1, pairs / np.maximum(drawn * (drawn - 1), 1), 0)
    return Internal(clusters, sizes, cohesions, members @ silhouettes(points, groups) / drawn)


def sample_by_group(features: Features, groups: Indices, most: int) -> Indices:
    """At most `most` rows of each group but -1, drawn by content and not by row order."""
    rows = np.argsort(features.documents.of_row, kind="stable")
    rows = rows[groups[rows] >= 0]
    return rows[pd.Series(rows).groupby(groups[rows]).cumcount().to_numpy() < most]
