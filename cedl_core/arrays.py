"""Row-wise operations that dense and sparse matrices share."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

Matrix = NDArray[np.floating[Any]]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Rows = TypeVar("Rows", Matrix, csr_array)

_INVERTED_WHOLE = 64


def unit_rows(rows: Rows) -> Rows:
    """Each row at length 1. A row of zeros stays."""
    lengths = np.sqrt((rows * rows).sum(axis=1) if issparse(rows) else np.vecdot(rows, rows))
    scaled = rows * (1 / np.where(lengths > 0, lengths, 1))[:, None]
    return csr_array(scaled) if issparse(rows) else scaled


def cosine(left: Rows, right: Rows) -> Matrix:
    """The cosine of every row of `left` with every row of `right`."""
    unit = unit_rows(left)
    return dense(unit @ (unit if right is left else unit_rows(right)).T)


def centred(rows: Matrix) -> Matrix:
    """Unit rows without what they all share."""
    return unit_rows(rows - rows.mean(axis=0)) if len(rows) else rows


def dense(matrix: Any) -> Matrix:
    return matrix.toarray() if issparse(matrix) else matrix


def renumbered(groups: Indices) -> Indices:
    """The same groups, numbered from 0 without gaps."""
    return (np.cumsum(np.bincount(groups) > 0) - 1)[groups]


def dissolved(groups: Indices, gone: Indices, scores: Matrix) -> Indices:
    """The members of the `gone` groups join whichever other group scores best for them."""
    others = np.where(np.isin(np.arange(scores.shape[1]), gone), -np.inf, scores)
    return np.where(np.isin(groups, gone), others.argmax(axis=1), groups)


def membership(groups: Indices, count: int | None = None) -> csr_array:
    """Groups × rows, so that `membership(groups) @ rows` sums each group. -1 is in no group."""
    count = int(groups.max()) + 1 if count is None else count
    ends = np.cumsum(np.bincount(groups + 1, minlength=count + 1), dtype=np.int32)
    rows = np.argsort(groups, kind="stable")[ends[0] :].astype(np.int32)
    cells = np.ones(len(rows), np.float32), rows, ends - ends[0]
    return csr_array(cells, shape=(count, len(groups)))


def ridged_inverse(gram: Matrix, ridge: float) -> Matrix:
    """(gram + ridge I)⁻¹, by halves.

    NumPy's own would work in double precision, and SciPy's threads fight NumPy's for the cores.
    """
    if len(gram) <= _INVERTED_WHOLE:
        return np.linalg.inv(gram + ridge * np.eye(len(gram))).astype(gram.dtype)
    half = len(gram) // 2
    first, across = ridged_inverse(gram[:half, :half], ridge), gram[:half, half:]
    solved = first @ across
    second = ridged_inverse(gram[half:, half:] - across.T @ solved, ridge)
    corner = -solved @ second
    return np.block([[first - corner @ solved.T, corner], [corner.T, second]])


def leading_eigenvectors(
    times: Callable[[Matrix], Matrix], size: int, count: int, rounds: int = 8
) -> tuple[Matrix, Matrix]:
    """The largest positive eigenvalues of a symmetric matrix, falling, and their vectors.

    `times` multiplies the matrix by a block. Subspace iteration works on whole blocks, which
    is several times faster here than Lanczos.
    """
    block = np.random.default_rng(0).standard_normal((size, min(size, count + 20)), np.float32)
    for _ in range(rounds):
        block = _orthonormal(times(block))
    values, vectors = positive_eigenvectors(block.T @ times(block))
    return values[:count], block @ vectors[:, :count]


def positive_eigenvectors(symmetric: Matrix, tolerance: float = 1e-6) -> tuple[Matrix, Matrix]:
    """Every eigenvalue above rounding error, falling, and its vector."""
    values, vectors = np.linalg.eigh(symmetric)
    kept = np.flatnonzero(values > tolerance * np.abs(values).max(initial=0))[::-1]
    return values[kept], vectors[:, kept]


def _orthonormal(block: Matrix) -> Matrix:
    precise = block.astype(float)
    values, vectors = positive_eigenvectors(precise.T @ precise, 1e-11)
    return (precise @ (vectors / np.sqrt(values))).astype(np.float32)
