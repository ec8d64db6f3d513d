"""Everything that the methods need to know about a corpus's texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.errors import CedlError
from cedl_core.progress import Progress
from cedl_core.settings import Settings
from cedl_core.text.boilerplate import find_boilerplate, ignore
from cedl_core.text.cleaning import clean
from cedl_core.text.documents import Documents
from cedl_core.text.encoder import MOST_TOKENS, load_encoder
from cedl_core.text.landmarks import choose_landmarks
from cedl_core.text.languages import Language, detect_language
from cedl_core.text.projection import imitation, latent_axes
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.vectoriser import Vectoriser, Vectors, batches
from cedl_core.text.vocabulary import learn_vocabulary

_SURVEYED_DOCUMENTS = 40_000
_SURVEYED_CHARACTERS = 25_000_000
_ENCODER_BUDGET = 200_000
"""Tokens. In a corpus with more, the encoder reads only the landmarks."""
_LANDMARKS = {"default": 3000, "paper": 1500}


@dataclass(frozen=True, eq=False)
class Features:
    documents: Documents
    vectoriser: Vectoriser
    vectors: Vectors
    """One row a distinct document. See `of_rows`."""
    landmarks: Indices
    """The documents that methods are fitted on, rising."""
    landmark_vectors: Vectors
    """With their real encodings, even where `vectors` has estimates."""
    landmark_tokens: Tokens
    notes: tuple[str, ...] = ()

    def of_rows(self, rows: Indices) -> Vectors:
        return self.vectors.select(self.documents.of_row[rows])

    @property
    def landmark_rows(self) -> Indices:
        """An input row for each landmark."""
        return self.documents.rows[self.landmarks]

    @property
    def landmark_copies(self) -> Indices:
        return self.documents.copies[self.landmarks]


def text_settings(settings: Settings) -> tuple[object, ...]:
    """The settings that `build_features` depends on."""
    examples = tuple(seed.examples for seed in settings.seeds if seed.examples)
    reading = (settings.language, settings.stop_words, settings.uses_encoder, settings.encoder)
    return (settings.preset, settings.landmarks, *reading, examples)


def build_features(
    texts: Sequence[str],
    documents: Documents,
    settings: Settings,
    progress: Progress,
    embeddings: Matrix | None = None,
    all_landmarks: bool = False,
) -> Features:
    """Learn from a survey of the documents, then read the rest in the same way.

    `embeddings` has one row an input row, and stands in for the encoder.
    """
    distinct = [texts[row] for row in documents.rows.tolist()]
    examples = documents.find([text for seed in settings.seeds for text in seed.examples])
    surveyed = np.union1d(_surveyed(distinct), examples[examples >= 0])
    if all_landmarks:
        surveyed = np.arange(len(distinct))
    tokens, ignored = _survey([distinct[each] for each in surveyed], settings)
    wordy = np.flatnonzero(tokens.has_words)
    vocabulary = learn_vocabulary(tokens.select(wordy))
    counts = vocabulary.count(tokens)
    words = vocabulary.weigh(counts)
    most = len(wordy) if all_landmarks else settings.landmarks or _LANDMARKS[settings.preset]
    chosen = wordy if all_landmarks else wordy[choose_landmarks(words[wordy], most)]
    chosen = np.union1d(chosen, wordy[np.isin(surveyed[wordy], examples)])

    wanted = settings.uses_encoder and embeddings is None
    encoded = wanted and (tokens.language.is_english or settings.encoder is not None)
    vectoriser = Vectoriser(tokens.language, ignored, vocabulary, encoded, settings.encoder, None)
    if encoded:
        load_encoder(settings.encoder, progress)
    if encoded and len(surveyed) == len(distinct) and _affordable(tokens, most):
        vectors = vectoriser.of_tokens(tokens, progress)
        own = vectors.select(chosen)
        return Features(documents, vectoriser, vectors, chosen, own, tokens.select(chosen))

    known = None
    if embeddings is not None:
        known = unit_rows(embeddings[documents.rows[surveyed[chosen]]])
    elif encoded:
        known = vectoriser.of_tokens(tokens.select(chosen), progress).meanings
    projection = latent_axes(words[wordy]) if known is None else imitation(words[chosen], known)
    vectoriser = replace(vectoriser, projection=projection)
    rest = np.setdiff1d(np.arange(len(distinct)), surveyed)
    parts = batches([distinct[each] for each in rest], progress)
    counted = [counts, *(vocabulary.count(vectoriser.read(part)) for part in parts)]
    order = np.argsort(np.concatenate([surveyed, rest]))
    vectors = vectoriser.of_counts(vstack(counted, format="csr")[order])
    if embeddings is not None:
        has_words = np.diff(vectors.counts.indptr)[:, None] > 0
        vectors = replace(vectors, meanings=unit_rows(embeddings[documents.rows]) * has_words)
    own = vectors.select(surveyed[chosen])
    own = own if known is None else replace(own, meanings=known)
    notes = (_NOT_ENGLISH.format(tokens.language.code),) if wanted and not encoded else ()
    return Features(
        documents, vectoriser, vectors, surveyed[chosen], own, tokens.select(chosen), notes
    )


_NOT_ENGLISH = (
    "The texts are not all English ({}), so they were clustered on words only. A multilingual "
    "sentence encoder can be chosen in the settings."
)


def _surveyed(texts: Sequence[str]) -> Indices:
    characters = np.cumsum([len(text) for text in texts[:_SURVEYED_DOCUMENTS]])
    count = max(int(np.searchsorted(characters, _SURVEYED_CHARACTERS)), _LANDMARKS["default"])
    return np.arange(min(count, len(texts)))


def _survey(texts: Sequence[str], settings: Settings) -> tuple[Tokens, tuple[str, ...]]:
    cleaned = [clean(text) for text in texts]
    language = Language(settings.language) if settings.language else detect_language(cleaned)
    tokens = tokenise(cleaned, language)
    if not tokens.has_words.any():
        raise CedlError("No text has a word to cluster on, only blanks, numbers or stop words.")
    ignored = settings.stop_words
    if not settings.as_published:
        ignored += find_boilerplate(tokens.select(np.flatnonzero(tokens.has_words)))
    tokens = ignore(tokens, ignored)
    if not tokens.has_words.any():
        raise CedlError("The stop list (stop_words) leaves no word to cluster on. Shorten it.")
    return tokens, ignored


def _affordable(tokens: Tokens, landmarks: int) -> bool:
    lengths = np.diff(tokens.starts)[tokens.has_words]
    return len(lengths) <= landmarks or np.minimum(lengths, MOST_TOKENS).sum() <= _ENCODER_BUDGET
