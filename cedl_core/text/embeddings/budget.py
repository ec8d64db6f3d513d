"""What the encoder reads, since that is most of a run's time. Words predict the rest."""

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership, unit_rows
from cedl_core.kmeans import k_means
from cedl_core.runtime.progress import Progress
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import input_lengths
from cedl_core.text.embeddings.projection import ridge_projection
from cedl_core.text.landmarks import TextSample
from cedl_core.text.vectoriser import Vectoriser, Vectors

_MOST_TOKENS = 200_000
"""In a corpus with more, the encoder reads only the landmarks."""
_ENCODED_WORDS = 2000
_WORTH_PREDICTING = 2000
"""With fewer other documents, encoding them all is as quick."""
_REGIONS = 100


def is_affordable(survey: TextSample) -> bool:
    """Whether the encoder can read more than the landmarks."""
    lengths = input_lengths(survey.tokens)
    return len(lengths) <= survey.most_landmarks or lengths.sum() <= _MOST_TOKENS


def estimates_half(documents: int, landmarks: int, most_landmarks: int) -> bool:
    """Whether `encode_survey` leaves half of the other documents to their words."""
    return documents > most_landmarks + _WORTH_PREDICTING and landmarks > _REGIONS


def encode_sample(survey: TextSample, vectoriser: Vectoriser, progress: Progress) -> Vectors:
    """Every document; or, of many, the landmarks and the half whose words leave most doubt."""
    words, wordy = survey.vocabulary.weigh(survey.counts), np.flatnonzero(survey.tokens.has_words)
    is_many = estimates_half(len(wordy), len(survey.landmarks), survey.most_landmarks)
    first = survey.landmarks if is_many else wordy
    known = vectoriser.encode(survey.tokens.select(first), progress)
    embeddings = np.zeros((len(survey.tokens), known.shape[1]), np.float32)
    embeddings[first] = known
    if len(others := np.setdiff1d(wordy, first)):
        projection = ridge_projection(words[first], known, word_embeddings(vectoriser, known))
        embeddings[others] = unit_rows(words[others] @ projection)
        doubtful = others[_by_doubt(embeddings[others], known)[: len(others) // 2]]
        embeddings[doubtful] = vectoriser.encode(survey.tokens.select(doubtful), progress)
    return Vectors(survey.counts, words, embeddings)


def word_embeddings(vectoriser: Vectoriser, known: Matrix) -> Matrix:
    """The encodings of the commonest words, centred. Zeros if `known` is not from the encoder."""
    vocabulary = vectoriser.vocabulary
    embeddings = np.zeros((len(vocabulary.idf), known.shape[1]), np.float32)
    if vectoriser.encoded:
        common = np.argsort(vocabulary.idf, kind="stable")[:_ENCODED_WORDS]
        own = load_encoder(vectoriser.encoder).together([vocabulary.spellings[w] for w in common])
        embeddings[common] = own - own.mean(axis=0)
    return embeddings


def _by_doubt(predicted: Matrix, landmarks: Matrix) -> Indices:
    """The rows, led by those that lie most evenly between two regions of the landmarks."""
    regions = membership(k_means(landmarks, _REGIONS, seed=0, starts=1, rounds=10))
    nearest = np.sort(predicted @ unit_rows(regions @ landmarks).T, axis=1)[:, -2:]
    return np.argsort(np.ptp(nearest, axis=1), kind="stable")
