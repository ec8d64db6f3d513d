"""Picks the documents that a method is fitted on."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, cosine, unit_rows
from cedl_core.kmeans import k_means
from cedl_core.text.projection import latent_axes

_COMPARED = 2000
_SHARE_OF_A_TOPIC = 0.1
_NEIGHBOURS = 5
_STRATA = 80
_LEAST_SHARE = 0.008
_NEAR_COPY = 0.8
_FEWEST_WORDS_OF_A_COPY = 8
"""Short texts that share most of their words may still differ in what matters."""


def choose_landmarks(words: csr_array, most: int) -> Indices:
    """Rows of `words` (tf-idf, in random order), without near-copies and with no topic missed."""
    candidates = np.arange(words.shape[0])
    if len(candidates) > most:
        candidates = _stratified(words)[: 2 * most]
    distinct = candidates[~_near_copies(words[candidates])]
    return np.sort(distinct[:most])


def _stratified(words: csr_array) -> Indices:
    """Rough clusters each get their share of the first rows, and a small one gets extra."""
    strata = k_means(unit_rows(words @ latent_axes(words)), _STRATA, seed=0, starts=1, rounds=10)
    quotas = np.maximum(np.bincount(strata) / len(strata), _LEAST_SHARE)
    turns = pd.Series(strata).groupby(strata).cumcount().to_numpy()
    return np.argsort((turns + 0.5) / quotas[strata], kind="stable")


def _near_copies(words: csr_array) -> np.ndarray:
    """Which documents repeat nearly all the words of an earlier one."""
    long = np.flatnonzero(np.diff(words.indptr) >= _FEWEST_WORDS_OF_A_COPY)
    word_sets = words[long].sign()
    is_copy = np.zeros(words.shape[0], bool)
    is_copy[long] = np.tril(cosine(word_sets, word_sets) >= _NEAR_COPY, -1).any(axis=1)
    return is_copy


def much_repeated(words: csr_array, copies: Indices, landmarks: Indices) -> Indices:
    """The positions of the landmarks that, with their copies and near-copies, make a topic."""
    others = np.setdiff1d(np.arange(min(len(copies), _COMPARED)), landmarks)
    originals = originals_of(words[others], words[landmarks])
    originals = originals[originals >= 0]
    near_copies = np.bincount(originals, minlength=len(landmarks)) * max(1, len(copies) / _COMPARED)
    rows = copies[landmarks] + near_copies
    return np.flatnonzero(rows >= _SHARE_OF_A_TOPIC * copies[np.diff(words.indptr) > 0].sum())


def originals_of(words: csr_array, originals: csr_array) -> Indices:
    """For each row of `words`, the row of `originals` that it nearly copies, or -1."""
    alike = cosine(words.sign(), originals.sign())
    is_copy = (alike.max(axis=1) >= _NEAR_COPY) & (np.diff(words.indptr) >= _FEWEST_WORDS_OF_A_COPY)
    return np.where(is_copy, alike.argmax(axis=1), -1)


def isolated(similarity: Matrix) -> np.ndarray:
    """The tenth of the landmarks whose nearest neighbours are least like them."""
    nearest = np.sort(similarity, axis=1)[:, -1 - _NEIGHBOURS : -1].mean(axis=1)
    return nearest <= np.quantile(nearest, 0.1)
