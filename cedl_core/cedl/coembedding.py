"""Stage 1, second half: documents and phrases in one space (Eq. 9–10)."""

from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Matrix, leading_eigenvectors, positive_eigenvectors, unit_rows


@dataclass(frozen=True, eq=False)
class CoEmbedding:
    documents: Matrix
    """Z_d."""
    phrases: Matrix
    """Z_p."""
    eigenvalues: Matrix

    def on_sphere(self, dimensions: int | None = None) -> "CoEmbedding":
        """The first dimensions, with every row at length 1."""
        documents, phrases = self.documents[:, :dimensions], self.phrases[:, :dimensions]
        return CoEmbedding(unit_rows(documents), unit_rows(phrases), self.eigenvalues[:dimensions])


def coembed(similarity: Matrix, documents: int, dimensions: int | None = None) -> CoEmbedding:
    """Z = P Σ^½ (Eq. 10). S is indefinite, so only its positive eigenvalues can be kept."""
    if dimensions is None or 5 * dimensions > len(similarity):
        values, vectors = positive_eigenvectors(similarity)
    else:
        values, vectors = leading_eigenvectors(similarity.__matmul__, len(similarity), dimensions)
    if not len(values):
        values, vectors = np.zeros(1, np.float32), np.zeros((len(similarity), 1), np.float32)
    places = vectors[:, :dimensions] * np.sqrt(values[:dimensions])
    return CoEmbedding(places[:documents], places[documents:], values[:dimensions])
