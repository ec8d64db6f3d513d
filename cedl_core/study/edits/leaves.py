"""Finds a leaf of the tree for rows that join a cluster, and so a place at every level."""

import numpy as np

from cedl_core.arrays import Indices, membership, unit_rows
from cedl_core.text.features import Features


def nearest_leaves(features: Features, rows: Indices, members: Indices, leaves: Indices) -> Indices:
    """For each row, the leaf whose centroid is nearest. `leaves` has one entry a member."""
    embeddings, of_row = features.vectors.embeddings, features.documents.of_row
    offered, groups = np.unique(leaves, return_inverse=True)
    centroids = unit_rows(membership(groups) @ embeddings[of_row[members]])
    return offered[(embeddings[of_row[rows]] @ centroids.T).argmax(axis=1)]
