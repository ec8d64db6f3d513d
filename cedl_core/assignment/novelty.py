"""Whether a document is too unlike the known ones to belong in any of their clusters.

Each known document is measured against the others, which shows how an ordinary newcomer would
fare. Every newcomer is then judged alone, whatever is sent with it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from cedl_core.arrays import Indices, Matrix, Rows, dense, membership
from cedl_core.text.tokens import Tokens
from cedl_core.text.vectoriser import Vectoriser, batches
from cedl_core.text.vocabulary import Vocabulary, tf_idf

DOUBTFUL, NOWHERE = (0.04, 0.7), (0.002, 0.5)
"""Two bars, each a pair. A newcomer is below one if it fits worse than all but the first share of
the known documents, and has a sign under the second share of the usual. That matters in a corpus
of tight topics, where even the worst few fit well."""
_NEIGHBOURS = 5
_ROWS_AT_ONCE = 2048

Sign = tuple[Matrix, Matrix]
"""How well the known documents fit, each left out, and how well the newcomers do."""


def misfits(signs: Sequence[Sign], bar: tuple[float, float]) -> NDArray[np.bool_]:
    rarest, of_usual = bar
    spreads = [max(float(known.std()), 0.02) for known, _ in signs]
    usual, found = (
        sum(sign[side] / spread for sign, spread in zip(signs, spreads, strict=True))
        for side in (0, 1)
    )
    low = [new < of_usual * np.median(known) for known, new in signs]
    return (found < np.quantile(usual, rarest)) & np.any(low, axis=0)


def closeness(known: Rows, new: Rows) -> Sign:
    """The mean cosine with the nearest known documents."""
    count = int(np.clip(known.shape[0] // 10, 1, _NEIGHBOURS))

    def nearest(rows: Rows, left_out: bool) -> Matrix:
        means = np.zeros(rows.shape[0])
        for start in range(0, len(means), _ROWS_AT_ONCE):
            cosines = dense(rows[start : start + _ROWS_AT_ONCE] @ known.T)
            if left_out:
                np.fill_diagonal(cosines[:, start:], 0)
            best = np.partition(cosines, -count, axis=1)[:, -count:]
            means[start : start + _ROWS_AT_ONCE] = best.mean(axis=1)
        return means

    return nearest(known, True), nearest(new, False)


def telling_words(known: csr_array, groups: Indices, new: csr_array) -> Sign:
    """How much of a text's weight lies on words that point to one and the same cluster."""
    holders = dense(membership(groups) @ known.sign())
    shares, totals = np.bincount(groups)[:, None] / len(groups), holders.sum(axis=0)

    def lift(inside: Matrix, everywhere: Matrix) -> Matrix:
        odds = (inside.clip(0) + shares) / (everywhere.clip(0) + 1)
        return (odds - shares).clip(0) / np.maximum(1 - shares, 0.01)

    weights, each = known * known, (np.arange(len(groups)), groups)
    usual = weights @ lift(holders, totals - 1).T
    usual[each] = (weights @ lift(holders - 1, totals - 1).T)[each]
    return usual.max(axis=1), ((new * new) @ lift(holders, totals).T).max(axis=1)


def open_words(vectoriser: Vectoriser, texts: Sequence[str]) -> tuple[csr_array, NDArray[np.bool_]]:
    """tf-idf in which unknown words dilute the known ones, and which texts have any word."""
    words, worded = [], []
    for batch in batches(texts):
        tokens = vectoriser.read(batch)
        words.append(_diluted(vectoriser.vocabulary, tokens))
        worded.append(tokens.has_words)
    return vstack(words, format="csr"), np.concatenate(worded)


def _diluted(vocabulary: Vocabulary, tokens: Tokens) -> csr_array:
    weights = tf_idf(vocabulary.count(tokens), vocabulary.idf)
    said = {lemma for word in tokens.words for lemma in word.counted}
    lemmas = tuple(sorted(said - vocabulary.columns.keys()))
    rarest = np.full(len(lemmas), vocabulary.idf.max(), np.float32)
    unknown = tf_idf(Vocabulary(lemmas, lemmas, rarest).count(tokens), rarest)
    lengths = np.sqrt((weights * weights).sum(axis=1) + (unknown * unknown).sum(axis=1))
    return csr_array(weights * (1 / np.maximum(lengths, 1e-9))[:, None])
