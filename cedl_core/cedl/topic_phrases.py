"""Stage 3: Fisher's discriminant tells which phrases belong with which cluster (Eq. 11–14)."""

import numpy as np
from scipy.linalg import solve

from cedl_core.arrays import Indices, Matrix, membership
from cedl_core.cedl.coembedding import CoEmbedding

_REGULARISATION = 0.05


def fisher_boundaries(
    documents: Matrix, groups: Indices, regularisation: float = _REGULARISATION
) -> tuple[Matrix, Matrix]:
    """W and b (the formulas that lead to Eq. 13), each cluster against the rest.

    The within-class scatter is singular once l nears n, so a share of its mean variance is added.
    It differs from the total scatter by a matrix of rank one, so one solve serves every cluster.
    scikit-learn's LDA is not used: importing it adds 37% to `cedl cluster` on 180 tickets.
    """
    documents = documents.astype(float)
    total, sizes = len(documents), np.bincount(groups)[:, None]
    sums = membership(groups) @ documents
    inside = sums / sizes
    outside = (documents.sum(axis=0) - sums) / np.maximum(total - sizes, 1)
    deviations = documents - documents.mean(axis=0)
    scatter = deviations.T @ deviations
    scatter += np.eye(len(scatter)) * (regularisation * scatter.diagonal().mean() + 1e-9)
    weights = solve(scatter, (inside - outside).T, assume_a="pos", check_finite=False).T
    explained = sizes * (total - sizes) / total * (weights * (inside - outside)).sum(1)[:, None]
    weights /= np.maximum(1 - explained, 1e-9)
    return weights.T, -(weights * (inside + outside)).sum(axis=1) / 2


def discriminant_scores(space: CoEmbedding, groups: Indices) -> Matrix:
    """Phrases × clusters (Eq. 14 before its sign). Above 0 is a topic phrase."""
    weights, biases = fisher_boundaries(space.documents, groups)
    return space.phrases @ weights + biases
