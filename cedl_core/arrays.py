"""Operations on rows, groups of rows and symmetric matrices, whether dense or sparse.

SciPy's solvers are imported where they are used, so that the dashboard starts without them.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, issparse

from cedl_core.runtime.threads import in_blocks

Matrix = NDArray[np.floating[Any]]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
Rows = TypeVar("Rows", Matrix, csr_array)

_LANCZOS_ROWS_A_VECTOR = 5
"""In a smaller matrix, it is quicker to find every eigenvector."""
_LANCZOS_TOLERANCE, _ROUNDING_ERROR = 1e-2, 1e-5
_SPARSE_SHARE = 0.15
_FEW_PRODUCTS = 4_000_000
"""So many take no longer than making a sparse matrix."""


def unit_rows(rows: Rows) -> Rows:
    """Each row at length 1. A row of zeros stays."""
    if isinstance(rows, np.ndarray):
        return rows * _reciprocal_roots(np.vecdot(rows, rows))[:, None]
    rows = csr_array(rows)
    scales = _reciprocal_roots(with_values(rows, np.square(rows.data)).sum(axis=1))
    return with_values(rows, rows.data * np.repeat(scales, np.diff(rows.indptr)))


def _reciprocal_roots(squares: Matrix) -> Matrix:
    return 1 / np.sqrt(np.where(squares > 0, squares, 1))


def with_values(rows: csr_array, values: Matrix) -> csr_array:
    """The same cells with other values. SciPy sorts indices in place, so they are not shared."""
    return csr_array((values, rows.indices.copy(), rows.indptr.copy()), shape=rows.shape)


def inner_products(left: csr_array, right: csr_array) -> Matrix:
    """Of every row of `left` with every row of `right`."""
    columns, count = csr_array(right.T), left.shape[0]
    products = np.empty((count, right.shape[0]), np.result_type(left.dtype, right.dtype))
    in_blocks(lambda rows: (left[rows] @ columns).toarray(out=products[rows]), count)
    return products


def cosine(left: Rows, right: Rows) -> Matrix:
    """The cosine of every row of `left` with every row of `right`."""
    unit = unit_rows(left)
    other = unit if right is left else unit_rows(right)
    return inner_products(unit, other) if issparse(unit) else unit @ other.T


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
    narrow = (groups + 1).astype(np.min_scalar_type(count))  # These sort in linear time.
    rows = np.argsort(narrow, kind="stable")[ends[0] :].astype(np.int32)
    cells = np.ones(len(rows), np.float32), rows, ends - ends[0]
    return csr_array(cells, shape=(count, len(groups)))


def group_sums(rows: Rows, groups: Indices, count: int | None = None) -> Matrix:
    """Groups × columns."""
    count = int(groups.max()) + 1 if count is None else count
    if issparse(rows):
        return dense(membership(groups, count) @ rows)
    if count * rows.size <= _FEW_PRODUCTS:
        return (groups == np.arange(count)[:, None]).astype(rows.dtype) @ rows
    return sums_of_each(rows, groups[None], count)[0]


def sums_of_each(rows: Matrix, partitions: Indices, count: int) -> Matrix:
    """Partitions × groups × columns, in one pass down the rows. -1 is in no group.

    Reading the rows takes longer than adding them, so SciPy is given the members by column.
    """
    is_member = partitions.T >= 0
    places = (partitions.T + count * np.arange(len(partitions)))[is_member].astype(np.int32)
    starts = np.zeros(len(rows) + 1, np.int32)
    np.cumsum(is_member.sum(axis=1), out=starts[1:])
    cells = np.ones(len(places), np.float32), places, starts
    sums = csc_array(cells, shape=(len(partitions) * count, len(rows))) @ rows
    return sums.reshape(len(partitions), count, rows.shape[1])


def ridged_inverse(gram: Matrix, ridge: float) -> Matrix:
    """(gram + ridge I)⁻¹, in the precision of `gram`."""
    from scipy.linalg import inv

    ridged = gram.copy()
    np.fill_diagonal(ridged, gram.diagonal() + ridge)
    # The transpose is the same matrix, laid out as LAPACK wants it.
    return inv(ridged.T, assume_a="pos", overwrite_a=True, check_finite=False).T


def leading_eigenvectors(symmetric: Matrix, count: int | None = None) -> tuple[Matrix, Matrix]:
    """The `count` largest eigenvalues, falling, and their vectors. Only positive ones are kept."""
    is_filled = symmetric != 0
    filled = np.count_nonzero(is_filled) / symmetric.size
    if count is None or len(symmetric) < _LANCZOS_ROWS_A_VECTOR * count or not filled:
        return _positive(*np.linalg.eigh(symmetric), count)
    is_sparse = filled < _SPARSE_SHARE
    return _by_lanczos(_sparse(symmetric, is_filled) if is_sparse else symmetric, count)


def _sparse(matrix: Matrix, is_filled: Flags) -> csr_array:
    """Several times as quick as SciPy's own search for the filled cells."""
    cells, (height, width) = np.flatnonzero(is_filled), matrix.shape
    starts = cells.searchsorted(np.arange(height + 1) * width).astype(np.int32)
    return csr_array((matrix.take(cells), (cells % width).astype(np.int32), starts), matrix.shape)


def gram_eigenvectors(rows: csr_array, count: int) -> tuple[Matrix, Matrix]:
    """Those of `rows @ rows.T`: the squared singular values and the left singular vectors."""
    from scipy.sparse.linalg import aslinearoperator

    if rows.shape[0] < _LANCZOS_ROWS_A_VECTOR * count:
        return leading_eigenvectors(inner_products(rows, rows), count)
    return _by_lanczos(aslinearoperator(rows) @ aslinearoperator(rows.T), count)


def _by_lanczos(symmetric: Any, count: int) -> tuple[Matrix, Matrix]:
    from scipy.sparse.linalg import eigsh

    values, vectors = eigsh(symmetric, count, which="LA", tol=_LANCZOS_TOLERANCE, rng=0)
    return _positive(values, vectors, count)


def _positive(values: Matrix, vectors: Matrix, count: int | None) -> tuple[Matrix, Matrix]:
    kept = np.flatnonzero(values > _ROUNDING_ERROR * np.abs(values).max(initial=0))[::-1][:count]
    return values[kept], vectors[:, kept]
