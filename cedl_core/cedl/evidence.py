"""The default preset's two scores for every phrase and cluster.

Eq. 15 alone favours a narrow phrase near the cluster's centre. A label should also be said by
many of its documents, suit all of them about equally, and be rare elsewhere.
"""

from dataclasses import dataclass

import numpy as np
import regex
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, centred, dense, membership, unit_rows
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.labels import closeness_scores
from cedl_core.cedl.topic_phrases import discriminant_scores
from cedl_core.labelling.data import LabelData

# The powers of the factors of closeness, and of confidence.
_PLACE, _MEANING, _EVENNESS, _COVERAGE, _COVERAGE_OF_A_NAME = 0.25, 1.75, 1.5, 0.42, 0.65
_FISHER, _EXCLUSIVENESS = 0.15, 0.45
_COVERAGE_ON_WORDS_ONLY = 0.45
_WORDS_APART = 0.5
_SHORTHAND = regex.compile(r"\b[B-DF-HJ-NP-TV-Xb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+\b")
_SHORTHAND_IN_A_PHRASE = 0.3
_PLAIN_MEANING = 0.6
"""Shorthand such as "shr" counts only if the encoder, too, finds it this near the cluster."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Phrases × clusters."""

    closeness: Matrix
    confidence: Matrix
    fisher: Matrix
    inside: Matrix
    """The share of the cluster's documents that say the phrase."""
    outside: Matrix
    """The share of all other documents that do."""
    precision: Matrix
    """The share of the documents that say it that are the cluster's."""
    meaning: Matrix
    """The cosine of the phrase and the cluster's centre."""


def weigh(space: CoEmbedding, groups: Indices, label_data: LabelData) -> Evidence:
    members = membership(groups) * label_data.copies.astype(np.float32)
    sizes = members.sum(axis=1)
    said = dense(members @ _saying(label_data)).T
    everywhere = said.sum(axis=1, keepdims=True)
    inside, outside = said / sizes, (everywhere - said) / np.maximum(sizes.sum() - sizes, 1)

    precision = said / (everywhere + 1)

    place = (closeness_scores(space, groups) / np.bincount(groups)).clip(0.02)
    meaning, evenness = _by_meaning(members, label_data)
    # A capitalised name is about one thing, so it must cover more of the cluster to stand for it.
    powers = [
        _COVERAGE if text == text.lower() else _COVERAGE_OF_A_NAME for text in label_data.texts
    ]
    shorthand = np.array([bool(_SHORTHAND.search(text)) for text in label_data.texts], bool)
    is_compound = np.array([" " in text for text in label_data.texts], bool)
    closeness = place**_PLACE * meaning**_MEANING * evenness**_EVENNESS
    closeness *= inside ** np.c_[powers]
    closeness[shorthand] *= (meaning[shorthand] / _PLAIN_MEANING).clip(0, 1) ** 6
    closeness[shorthand & is_compound] *= _SHORTHAND_IN_A_PHRASE
    if not label_data.vectoriser.encoded:  # A rare word's "meaning" is then just its few documents.
        closeness *= inside**_COVERAGE_ON_WORDS_ONLY

    fisher = discriminant_scores(space, groups)
    sureness = (fisher / np.abs(fisher).max(axis=0, initial=1e-9)).clip(0.05)
    confidence = sureness**_FISHER * precision**_EXCLUSIVENESS
    return Evidence(closeness, confidence, fisher, inside, outside, precision, meaning)


def _saying(label_data: LabelData) -> csr_array:
    """Landmarks × phrases: 1 for the phrase or a variant, less for all its words apart."""
    held = label_data.usage.holders[label_data.landmarks] * np.float32(_WORDS_APART)
    return label_data.candidates.counts.sign().maximum(held)


def _by_meaning(members: csr_array, label_data: LabelData) -> tuple[Matrix, Matrix]:
    """How near each phrase is to each cluster's centre, and how evenly near to its documents."""
    documents = label_data.documents.embeddings
    phrases = centred(label_data.candidates.vectors.embeddings)
    centres = unit_rows(members @ documents)
    centres = centred(centres) if len(centres) > 1 else centres
    near, sizes = centred(documents) @ phrases.T, members.sum(axis=1)
    variance = (members @ near**2).T / sizes - ((members @ near).T / sizes) ** 2
    return (phrases @ centres.T).clip(0.02), 1 / np.sqrt(variance + 0.05**2)
