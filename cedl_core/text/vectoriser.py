"""Turns any text into the vectors of a fitted corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from cedl_core.arrays import Hashes, Indices, Matrix, unit_rows
from cedl_core.runtime.progress import Progress, silent
from cedl_core.runtime.threads import in_blocks
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from cedl_core.text.languages import Language
from cedl_core.text.minorities import in_other_words
from cedl_core.text.reading import Reader
from cedl_core.text.tokens import Tokens, hash_strings, read
from cedl_core.text.vocabulary import Vocabulary
from cedl_core.workers import spread

_TEXTS_PER_ENCODING, _ROWS_PER_PROJECTION = 800, 2048
_CHARACTERS_PER_BATCH = 24_000_000
"""The larger a batch, the more of its spellings are looked at only once."""


class Encodings(NamedTuple):
    embeddings: Matrix
    keys: Hashes
    """A hash of what the encoder was given, or 0 where the embedding is not just its answer."""


@dataclass(frozen=True, eq=False)
class Vectors:
    """Texts as rows. `words` and `embeddings` have unit length, or none if no word is known."""

    counts: csr_array
    words: csr_array
    """tf-idf."""
    embeddings: Matrix
    """From the encoder, or projected from the words. Without an encoder, LSA."""
    keys: Hashes | None = None
    """As in `Encodings`."""

    @property
    def encodings(self) -> Encodings:
        keys = np.zeros(len(self), np.uint64) if self.keys is None else self.keys
        return Encodings(self.embeddings, keys)

    def __len__(self) -> int:
        return len(self.embeddings)

    def select(self, rows: Indices | slice) -> "Vectors":
        keys = None if self.keys is None else self.keys[rows]
        return Vectors(self.counts[rows], self.words[rows], self.embeddings[rows], keys)


def stack(parts: Sequence[Vectors]) -> Vectors:
    encoded = any(part.keys is not None for part in parts)
    return Vectors(
        vstack([part.counts for part in parts], format="csr"),
        vstack([part.words for part in parts], format="csr"),
        np.concatenate([part.embeddings for part in parts]),
        np.concatenate([part.encodings.keys for part in parts]) if encoded else None,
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
        embeddings, keys = self.encode(tokens)
        empty = ~(tokens.has_words | tokens.only_light_words)
        embeddings[empty], keys[empty] = 0, 0
        return Vectors(counts, self.vocabulary.weigh(counts), embeddings, keys)

    def encode(
        self, tokens: Tokens, progress: Progress = silent, earlier: Sequence[Encodings] = ()
    ) -> Encodings:
        """Each distinct input is encoded once, and alone, unless it is among the `earlier`."""
        input_of, inputs = pd.factorize(np.array(encoder_inputs(tokens), object))
        keys, missing = hash_strings(inputs.tolist()), np.arange(len(inputs))
        rows, found = [], []
        for each in earlier:
            _, new, old = np.intersect1d(keys[missing], each.keys, return_indices=True)
            rows.append(missing[new])
            found.append(each.embeddings[old])
            missing = np.delete(missing, new)
        # Texts of one length share a call, so they are sent together.
        missing = missing[np.argsort([each.count(" ") for each in inputs[missing]], kind="stable")]
        parts = np.array_split(inputs[missing], len(missing) // _TEXTS_PER_ENCODING + 1)
        found += spread(partial(_encode_part, self.encoder), parts, progress, "Encoding documents")
        order = np.argsort(np.concatenate([*rows, missing]))[input_of]
        return self._with_minorities(
            Encodings(np.concatenate(found)[order], keys[input_of]), tokens
        )

    def _with_minorities(self, encodings: Encodings, tokens: Tokens) -> Encodings:
        """The encoder tells such a text's language, and its words tell its topic."""
        if self.minority_axes is not None:
            embeddings, keys = encodings
            rows, width = np.flatnonzero(in_other_words(tokens)), self.minority_axes.shape[1]
            words = self.vocabulary.weigh(self.vocabulary.count(tokens)[rows])
            embeddings[rows, :width] += unit_rows(words @ self.minority_axes)
            embeddings[rows], keys[rows] = unit_rows(embeddings[rows]), 0
        return encodings

    def of_counts(self, counts: csr_array) -> Vectors:
        assert self.projection is not None
        words, axes = self.vocabulary.weigh(counts), np.ascontiguousarray(self.projection)
        embeddings = np.empty((counts.shape[0], axes.shape[1]), np.result_type(words.dtype, axes))

        def project(rows: slice) -> None:
            embeddings[rows] = unit_rows(words[rows] @ axes)

        in_blocks(project, len(embeddings), _ROWS_PER_PROJECTION)
        return Vectors(counts, words, embeddings)

    def of_phrases(self, phrases: Sequence[str]) -> Vectors:
        """For phrases and queries, which are short enough to encode whatever the corpus's size."""
        typed = read(phrases, self.language)
        tokens = self.reader.speller.correct(typed)
        counts = self.vocabulary.count(tokens)
        if not self.encoded:
            return self.of_counts(counts)
        meant = self.reader.speller.typos(typed)
        spelled = [" ".join(meant.get(word, word) for word in each.split()) for each in phrases]
        embeddings = load_encoder(self.encoder).together(spelled)
        vectors = Vectors(counts, self.vocabulary.weigh(counts), embeddings)
        return replace(vectors, embeddings=self._with_minorities(vectors.encodings, tokens)[0])


def _encode_part(source: str | None, texts: NDArray[np.object_]) -> Matrix:
    return load_encoder(source).separately(texts.tolist())


def batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """Parts small enough to tokenise at once. No texts make one empty part."""
    batch_of = np.cumsum([len(text) + 50 for text in texts]) // _CHARACTERS_PER_BATCH
    starts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in pairwise(starts)]
