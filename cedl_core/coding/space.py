"""What coding needs to know of a corpus, whatever the codes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cedl_core import fitted
from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.assignment.classifier import KernelRidge

_NEIGHBOURS, _TEXTS_A_NEIGHBOUR = 10, 50


@dataclass(frozen=True, eq=False)
class Space:
    centre: Matrix
    """What the corpus's embeddings share."""
    whitening: Matrix
    """Shrinks the directions in which neighbours differ, which are of style more than of topic."""
    neighbours: Indices
    """Landmarks × their nearest landmarks, which include themselves."""

    @classmethod
    def of(cls, ridge: KernelRidge) -> Self:
        embeddings = ridge.vectors.embeddings
        count = max(min(_NEIGHBOURS, len(embeddings) // _TEXTS_A_NEIGHBOUR), 1)
        neighbours = np.argpartition(ridge.kernel, -count, axis=1)[:, -count:].copy()
        residuals = embeddings - _means(embeddings, neighbours)
        variances, axes = np.linalg.eigh(residuals.T @ residuals)
        scales = (1 + fitted.CODE_WHITENING * variances / (variances.mean() + 1e-9)) ** -0.5
        # What a handful of texts share is their topic, so their mean is shrunk.
        return cls(
            embeddings.sum(axis=0) / (len(embeddings) + _NEIGHBOURS), axes * scales, neighbours
        )

    def whitened(self, differences: Matrix) -> Matrix:
        return unit_rows(differences @ self.whitening)

    def around(self, by_landmark: Matrix) -> Matrix:
        """For each landmark, the mean over its neighbours."""
        return _means(by_landmark, self.neighbours)


def _means(rows: Matrix, neighbours: Indices) -> Matrix:
    return sum((rows[each] for each in neighbours.T), np.zeros_like(rows)) / neighbours.shape[1]
