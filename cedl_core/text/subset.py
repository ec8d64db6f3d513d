"""The features of some of a corpus's rows, from those of the whole: little is read again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.runtime.errors import CedlError
from cedl_core.text.documents import distinct_documents
from cedl_core.text.embeddings.projection import latent_axes
from cedl_core.text.features import Features
from cedl_core.text.landmarks import choose_landmarks
from cedl_core.text.vectoriser import Vectors
from cedl_core.text.vocabulary import inverse_document_frequency

_FEWEST_LANDMARKS, _MOST_LANDMARKS = 150, 400


def features_of_part(whole: Features, texts: Sequence[str], rows: Indices) -> Features:
    """Words are weighed afresh, so that what all these rows share counts for little."""
    documents = distinct_documents([texts[row] for row in rows])
    own_rows = rows[documents.rows]
    known = whole.of_rows(own_rows)
    wordy = np.flatnonzero(np.diff(known.counts.indptr))
    if not len(wordy):
        raise CedlError("None of these documents has a word to cluster on.")
    idf = inverse_document_frequency(known.counts[wordy])
    vocabulary = replace(whole.vectoriser.vocabulary, idf=idf)
    vectoriser = replace(whole.vectoriser, vocabulary=vocabulary)
    vectors = Vectors(known.counts, vocabulary.weigh(known.counts), known.embeddings)
    if not vectoriser.encoded:
        vectoriser = replace(vectoriser, projection=latent_axes(vectors.words[wordy]))
        vectors = vectoriser.of_counts(known.counts)

    # The landmarks of the whole come first, since their encodings are real.
    position = np.full(len(whole.documents), -1)
    position[whole.landmarks] = np.arange(len(whole.landmarks))
    position = position[whole.documents.of_row[own_rows]]
    count = int(np.clip(np.count_nonzero(position >= 0), _FEWEST_LANDMARKS, _MOST_LANDMARKS))
    first = wordy[np.argsort(position[wordy] < 0, kind="stable")][:count]
    landmarks = np.sort(first[choose_landmarks(vectors.words[first], count)])
    if (position[landmarks] >= 0).all():
        tokens = whole.landmark_tokens.select(position[landmarks]).compacted()
    else:
        tokens = vectoriser.read([texts[row] for row in own_rows[landmarks]])
    own = vectors.select(landmarks)
    if vectoriser.encoded and vectoriser.projection is not None:
        embeddings = whole.landmark_vectors.embeddings[position[landmarks]]
        fresh = np.flatnonzero(position[landmarks] < 0)
        embeddings[fresh] = whole.vectoriser.encode(tokens.select(fresh))
        own = replace(own, embeddings=embeddings)
    return Features(documents, vectoriser, vectors, landmarks, own, tokens)
