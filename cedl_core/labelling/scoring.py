"""How well each candidate phrase would label each cluster.

A good label is used by many of its cluster's documents, is about equally close to all of them,
and is rare elsewhere. A method multiplies in what only it knows.
"""

from dataclasses import dataclass

import numpy as np
import regex
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Indices, Matrix, centred, dense, membership, unit_rows
from cedl_core.labelling.data import LabelData

# The exponents of the factors of closeness, and of confidence.
_SIMILARITY, _EVENNESS, _COVERAGE, _COVERAGE_OF_A_NAME = 1.75, 1.5, 0.42, 0.65
_COVERAGE_WITHOUT_ENCODER, _PRECISION = 0.45, 0.45
_WORDS_APART = 0.5
"""What a document counts for if it has all of a phrase's words, but not the phrase."""
_ABBREVIATION = regex.compile(r"\b[B-DF-HJ-NP-TV-Xb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+\b")
_ABBREVIATION_IN_A_PHRASE, _ABBREVIATION_SIMILARITY = 0.3, 0.6
"""An abbreviation such as "shr" counts fully only if its embedding is this near the cluster."""
_LEAST_LIFT = 1.5


@dataclass(frozen=True, eq=False)
class PhraseScores:
    """Each is phrases × clusters."""

    closeness: Matrix
    confidence: Matrix
    coverage: Matrix
    """The share of the cluster's documents that use the phrase."""
    coverage_elsewhere: Matrix
    precision: Matrix
    """The cluster's share of the documents that use the phrase."""
    similarity: Matrix
    """The cosine of the phrase and the cluster's centroid."""
    on_side: Flags
    """Whether the method's discriminant, if it has one, gives the phrase to the cluster."""


def score_phrases(
    data: LabelData,
    groups: Indices,
    closeness: Matrix | float = 1.0,
    confidence: Matrix | float = 1.0,
    on_side: Flags | bool = True,
) -> PhraseScores:
    """The last three are the method's own, by phrase and cluster."""
    members = membership(groups) * data.copies.astype(np.float32)
    sizes = members.sum(axis=1)
    apart = data.usage.holders[data.landmarks] * np.float32(_WORDS_APART)
    uses = dense(members @ data.candidates.counts.sign().maximum(apart)).T
    total = uses.sum(axis=1, keepdims=True)
    coverage, elsewhere = uses / sizes, (total - uses) / np.maximum(sizes.sum() - sizes, 1)
    precision = uses / (total + 1)

    similarity, evenness = _similarity_and_evenness(members, data)
    # A capitalised name is about one thing, so it must cover more of the cluster to stand for it.
    powers = [_COVERAGE if text == text.lower() else _COVERAGE_OF_A_NAME for text in data.texts]
    abbreviated = np.array([bool(_ABBREVIATION.search(text)) for text in data.texts], bool)
    is_compound = np.array([" " in text for text in data.texts], bool)
    close = closeness * similarity**_SIMILARITY * evenness**_EVENNESS * coverage ** np.c_[powers]
    close[abbreviated] *= (similarity[abbreviated] / _ABBREVIATION_SIMILARITY).clip(0, 1) ** 6
    close[abbreviated & is_compound] *= _ABBREVIATION_IN_A_PHRASE
    if not data.vectoriser.encoded:  # A rare word's embedding is then just its few documents.
        close *= coverage**_COVERAGE_WITHOUT_ENCODER
    confident, sides = confidence * precision**_PRECISION, np.broadcast_to(on_side, uses.shape)
    return PhraseScores(close, confident, coverage, elsewhere, precision, similarity, sides)


def is_typical(coverage: Matrix, coverage_elsewhere: Matrix) -> Flags:
    return (coverage > 0) & (coverage >= _LEAST_LIFT * coverage_elsewhere)


def _similarity_and_evenness(members: csr_array, data: LabelData) -> tuple[Matrix, Matrix]:
    """How near each phrase is to each centroid, and how evenly near to the cluster's documents."""
    documents, phrases = data.documents.embeddings, centred(data.candidates.vectors.embeddings)
    centroids = unit_rows(members @ documents)
    centroids = centred(centroids) if len(centroids) > 1 else centroids
    cosines, sizes = centred(documents) @ phrases.T, members.sum(axis=1)
    variance = (members @ cosines**2).T / sizes - ((members @ cosines).T / sizes) ** 2
    return (phrases @ centroids.T).clip(0.02), 1 / np.sqrt(variance + 0.05**2)
