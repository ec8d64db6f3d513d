"""Internal indices: how good a partition looks without true topics."""

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership


def silhouettes(rows: Matrix, groups: Indices, weights: Matrix | None = None) -> Matrix:
    """Each unit row's cosine silhouette, in time linear in the rows. Alone in a group, it is 0.

    A row of weight 3 counts as three copies.
    """
    weights = np.ones(len(rows), rows.dtype) if weights is None else weights.astype(rows.dtype)
    members = membership(groups) * weights
    return silhouettes_of_sums(rows @ (members @ rows).T, groups, members.sum(axis=1))


def silhouettes_of_sums(cosines: Matrix, groups: Indices, sizes: Matrix | Indices) -> Matrix:
    """The same from rows × groups: the sum of a row's cosines with each group's members."""
    if np.count_nonzero(sizes) < 2:
        return np.zeros(len(groups))
    distances = 1 - cosines / np.maximum(sizes, 1e-9).astype(cosines.dtype)
    own = np.arange(len(groups)), groups
    others = sizes[groups] - 1
    within = distances[own] * sizes[groups] / np.maximum(others, 1e-9)
    distances[own] = distances[:, sizes == 0] = np.inf
    nearest = distances.min(axis=1)
    return np.where(others > 0, (nearest - within) / np.maximum(np.fmax(nearest, within), 1e-6), 0)
