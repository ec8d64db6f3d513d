"""Embeddings estimated from words, for the texts that the encoder does not read.

Encoding is slow, so in a large corpus a linear map of the words stands in for it.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Matrix, gram_eigenvectors, inner_products, ridged_inverse, unit_rows
from cedl_core.runtime.progress import Progress
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import input_lengths
from cedl_core.text.landmarks import TextSample
from cedl_core.text.vectoriser import Encodings, Vectoriser, Vectors

_LATENT_DIMENSIONS = 100
"""The usual size of LSA."""
_RIDGE = 1.0
"""As much as a document's cosine with itself."""
_MOST_TOKENS = 200_000
"""In a corpus with more, the encoder reads only the landmarks."""
_ENCODED_WORDS = 2000
_ROWS_AT_ONCE = 4096
_WORTH_PREDICTING = 2000
"""So many documents beside the landmarks are encoded in any case, which is as quick."""


def latent_axes(words: csr_array) -> Matrix:
    """Words × the strongest directions of the documents (LSA)."""
    values, documents = gram_eigenvectors(words, _LATENT_DIMENSIONS)
    return (words.T @ documents) / np.sqrt(values)


def ridge_projection(sample: TextSample, vectoriser: Vectoriser, known: Matrix) -> Matrix:
    """Words × dimensions, by ridge regression on the landmarks, whose embeddings are `known`.

    It starts from the embeddings of the words by themselves, which also speak for words that the
    landmarks lack.
    """
    words = sample.vocabulary.weigh(sample.counts[sample.landmarks])
    prior = _word_embeddings(vectoriser, known.shape[1])
    guesses = words @ prior
    scale = (guesses * (known - known.mean(axis=0))).sum() / (np.square(guesses).sum() + 1e-9)
    inverse = ridged_inverse(inner_products(words, words), _RIDGE)
    return scale * prior + words.T @ (inverse @ (known - scale * guesses))


def is_affordable(sample: TextSample) -> bool:
    """Whether the encoder can read more than the landmarks."""
    lengths = input_lengths(sample.tokens)
    return len(lengths) <= sample.most_landmarks or lengths.sum() <= _MOST_TOKENS


def estimated_count(documents: int, landmarks: int) -> int:
    """How many documents `encode_others` leaves to their words: up to half of the others."""
    others = documents - landmarks
    return int(np.clip(others - _WORTH_PREDICTING, 0, others // 2))


def encode_others(
    sample: TextSample,
    vectoriser: Vectoriser,
    known: Encodings,
    progress: Progress,
    earlier: Sequence[Encodings],
) -> Vectors:
    """Every document's vectors, given the landmarks' encodings.

    Of many documents, those whose words show them to be most like a landmark are not encoded.
    """
    words, landmarks = sample.vocabulary.weigh(sample.counts), known.embeddings
    embeddings = np.zeros((len(sample.tokens), landmarks.shape[1]), np.float32)
    keys = np.zeros(len(sample.tokens), np.uint64)
    embeddings[sample.landmarks], keys[sample.landmarks] = known
    others = np.setdiff1d(np.flatnonzero(sample.tokens.has_words), sample.landmarks)
    if estimated := estimated_count(len(others) + len(landmarks), len(landmarks)):
        projection = ridge_projection(sample, vectoriser, landmarks)
        embeddings[others] = unit_rows(words[others] @ projection)
        parts = np.array_split(others, len(others) // _ROWS_AT_ONCE + 1)
        nearest = np.concatenate([(embeddings[part] @ landmarks.T).max(axis=1) for part in parts])
        others = others[np.argsort(-nearest, kind="stable")[estimated:]]
    if len(others := np.union1d(others, np.flatnonzero(sample.tokens.only_light_words))):
        tokens = sample.tokens.select(others)
        embeddings[others], keys[others] = vectoriser.encode(tokens, progress, [known, *earlier])
    return Vectors(sample.counts, words, embeddings, keys)


def _word_embeddings(vectoriser: Vectoriser, dimensions: int) -> Matrix:
    """The encodings of the commonest words, centred. Zeros if no encoder is used."""
    vocabulary = vectoriser.vocabulary
    embeddings = np.zeros((len(vocabulary.idf), dimensions), np.float32)
    if vectoriser.encoded:
        common = np.argsort(vocabulary.idf, kind="stable")[:_ENCODED_WORDS]
        own = load_encoder(vectoriser.encoder).together([vocabulary.spellings[w] for w in common])
        embeddings[common] = own - own.mean(axis=0)
    return embeddings
