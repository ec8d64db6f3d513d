"""The three input matrices: S_dd, S_pp and S_dp (Eq. 2–4)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from cedl_core.arrays import Indices, Matrix, centred, cosine, dense
from cedl_core.text.candidates import Candidates
from cedl_core.text.vectoriser import Vectors
from cedl_core.text.vocabulary import inverse_document_frequency, tf_idf

_DOCUMENT_LEAD = 4.0
"""How much wider the default preset spreads S_dd than S_dp, before w1–w3."""


@dataclass(frozen=True, eq=False)
class Links:
    document_document: Matrix
    phrase_phrase: Matrix
    document_phrase: Matrix

    def among(self, objects: Indices) -> "Links":
        """`objects` rise, and count the documents before the phrases."""
        count = len(self.document_document)
        documents, phrases = objects[objects < count], objects[objects >= count] - count
        return Links(
            self.document_document[documents][:, documents],
            self.phrase_phrase[phrases][:, phrases],
            self.document_phrase[documents][:, phrases],
        )


def published_links(words: csr_array, phrase_words: csr_array, phrases: csr_array) -> Links:
    """Eq. 2–4, from the tf-idf matrices X_dw, X_pw and X_dp."""
    both = csr_array(hstack([words, phrases]))
    return Links(cosine(both, both), *_phrase_links(words, phrase_words, phrases))


def word_links(documents: Vectors, candidates: Candidates, idf: Matrix) -> Links:
    """The paper preset's links."""
    words = tf_idf(documents.counts, idf)
    return published_links(words, candidates.vectors.words, phrase_weights(candidates))


def meaning_links(documents: Vectors, candidates: Candidates, kernel: Matrix) -> Links:
    """The default preset's: Eq. 2 and 4 plus cosines of meanings, and the kernel as S_dd."""
    between, across = _phrase_links(
        documents.words, candidates.vectors.words, phrase_weights(candidates)
    )
    phrases = centred(candidates.vectors.meanings)
    between += phrases @ phrases.T
    across += centred(documents.meanings) @ phrases.T
    spread = np.sqrt(max(np.square(kernel).mean() - 1 / len(kernel), 1e-6))
    scale = _DOCUMENT_LEAD * across.std() / spread if across.any() else 1.0
    return Links(kernel * np.float32(scale), between, across)


def phrase_weights(candidates: Candidates) -> csr_array:
    """X_dp."""
    return tf_idf(candidates.counts, inverse_document_frequency(candidates.counts))


def _phrase_links(
    words: csr_array, phrase_words: csr_array, phrases: csr_array
) -> tuple[Matrix, Matrix]:
    holders = csr_array(phrases.sign().T)
    between = cosine(phrase_words, phrase_words) + cosine(holders, holders)
    across = dense(phrases) / phrases.data.max(initial=1e-9) + cosine(words, phrase_words)
    return between, across
