"""What a baseline can use as a label: the shared pool of phrases, and single words."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, hstack, vstack

from cedl_core.arrays import Indices, Matrix
from cedl_core.clustering import Cluster
from cedl_core.labelling.usage import ClusterUsage
from cedl_core.preparation import Prepared

OTHER = "Other"
_MOST_PHRASES, _RUNNERS_UP, _CONSIDERED = 5, 8, 40


@dataclass(frozen=True, eq=False)
class Terms:
    """Lingo's X_c, phrases first."""

    words: csr_array
    """Terms × words: tf-idf, in rows of unit length."""
    uses: csr_array
    """Landmarks × terms: how often each occurs, variants included."""
    is_phrase: NDArray[np.bool_]
    origins: Indices
    """Each one's number for `ClusterUsage.term`."""

    @property
    def lengths(self) -> Indices:
        return np.diff(self.words.indptr)

    def described(
        self, number: int, label: int | None, scores: Matrix, usage: ClusterUsage, taken: Set[str]
    ) -> Cluster:
        """A cluster with the terms that score next best. Its phrases share no word.

        If the label would mislead, or is `taken` once reworded, the next best stands in.
        """
        best = np.argsort(-scores, kind="stable")[:_CONSIDERED]
        ranked = [*([] if label is None else [label]), *best[scores[best] > 0].tolist()]
        texts = {term: usage.term(self.origins[term]).text for term in ranked}
        texts = {term: text for term, text in texts.items() if text}
        name, said = OTHER, set()
        if label is not None:
            first = next((term for term in texts if texts[term].casefold() not in taken), None)
            name = f"cluster {number}" if first is None else texts[first]
            said = set() if first is None else set(self.words[[first]].indices)
        others = {text: term for term, text in texts.items() if text != name}
        phrases = []
        for text, term in others.items():
            if said.isdisjoint(words := self.words[[term]].indices):
                phrases.append(text)
                said.update(words)
        return Cluster(number, name, tuple(phrases[:_MOST_PHRASES]), tuple(others)[:_RUNNERS_UP])


def terms_for(prepared: Prepared) -> Terms:
    return prepared.phrase_stage.then("Listing labels").get(lambda: _terms(prepared))


def _terms(prepared: Prepared) -> Terms:
    candidates, features = prepared.candidates, prepared.features
    spellings = features.vectoriser.vocabulary.spellings
    texts = (*candidates.pool.texts, *spellings)
    words = vstack([candidates.vectors.words, eye_array(len(spellings), dtype=np.float32)], "csr")
    uses = hstack([candidates.counts, features.landmark_vectors.counts], "csr")
    kept = _distinct(texts, words)
    return Terms(words[kept], uses[:, kept], kept < len(candidates), kept)


def _distinct(texts: tuple[str, ...], words: csr_array) -> Indices:
    """The first term of each spelling and of each set of words."""
    seen: set[object] = {OTHER.casefold(), ()}
    kept: list[int] = []
    for term, columns in enumerate(np.split(words.indices, words.indptr[1:-1])):
        names = texts[term].casefold(), tuple(sorted(columns.tolist()))
        if seen.isdisjoint(names) or (len(texts) == term + 1 and not kept):
            kept.append(term)
            seen.update(names)
    return np.array(kept, np.int64)


def best_labels(scores: Matrix, distinct: bool) -> Indices:
    """Each topic's best term. If `distinct`, the surest topics choose first and none shares."""
    labels = scores.argmax(axis=1)
    if distinct:
        free = np.ones(scores.shape[1], bool)
        for topic in np.argsort(-scores.max(axis=1), kind="stable"):
            if (scores[topic, free] > 0).any():
                labels[topic] = np.where(free, scores[topic], -1).argmax()
                free[labels[topic]] = False
    return labels
