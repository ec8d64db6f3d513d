"""Weighted least squares with heteroscedasticity-consistent (HC3) standard errors."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Coefficients:
    """One entry a term. The intercept is not among them."""

    effects: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    p: np.ndarray
    """Two-sided, and not corrected for the number of terms."""


def regress(terms: csr_array, outcome: np.ndarray, weights: np.ndarray) -> Coefficients | None:
    """The outcome on an intercept and the terms. None if their effects cannot be told apart."""
    from scipy.special import stdtr, stdtrit

    roots = np.sqrt(weights)
    design = csr_array(hstack([np.ones((len(outcome), 1)), terms]).multiply(roots[:, None]))
    gram, freedom = (design.T @ design).toarray(), design.shape[0] - design.shape[1]
    if freedom < 1 or np.linalg.matrix_rank(gram, hermitian=True) < len(gram):
        return None
    influence = design @ np.linalg.inv(gram)
    leverage = design.multiply(influence).sum(axis=1)
    if leverage.max() > 1 - 1e-8:
        return None
    effects = (roots * outcome) @ influence
    residuals = (roots * outcome - design @ effects) / (1 - leverage)
    errors = np.sqrt(residuals**2 @ influence**2)
    margins = stdtrit(freedom, (1 + CONFIDENCE) / 2) * errors
    p = 2 * stdtr(freedom, -np.abs(effects) / np.maximum(errors, 1e-9))
    return Coefficients(*(each[1:] for each in (effects, effects - margins, effects + margins, p)))
