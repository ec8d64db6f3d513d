"""Turns any text into the vectors of a fitted corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.corpus.non_answers import real_answers
from cedl_core.runtime.progress import Progress, silent
from cedl_core.text.boilerplate import ignore
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from cedl_core.text.languages import Language
from cedl_core.text.tokens import Tokens, read
from cedl_core.text.vocabulary import Vocabulary
from cedl_core.workers import spread

_TEXTS_PER_ENCODING = 400
_CHARACTERS_PER_BATCH = 12_000_000


@dataclass(frozen=True, eq=False)
class Vectors:
    """Texts as rows. `words` and `embeddings` have unit length, or none if no word is known."""

    counts: csr_array
    words: csr_array
    """tf-idf."""
    embeddings: Matrix
    """From the encoder, or projected from the words. Without an encoder, LSA."""

    def __len__(self) -> int:
        return len(self.embeddings)

    def select(self, rows: Indices | slice) -> "Vectors":
        return Vectors(self.counts[rows], self.words[rows], self.embeddings[rows])


def stack(parts: Sequence[Vectors]) -> Vectors:
    return Vectors(
        vstack([part.counts for part in parts], format="csr"),
        vstack([part.words for part in parts], format="csr"),
        np.concatenate([part.embeddings for part in parts]),
    )


@dataclass(frozen=True, eq=False)
class Vectoriser:
    language: Language
    ignored: tuple[str, ...]
    """The stop list and the corpus's boilerplate."""
    vocabulary: Vocabulary
    encoded: bool
    """Whether the embeddings are in the encoder's space."""
    encoder: str | None
    projection: Matrix | None = None
    """Words × embedding dimensions, where texts are not encoded one by one."""

    def read(self, texts: Sequence[str]) -> Tokens:
        return ignore(read(real_answers(texts), self.language), self.ignored)

    def count(self, texts: Sequence[str]) -> csr_array:
        return self.vocabulary.count(self.read(texts))

    def transform(self, texts: Sequence[str]) -> Vectors:
        """A text's vectors do not depend on the other texts."""
        return stack([self._separately(self.read(batch)) for batch in batches(texts)])

    def _separately(self, tokens: Tokens) -> Vectors:
        counts = self.vocabulary.count(tokens)
        if self.projection is not None:
            return self.of_counts(counts)
        embeddings = self._encode(encoder_inputs(tokens, self.vocabulary), silent, separately=True)
        embeddings *= tokens.has_words[:, None]
        return Vectors(counts, self.vocabulary.weigh(counts), embeddings)

    def encode(self, tokens: Tokens, progress: Progress = silent) -> Matrix:
        """Faster than `transform`, for a fit. The order of the documents makes no difference."""
        texts = encoder_inputs(tokens, self.vocabulary)
        # Only texts of one length share a call to the encoder.
        order = sorted(range(len(texts)), key=lambda each: (len(texts[each]), texts[each]))
        return self._encode([texts[each] for each in order], progress)[np.argsort(order)]

    def _encode(self, texts: Sequence[str], progress: Progress, separately: bool = False) -> Matrix:
        parts = np.array_split(np.array(texts, object), len(texts) // _TEXTS_PER_ENCODING + 1)
        encode = partial(_encode_part, self.encoder, separately)
        return np.concatenate(spread(encode, parts, progress, "Encoding documents"))

    def of_counts(self, counts: csr_array) -> Vectors:
        words = self.vocabulary.weigh(counts)
        return Vectors(counts, words, unit_rows(words @ self.projection))

    def of_phrases(self, phrases: Sequence[str]) -> Vectors:
        """For phrases and queries, which are short enough to encode whatever the corpus's size."""
        counts = self.vocabulary.count(read(phrases, self.language))
        if not self.encoded:
            return self.of_counts(counts)
        embeddings = load_encoder(self.encoder).together(phrases)
        return Vectors(counts, self.vocabulary.weigh(counts), embeddings)


def _encode_part(source: str | None, separately: bool, texts: NDArray[np.object_]) -> Matrix:
    encoder = load_encoder(source)
    return (encoder.separately if separately else encoder.together)(texts.tolist())


def batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """Parts small enough to tokenise at once. No texts make one empty part."""
    batch_of = np.cumsum([len(text) + 50 for text in texts]) // _CHARACTERS_PER_BATCH
    starts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in pairwise(starts)]
