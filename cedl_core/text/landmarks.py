"""Picks the documents that a method is fitted on."""

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, cosine
from cedl_core.text.projection import latent_axes

_NEAR_COPY = 0.8
_FEWEST_WORDS_OF_A_COPY = 8
"""Short texts that share most of their words may still differ in what matters."""


def choose_landmarks(words: csr_array, most: int) -> Indices:
    """Rows of `words` (tf-idf), with near-copies left out and rare topics favoured."""
    candidates = np.arange(words.shape[0])
    if len(candidates) > most:
        candidates = _weighted_order(_leverage(words))[: 2 * most]
    distinct = candidates[~_near_copies(words[candidates])]
    return np.sort(distinct[:most])


def _leverage(words: csr_array) -> Matrix:
    """How much each document holds of a direction that few others share."""
    scores = words @ latent_axes(words)
    shares = scores**2 / np.maximum((scores**2).sum(axis=0), 1e-12)
    return shares.sum(axis=1)


def _weighted_order(leverage: Matrix) -> Indices:
    chances = leverage + leverage.mean()
    return np.argsort(np.random.default_rng(0).exponential(size=len(chances)) / chances)


def _near_copies(words: csr_array) -> np.ndarray:
    """Which documents repeat nearly all the words of an earlier one."""
    long = np.flatnonzero(np.diff(words.indptr) >= _FEWEST_WORDS_OF_A_COPY)
    word_sets = words[long].sign()
    is_copy = np.zeros(words.shape[0], bool)
    is_copy[long] = np.tril(cosine(word_sets, word_sets) >= _NEAR_COPY, -1).any(axis=1)
    return is_copy
