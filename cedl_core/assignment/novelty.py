"""Whether a document is too unlike the known ones to belong in any of their clusters.

Each known document is measured against the others, which shows how an ordinary new one would
fare. Every new document is then measured alone, whatever is sent with it.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from cedl_core.arrays import Flags, Indices, Matrix, Rows, dense, membership
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.text.vectoriser import Vectoriser, Vectors, batches
from cedl_core.text.vocabulary import Vocabulary, tf_idf

_DOUBTFUL, _NOVEL = (0.04, 0.7), (0.002, 0.5)
"""A document is an outlier if its measures sum to less than this quantile of the known ones', and
one is under this share of its median. In a corpus of tight topics, even the worst few fit well."""
_NEIGHBOURS = 5
_ROWS_AT_ONCE = 2048

Measure = tuple[Matrix, Matrix]
"""How well the known documents fit, each left out, and how well the new ones do."""


def novelty(
    vectoriser: Vectoriser,
    ridge: KernelRidge,
    groups: Indices,
    known_texts: Sequence[str],
    new: Vectors,
    new_texts: Sequence[str],
) -> tuple[Flags, Flags]:
    """Which new documents fit no group, and which fit poorly. `ridge` has the known ones."""
    known_words, _ = _diluted_words(vectoriser, known_texts)
    words, has_words = _diluted_words(vectoriser, new_texts)
    measures = [_word_specificity(known_words, groups, words)]
    if vectoriser.projection is None:
        measures.append(_closeness(ridge.vectors.embeddings, new.embeddings))
    else:  # Embeddings estimated from the known words hide the unknown ones.
        measures.append(_closeness(known_words, words))
    if vectoriser.encoded:
        usual, found = ridge.held_out_memberships(groups), ridge.classifier(groups).memberships(new)
        measures.append((usual.max(axis=1), found.max(axis=1)))
    is_novel = _outliers(measures, *_NOVEL) | ~new.embeddings.any(axis=1)
    return has_words & is_novel, has_words & _outliers(measures, *_DOUBTFUL)


def _outliers(measures: Sequence[Measure], quantile: float, of_median: float) -> Flags:
    spreads = [max(float(known.std()), 0.02) for known, _ in measures]
    usual, found = (
        sum(each[side] / spread for each, spread in zip(measures, spreads, strict=True))
        for side in (0, 1)
    )
    low = [new < of_median * np.median(known) for known, new in measures]
    return (found < np.quantile(usual, quantile)) & np.any(low, axis=0)


def _closeness(known: Rows, new: Rows) -> Measure:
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


def _word_specificity(known: csr_array, groups: Indices, new: csr_array) -> Measure:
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


def _diluted_words(vectoriser: Vectoriser, texts: Sequence[str]) -> tuple[csr_array, Flags]:
    """tf-idf in which unknown words dilute the known ones, and which texts have any word."""
    vocabulary, words, has_words = vectoriser.vocabulary, [], []
    for tokens in map(vectoriser.read, batches(texts)):
        weights = tf_idf(vocabulary.count(tokens), vocabulary.idf)
        said = {lemma for word in tokens.words for lemma in word.counted}
        lemmas = tuple(sorted(said - vocabulary.columns.keys()))
        rarest = np.full(len(lemmas), vocabulary.idf.max(), np.float32)
        unknown = tf_idf(Vocabulary(lemmas, lemmas, rarest).count(tokens), rarest)
        lengths = np.sqrt((weights * weights).sum(axis=1) + (unknown * unknown).sum(axis=1))
        words.append(csr_array(weights * (1 / np.maximum(lengths, 1e-9))[:, None]))
        has_words.append(tokens.has_words)
    return vstack(words, format="csr"), np.concatenate(has_words)
