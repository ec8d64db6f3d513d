"""Linear maps from words to meanings, for texts that no encoder reads."""

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Matrix, dense, leading_eigenvectors, ridged_inverse

_LATENT_DIMENSIONS = 100
_RIDGE = 1.0


def latent_axes(words: csr_array) -> Matrix:
    """Words × the strongest directions of the documents (LSA)."""
    values, documents = leading_eigenvectors(
        lambda block: words @ (words.T @ block), words.shape[0], _LATENT_DIMENSIONS, rounds=3
    )
    return (words.T @ documents) / np.sqrt(values)


def ridge_projection(words: csr_array, embeddings: Matrix, hints: Matrix) -> Matrix:
    """Words × meanings, by ridge regression on the documents that have both.

    It starts from `hints`, the meanings of the words by themselves, which also speak for words
    that these documents lack.
    """
    guesses = words @ hints
    scale = (guesses * (embeddings - embeddings.mean(axis=0))).sum() / (
        np.square(guesses).sum() + 1e-9
    )
    inverse = ridged_inverse(dense(words @ words.T), _RIDGE)
    return scale * hints + words.T @ (inverse @ (embeddings - scale * guesses))
