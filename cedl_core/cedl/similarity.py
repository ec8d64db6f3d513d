"""Stage 1, first half: from the three input matrices to the composite S (Eq. 5–8)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Matrix, cosine
from cedl_core.cedl.links import Links

_FEWEST_NEIGHBOURS = 10


@dataclass(frozen=True)
class Sharpening:
    """The settings of Eq. 5–8, with h1 and h2 as counts."""

    w1: float
    w2: float
    w3: float
    h1: int
    h2: int
    mutual: bool = False
    balanced: bool = False
    """Drop self-links and negative links, and scale S by its degrees, so that no hub leads."""


def neighbour_count(share: float, objects: int, automatic: bool = False) -> int:
    return min(max(int(share * objects), _FEWEST_NEIGHBOURS if automatic else 1), objects)


def combined(links: Links, w1: float, w2: float, w3: float) -> Matrix:
    """S0 (Eq. 5)."""
    across = w3 * links.document_phrase
    return np.block([[w1 * links.document_document, across], [across.T, w2 * links.phrase_phrase]])


def neighbour_mask(similarity: Matrix, count: int, mutual: bool = False) -> NDArray[np.bool_]:
    """N(S, h) (Eq. 6). Ties with the last neighbour are kept, so order cannot matter."""
    weakest = np.partition(similarity, -count, axis=1)[:, [-count]]
    # S is symmetric, so comparing by column gives the transpose without a strided pass.
    forward, backward = similarity >= weakest, similarity >= weakest.T
    return forward & backward if mutual else forward | backward


def steps(links: Links, how: Sharpening) -> Iterator[tuple[str, Matrix]]:
    """Each matrix on the way, by name. Documents come first, then phrases."""
    first = combined(links, how.w1, how.w2, how.w3)
    if how.balanced:
        np.fill_diagonal(np.maximum(first, 0, out=first), 0)
    yield "S0", first
    first = first * neighbour_mask(first, how.h1, how.mutual)
    yield "S0 ∘ N", first
    second = cosine(first, first)  # Eq. 7
    if how.balanced:
        np.fill_diagonal(second, 0)
    yield "S1", second
    second = second * neighbour_mask(second, how.h2, how.mutual)  # Eq. 8
    if how.balanced:
        scale = 1 / np.sqrt(second.sum(axis=1) + 1e-9)
        second *= scale
        second *= scale[:, None]
    yield "S", second


def composite(links: Links, how: Sharpening) -> Matrix:
    """S (Eq. 8)."""
    return next(matrix for name, matrix in steps(links, how) if name == "S")
