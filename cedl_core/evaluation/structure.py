"""Whether a corpus has any topics at all.

Every method finds clusters in word salad, and some of them are stable. What salad lacks is
words that keep each other's company, so the corpus is set against itself with its words dealt
out again at random.
"""

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, dense, unit_rows
from cedl_core.progress import Progress, Step, silent

_MOST_DOCUMENTS, _FEWEST_DOCUMENTS = 1000, 30
_FEWEST_WORDS = 3
_DEALS = 12
_LEAST_EXCESS, _LEAST_DEVIATIONS = 0.04, 3.5


def has_structure(counts: csr_array, progress: Progress = silent) -> bool | None:
    """`counts` is documents × words. None where they are too few or too short to tell."""
    cells = counts[:_MOST_DOCUMENTS].tocoo()
    if cells.shape[0] < _FEWEST_DOCUMENTS or cells.nnz < _FEWEST_WORDS * cells.shape[0]:
        return None
    documents, words = (np.repeat(each, cells.data.astype(int)) for each in cells.coords)
    chance, dealt = np.random.default_rng(0), []
    for deal in range(_DEALS):
        progress(Step("Comparing with shuffled words", deal / _DEALS))
        dealt.append(_company(chance.permutation(documents), words))
    excess = _company(documents, words) - np.mean(dealt)
    return bool(excess > max(_LEAST_EXCESS * np.mean(dealt), _LEAST_DEVIATIONS * np.std(dealt)))


def _company(documents: Indices, words: Indices) -> float:
    """The squared cosines between documents, over what they would be if no two shared two words."""
    held = csr_array((np.ones(len(words), np.float32), (documents, words))).sign()
    rarity = np.log((1 + held.shape[0]) / (1 + held.sum(axis=0)))
    weights = unit_rows(csr_array(held * rarity))
    cosines, one_word = dense(weights @ weights.T), dense(weights**2 @ (weights**2).T)
    np.fill_diagonal(cosines, 0)
    np.fill_diagonal(one_word, 0)
    cosines -= cosines.mean(axis=0)
    cosines -= cosines.mean(axis=1, keepdims=True)
    return float((cosines**2).sum() / max(one_word.sum(), 1e-9))
