"""The order from most to least typical, in a cluster that edits have put together from parts."""

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.text.features import Features


def in_proportion(parts: Indices, typicality: np.ndarray) -> Indices:
    """Positions, each part's most typical first, with the parts taking turns by their size.

    A score says how far a row is from rival clusters, so those of two clusters cannot be
    compared: a small, distinct one would lead the whole. This is D'Hondt's apportionment.
    """
    order = np.lexsort((-typicality, parts))
    _, starts, sizes = np.unique(parts[order], return_index=True, return_counts=True)
    starts, sizes = np.repeat(starts, sizes), np.repeat(sizes, sizes)
    turns = (np.arange(len(order)) - starts + 1) / sizes
    return order[np.lexsort((-sizes, turns))]


def centrality(features: Features, rows: Indices) -> Matrix:
    """How close each row lies to the centroid of these rows."""
    meanings = features.vectors.meanings[features.documents.of_row[rows]]
    return meanings @ meanings.mean(axis=0)
