"""What the methods know about a corpus's texts, or about some of its rows."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.garbage import without_garbage_collection
from cedl_core.runtime.progress import Progress
from cedl_core.settings import Settings
from cedl_core.text.documents import Documents, distinct_documents
from cedl_core.text.embeddings.encoder import is_english_encoder, load_encoder, loading_meanwhile
from cedl_core.text.embeddings.projection import (
    encode_others,
    is_affordable,
    latent_axes,
    ridge_projection,
)
from cedl_core.text.landmarks import choose_landmarks, take_sample
from cedl_core.text.languages import Language
from cedl_core.text.minorities import in_other_words
from cedl_core.text.reading import Reader
from cedl_core.text.tokens import Tokens
from cedl_core.text.vectoriser import Encodings, Vectoriser, Vectors, batches, stack
from cedl_core.text.vocabulary import inverse_document_frequency
from cedl_core.workers import awaited, meanwhile

_NOT_ENGLISH = (
    "The texts are in {}, so they were clustered on words only: the built-in sentence encoder "
    "reads English. A multilingual one can be chosen in the settings."
)
_SOME_NOT_ENGLISH = (
    "Some texts are in {}. The built-in sentence encoder reads English, so they tend to form "
    "clusters of their own. A multilingual one can be chosen in the settings."
)
_SPEAKERS = (
    "Names that open a line were taken for speakers, and ignored. If they are "
    "subjects, switch on the setting “Read as typed”."
)
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 150, 400
_DOCUMENTS_A_LANDMARK = 2
"""With fewer, the whole result follows too soon for an early one to be of use."""


@dataclass(frozen=True, eq=False)
class Features:
    documents: Documents
    vectoriser: Vectoriser
    vectors: Vectors
    """One row for each distinct document. See `of_rows`."""
    landmarks: Indices
    """The documents that methods are fitted on, in ascending order."""
    landmark_vectors: Vectors
    """Their embeddings are the encoder's, even where those in `vectors` are projected."""
    landmark_tokens: Tokens
    notes: tuple[str, ...] = ()

    def of_rows(self, rows: Indices) -> Vectors:
        return self.vectors.select(self.documents.of_row[rows])

    def covering(self, texts: Sequence[str]) -> "Features":
        """For these texts, which start with the old. The landmarks and old vectors stay."""
        documents = distinct_documents(texts, preferred=self.documents.rows)
        kept = documents.of_row[self.documents.rows]
        fresh = np.setdiff1d(np.arange(len(documents)), kept)
        added = self.vectoriser.transform([texts[row] for row in documents.rows[fresh]])
        vectors = stack([self.vectors, added]).select(np.argsort(np.append(kept, fresh)))
        return replace(self, documents=documents, vectors=vectors, landmarks=kept[self.landmarks])

    @property
    def encodings(self) -> Encodings:
        """Of the documents that the encoder has read."""
        is_whole = self.vectoriser.projection is None
        return (self.vectors if is_whole else self.landmark_vectors).encodings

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
    # Saved maps are found by these, so a setting that is off adds nothing.
    as_typed = ["as typed"] * settings.as_typed
    return (settings.preset, settings.landmarks, *reading, examples, *as_typed)


@without_garbage_collection()
def build_features(
    texts: Sequence[str],
    documents: Documents,
    settings: Settings,
    progress: Progress,
    embeddings: Matrix | None = None,
    all_landmarks: bool = False,
    earlier: Sequence[Features] = (),
    early: Callable[[Features], None] | None = None,
    while_encoding: Callable[[Features], object] | None = None,
) -> Features:
    """Learn from a sample of the documents, then read the rest in the same way.

    `embeddings` has a row for each input row, and stands in for the encoder. What the encoder
    read for any of the `earlier` features, it does not read again. Where most documents are no
    landmarks, `early` is given the features of the landmarks as soon as they are known.
    `while_encoding` is given them before that, on another thread and without their embeddings.
    """
    distinct = [texts[row] for row in documents.rows.tolist()]
    wanted = settings.uses_encoder and embeddings is None
    with loading_meanwhile(wanted and not settings.encoder):
        sample = take_sample(distinct, documents, settings, all_landmarks)
    language, tokens = sample.tokens.language, sample.tokens.select(sample.landmarks).compacted()
    encoded = wanted and (language.is_english or not is_english_encoder(settings.encoder))
    vectoriser = Vectoriser(sample.reader, sample.vocabulary, encoded, settings.encoder)
    notes = _reading_notes(sample.reader, wanted, settings)
    if encoded and len(language.codes) > 1 and is_english_encoder(settings.encoder):
        foreign = sample.counts[sample.landmarks[in_other_words(tokens)]]
        axes = latent_axes(sample.vocabulary.weigh(foreign)) if foreign.nnz else None
        vectoriser = replace(vectoriser, minority_axes=axes)
    landmarks = sample.documents[sample.landmarks]
    alike = (each for each in earlier if each.vectoriser.encoder == settings.encoder)
    reused = [each.encodings for each in alike if each.vectoriser.encoded]
    counts = sample.counts[sample.landmarks]
    words = sample.vocabulary.weigh(counts)

    def alone(vectoriser: Vectoriser, own: Vectors) -> Features:
        every = np.arange(len(own))
        return Features(documents.select(landmarks), vectoriser, own, every, own, tokens)

    def encode_landmarks() -> Encodings:
        with ThreadPoolExecutor(1) as pool:
            if while_encoding:
                unencoded = Vectors(counts, words, np.zeros((len(landmarks), 0), np.float32))
                pool.submit(while_encoding, alone(vectoriser, unencoded))
            return vectoriser.encode(tokens, progress, reused)

    def of_landmarks(vectoriser: Vectoriser, known: Encodings | None) -> Vectors:
        own = Vectors(counts, words, *known) if known else vectoriser.of_counts(counts)
        if early and len(documents) >= _DOCUMENTS_A_LANDMARK * len(own) > 0:
            early(alone(vectoriser, own))
        return own

    if encoded:
        load_encoder(settings.encoder, progress)
    if encoded and len(sample.documents) == len(distinct) and is_affordable(sample):
        known = encode_landmarks()
        own = of_landmarks(vectoriser, known)
        vectors = encode_others(sample, vectoriser, known, progress, reused)
        return Features(documents, vectoriser, vectors, landmarks, own, tokens, notes)

    given = None if embeddings is None else unit_rows(embeddings[documents.rows])
    no_keys = np.zeros(len(landmarks), np.uint64)
    supplied = None if given is None else Encodings(given[landmarks], no_keys)
    rest = np.setdiff1d(np.arange(len(distinct)), sample.documents)
    parts = batches([distinct[each] for each in rest]) if len(rest) else []
    # Reading holds Python's lock and encoding does not, so they share the cores well.
    with meanwhile(vectoriser.count, parts) as pending:
        first = encode_landmarks() if encoded else supplied
        if first:
            projection = ridge_projection(sample, vectoriser, first.embeddings)
        else:
            projection = latent_axes(
                sample.vocabulary.weigh(sample.counts)[sample.tokens.has_words]
            )
        counted, order = [sample.counts], np.argsort(np.concatenate([sample.documents, rest]))
        del sample  # Its tokens are large.
        vectoriser = replace(vectoriser, projection=projection)
        own = of_landmarks(vectoriser, first)
        counted += awaited(pending, len(parts), progress, "Reading the other documents")
    vectors = vectoriser.of_counts(vstack(counted, format="csr")[order])
    del counted
    if given is not None:
        vectors = replace(vectors, embeddings=given * (np.diff(vectors.counts.indptr)[:, None] > 0))
    return Features(documents, vectoriser, vectors, landmarks, own, tokens, notes)


def _reading_notes(reader: Reader, wants_encoder: bool, settings: Settings) -> tuple[str, ...]:
    language, notes = reader.language, []
    if wants_encoder and is_english_encoder(settings.encoder) and language.code != "en":
        others = Language("+".join(code for code in language.codes if code != "en"))
        said = _SOME_NOT_ENGLISH if language.is_english else _NOT_ENGLISH
        notes.append(said.format((others if language.is_english else language).name))
    if reader.names and reader.names.speakers:
        notes.append(_SPEAKERS)
    return tuple(notes)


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
        embeddings[fresh] = whole.vectoriser.encode(tokens.select(fresh)).embeddings
        own = replace(own, embeddings=embeddings)
    return Features(documents, vectoriser, vectors, landmarks, own, tokens)
