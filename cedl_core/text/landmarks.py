"""Picks the documents that a method is fitted on."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, dense
from cedl_core.corpus.duplicates import near_copies, originals_of

_COMPARED = 2000
_SHARE_OF_A_TOPIC = 0.1
_NEIGHBOURS = 5
_SHARE_OF_A_CROWD = 0.03
_RAREST_MARK, _COMMONEST_MARK = 0.001, 0.012
_LANDMARKS_A_MARK, _USERS_A_MARK = 200, 15
_SPARE_FOR_COPIES, _MOST_DRAWS = 1.25, 6


def choose_landmarks(words: csr_array, most: int) -> Indices:
    """Rows of `words` (tf-idf, in random order), without near-copies and with no topic missed."""
    waiting = np.arange(words.shape[0])
    if len(waiting) > most:
        users = words.tocsc()
        leading = [users[:, [word]].indices[-_USERS_A_MARK:] for word in marker_words(words, most)]
        waiting = pd.unique(np.concatenate([*leading, waiting]))
    chosen = waiting[:0]
    for _ in range(_MOST_DRAWS):
        drawn, waiting = np.split(waiting, [int(_SPARE_FOR_COPIES * most) - len(chosen)])
        chosen = np.append(chosen, drawn)
        chosen = chosen[~near_copies(words[chosen])]
        if len(chosen) >= most or not len(waiting):
            break
    return np.sort(chosen[:most])


def marker_words(words: csr_array, landmarks: int) -> Indices:
    """The columns of the words that best mark a small topic, strongest first.

    Such a word is neither rare nor common, and few other documents resemble those that use it.
    """
    rows, users = words.shape[0], words.sign().tocsc()
    counts = np.diff(users.indptr)
    loneliness = 0.5 - np.argsort(np.argsort(_crowding(words), kind="stable")) / rows
    marks = np.flatnonzero((counts >= _RAREST_MARK * rows) & (counts <= _COMMONEST_MARK * rows))
    strengths = (users.T @ loneliness)[marks] / np.sqrt(counts[marks])
    return marks[np.argsort(-strengths, kind="stable")[: landmarks // _LANDMARKS_A_MARK]]


def _crowding(words: csr_array) -> Matrix:
    """How like each row its neighbours are, less the nearest, which a small topic supplies."""
    sample = csr_array(words[:_COMPARED].T)
    crowd = max(int(_SHARE_OF_A_CROWD * sample.shape[1]), 1)
    parts = (words[start : start + _COMPARED] for start in range(0, words.shape[0], _COMPARED))
    nearest = (np.sort(dense(part @ sample))[:, -crowd:] for part in parts)
    return np.concatenate([each[:, : crowd - crowd // 3].mean(axis=1) for each in nearest])


def much_repeated(words: csr_array, copies: Indices, landmarks: Indices) -> Indices:
    """The positions of the landmarks that, with their copies and near-copies, make a topic."""
    others = np.setdiff1d(np.arange(min(len(copies), _COMPARED)), landmarks)
    originals = originals_of(words[others], words[landmarks])
    originals = originals[originals >= 0]
    near = np.bincount(originals, minlength=len(landmarks)) * max(1, len(copies) / _COMPARED)
    rows = copies[landmarks] + near
    return np.flatnonzero(rows >= _SHARE_OF_A_TOPIC * copies[np.diff(words.indptr) > 0].sum())


def isolated(similarity: Matrix) -> np.ndarray:
    """The tenth of the landmarks whose nearest neighbours are least like them."""
    nearest = np.sort(similarity, axis=1)[:, -1 - _NEIGHBOURS : -1].mean(axis=1)
    return nearest <= np.quantile(nearest, 0.1)
