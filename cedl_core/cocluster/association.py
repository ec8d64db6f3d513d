"""How strongly the rows and columns of a contingency table go together (Eq. 1–5)."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Matrix, dense


def tau_b(tables: Matrix) -> Matrix:
    """Eq. 5, for one table or a stack: how much knowing the column helps to guess the row.

    The paper sums f_i.² over j, but it must be over i. With one row τ_b is 0/0, taken as 0.
    """
    shares = _shares(tables)
    guessed_blind = np.square(shares.sum(axis=-1)).sum(axis=-1)
    guessed = (np.square(shares).sum(axis=-2) * _inverse(shares.sum(axis=-2))).sum(axis=-1)
    return ((guessed - guessed_blind) * _inverse(1 - guessed_blind, least=1e-6)).clip(0, 1)


def chi_squared(table: Matrix | csr_array) -> float:
    """Eq. 1 of a lexical table, or Eq. 2 of its block table. Both use relative frequencies."""
    counts = csr_array(table, dtype=float)
    by_row = (counts * counts) @ _inverse(counts.sum(axis=0))
    return max(float(by_row @ _inverse(counts.sum(axis=1))) - 1, 0.0)


def chi_squared_distances(table: Matrix | csr_array, others: Any = None) -> Matrix:
    """Eq. 3, from each row to each row of `others` (the table's own unless given).

    For Eq. 4, pass the transposed table. As in the paper, no square root is taken.
    """
    counts = csr_array(table, dtype=float)
    stretch = np.sqrt(counts.sum() * _inverse(counts.sum(axis=0)))
    left, right = (
        csr_array(each * _inverse(each.sum(axis=1))[:, None] * stretch)
        for each in (counts, counts if others is None else csr_array(others, dtype=float))
    )
    lengths = (left * left).sum(axis=1)[:, None] + (right * right).sum(axis=1)
    return (lengths - 2 * dense(left @ right.T)).clip(0)


def excess(table: Matrix) -> Matrix:
    """f_ij − f_i. f_.j: each cell's share beyond what independence would give it."""
    shares = _shares(table)
    return shares - np.outer(shares.sum(axis=1), shares.sum(axis=0))


def _shares(tables: Matrix) -> Matrix:
    counts = np.asarray(tables, float)
    return counts * _inverse(counts.sum(axis=(-2, -1), keepdims=True))


def _inverse(values: Matrix, least: float = 1e-12) -> Matrix:
    """An empty row or column adds nothing to any of the sums."""
    return np.where(values > least, 1 / np.maximum(values, least), 0)
