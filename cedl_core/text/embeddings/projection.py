"""Embeddings estimated from words, for the texts that the encoder does not read.

Encoding is most of a run's time, so in a large corpus a linear map of the words stands in for it.
"""

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import (
    Indices,
    Matrix,
    dense,
    gram_eigenvectors,
    membership,
    ridged_inverse,
    unit_rows,
)
from cedl_core.kmeans import k_means
from cedl_core.runtime.progress import Progress
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import input_lengths
from cedl_core.text.landmarks import TextSample
from cedl_core.text.vectoriser import Vectoriser, Vectors

_LATENT_DIMENSIONS = 100
_RIDGE = 1.0
_MOST_TOKENS = 200_000
"""In a corpus with more, the encoder reads only the landmarks."""
_ENCODED_WORDS = 2000
_WORTH_PREDICTING = 2000
"""With fewer other documents, encoding them all is as quick."""
_REGIONS = 100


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
    inverse = ridged_inverse(dense(words @ words.T), _RIDGE)
    return scale * prior + words.T @ (inverse @ (known - scale * guesses))


def is_affordable(sample: TextSample) -> bool:
    """Whether the encoder can read more than the landmarks."""
    lengths = input_lengths(sample.tokens)
    return len(lengths) <= sample.most_landmarks or lengths.sum() <= _MOST_TOKENS


def estimates_half(documents: int, landmarks: int, most_landmarks: int) -> bool:
    """Whether `encode_sample` leaves half of the other documents to their words."""
    return documents > most_landmarks + _WORTH_PREDICTING and landmarks > _REGIONS


def encode_sample(sample: TextSample, vectoriser: Vectoriser, progress: Progress) -> Vectors:
    """Every document; or, of many, the landmarks and the half whose words leave most doubt."""
    words = sample.vocabulary.weigh(sample.counts)
    with_words = np.flatnonzero(sample.tokens.has_words)
    is_many = estimates_half(len(with_words), len(sample.landmarks), sample.most_landmarks)
    first = sample.landmarks if is_many else with_words
    known = vectoriser.encode(sample.tokens.select(first), progress)
    embeddings = np.zeros((len(sample.tokens), known.shape[1]), np.float32)
    embeddings[first] = known
    if len(others := np.setdiff1d(with_words, first)):
        projection = ridge_projection(sample, vectoriser, known)
        embeddings[others] = unit_rows(words[others] @ projection)
        doubtful = others[_by_uncertainty(embeddings[others], known)[: len(others) // 2]]
        embeddings[doubtful] = vectoriser.encode(sample.tokens.select(doubtful), progress)
    return Vectors(sample.counts, words, embeddings)


def _word_embeddings(vectoriser: Vectoriser, dimensions: int) -> Matrix:
    """The encodings of the commonest words, centred. Zeros if no encoder is used."""
    vocabulary = vectoriser.vocabulary
    embeddings = np.zeros((len(vocabulary.idf), dimensions), np.float32)
    if vectoriser.encoded:
        common = np.argsort(vocabulary.idf, kind="stable")[:_ENCODED_WORDS]
        own = load_encoder(vectoriser.encoder).together([vocabulary.spellings[w] for w in common])
        embeddings[common] = own - own.mean(axis=0)
    return embeddings


def _by_uncertainty(predicted: Matrix, landmarks: Matrix) -> Indices:
    """The rows, led by those that lie most evenly between two regions of the landmarks."""
    regions = membership(k_means(landmarks, _REGIONS, seed=0, starts=1, rounds=10))
    nearest = np.sort(predicted @ unit_rows(regions @ landmarks).T, axis=1)[:, -2:]
    return np.argsort(np.ptp(nearest, axis=1), kind="stable")
