"""Row-wise operations that dense and sparse matrices share."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

Matrix = NDArray[np.floating[Any]]
Indices = NDArray[np.int64]
Rows = TypeVar("Rows", Matrix, csr_array)


def unit_rows(rows: Rows) -> Rows:
    """Each row at length 1. A row of zeros stays."""
    lengths = np.sqrt((rows * rows).sum(axis=1))
    scaled = rows * (1 / np.where(lengths > 0, lengths, 1))[:, None]
    return csr_array(scaled) if issparse(rows) else scaled


def cosine(left: Rows, right: Rows) -> Matrix:
    """The cosine of every row of `left` with every row of `right`."""
    unit = unit_rows(left)
    return dense(unit @ (unit if right is left else unit_rows(right)).T)


def dense(matrix: Any) -> Matrix:
    return matrix.toarray() if issparse(matrix) else matrix


def membership(groups: Indices, count: int | None = None) -> csr_array:
    """Groups × rows, so that `membership(groups) @ rows` sums each group. -1 is in no group."""
    rows = np.flatnonzero(groups >= 0)
    shape = (int(groups.max()) + 1 if count is None else count, len(groups))
    return csr_array((np.ones(len(rows), np.float32), (groups[rows], rows)), shape=shape)
