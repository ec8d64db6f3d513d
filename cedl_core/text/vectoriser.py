"""Turns any text into the vectors of a fitted corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.runtime.progress import Progress, silent
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from cedl_core.text.languages import Language
from cedl_core.text.minorities import in_other_words
from cedl_core.text.reading import Reader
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
    reader: Reader
    vocabulary: Vocabulary
    encoded: bool
    """Whether the embeddings are in the encoder's space."""
    encoder: str | None
    projection: Matrix | None = None
    """Words × embedding dimensions, where texts are not encoded one by one."""
    minority_axes: Matrix | None = None
    """The same, by LSA, for the texts in a language that the encoder does not read."""

    @property
    def language(self) -> Language:
        return self.reader.language

    @property
    def ignored(self) -> tuple[str, ...]:
        return self.reader.ignored

    def read(self, texts: Sequence[str]) -> Tokens:
        return self.reader.read(texts)

    def count(self, texts: Sequence[str]) -> csr_array:
        return self.vocabulary.count(self.read(texts))

    def transform(self, texts: Sequence[str]) -> Vectors:
        """A text's vectors do not depend on the other texts."""
        return stack([self._of_tokens(self.read(batch)) for batch in batches(texts)])

    def _of_tokens(self, tokens: Tokens) -> Vectors:
        counts = self.vocabulary.count(tokens)
        if self.projection is not None:
            return self.of_counts(counts)
        embeddings = self.encode(tokens) * tokens.has_words[:, None]
        return Vectors(counts, self.vocabulary.weigh(counts), embeddings)

    def encode(self, tokens: Tokens, progress: Progress = silent) -> Matrix:
        """Each distinct input is encoded once, and alone."""
        input_of, inputs = pd.factorize(np.array(encoder_inputs(tokens), object))
        parts = np.array_split(inputs, len(inputs) // _TEXTS_PER_ENCODING + 1)
        encoded = spread(partial(_encode_part, self.encoder), parts, progress, "Encoding documents")
        return self._with_minorities(np.concatenate(encoded)[input_of], tokens)

    def _with_minorities(self, embeddings: Matrix, tokens: Tokens) -> Matrix:
        """The encoder tells such a text's language, and its words tell its topic."""
        if self.minority_axes is not None:
            rows, width = np.flatnonzero(in_other_words(tokens)), self.minority_axes.shape[1]
            words = self.vocabulary.weigh(self.vocabulary.count(tokens)[rows])
            embeddings[rows, :width] += unit_rows(words @ self.minority_axes)
            embeddings[rows] = unit_rows(embeddings[rows])
        return embeddings

    def of_counts(self, counts: csr_array) -> Vectors:
        words = self.vocabulary.weigh(counts)
        return Vectors(counts, words, unit_rows(words @ self.projection))

    def of_phrases(self, phrases: Sequence[str]) -> Vectors:
        """For phrases and queries, which are short enough to encode whatever the corpus's size."""
        typed = read(phrases, self.language)
        tokens = self.reader.speller.correct(typed)
        counts = self.vocabulary.count(tokens)
        if not self.encoded:
            return self.of_counts(counts)
        meant = self.reader.speller.typos(typed)
        spelled = [" ".join(meant.get(word, word) for word in each.split()) for each in phrases]
        embeddings = self._with_minorities(load_encoder(self.encoder).together(spelled), tokens)
        return Vectors(counts, self.vocabulary.weigh(counts), embeddings)


def _encode_part(source: str | None, texts: NDArray[np.object_]) -> Matrix:
    return load_encoder(source).separately(texts.tolist())


def batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """Parts small enough to tokenise at once. No texts make one empty part."""
    batch_of = np.cumsum([len(text) + 50 for text in texts]) // _CHARACTERS_PER_BATCH
    starts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in pairwise(starts)]
