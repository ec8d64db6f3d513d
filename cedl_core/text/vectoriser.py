"""Turns any text into the vectors of a fitted corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.runtime.progress import Progress, silent
from cedl_core.text.boilerplate import ignore
from cedl_core.text.cleaning import clean
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from cedl_core.text.languages import Language
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.vocabulary import Vocabulary
from cedl_core.workers import spread

_TEXTS_PER_ENCODING = 400
_CHARACTERS_PER_BATCH = 12_000_000


@dataclass(frozen=True, eq=False)
class Vectors:
    """Texts as rows. `words` and `meanings` have unit length, or none if no word is known."""

    counts: csr_array
    words: csr_array
    """tf-idf."""
    embeddings: Matrix
    """The sentence encoding, or what the words predict of it; on words only, LSA."""

    def __len__(self) -> int:
        return len(self.embeddings)

    def select(self, rows: Indices | slice) -> "Vectors":
        return Vectors(self.counts[rows], self.words[rows], self.embeddings[rows])


@dataclass(frozen=True, eq=False)
class Vectoriser:
    language: Language
    ignored: tuple[str, ...]
    """The stop list and the corpus's boilerplate."""
    vocabulary: Vocabulary
    encoded: bool
    """Whether meanings are in the encoder's space."""
    encoder: str | None
    projection: Matrix | None = None
    """Words × meanings, where texts are not encoded one by one."""

    def read(self, texts: Sequence[str]) -> Tokens:
        return ignore(tokenise([clean(text) for text in texts], self.language), self.ignored)

    def count(self, texts: Sequence[str]) -> csr_array:
        return self.vocabulary.count(self.read(texts))

    def transform(self, texts: Sequence[str]) -> Vectors:
        """A text's vectors do not depend on the other texts."""
        parts = [self._separately(self.read(batch)) for batch in batches(texts)]
        return Vectors(
            vstack([part.counts for part in parts], format="csr"),
            vstack([part.words for part in parts], format="csr"),
            np.concatenate([part.embeddings for part in parts]),
        )

    def _separately(self, tokens: Tokens) -> Vectors:
        counts = self.vocabulary.count(tokens)
        if self.projection is not None:
            return self.of_counts(counts)
        texts = encoder_inputs(tokens, self.vocabulary)
        embeddings = _in_parts(partial(_encode_separately, self.encoder), texts, silent)
        return Vectors(
            counts, self.vocabulary.weigh(counts), embeddings * tokens.has_words[:, None]
        )

    def encode(self, tokens: Tokens, progress: Progress = silent) -> Matrix:
        """For a fit: faster, and the same for the same documents in any order. All have words."""
        texts = encoder_inputs(tokens, self.vocabulary)
        # Only texts of one length share a call to the encoder.
        order = sorted(range(len(texts)), key=lambda each: (len(texts[each]), texts[each]))
        asked = [texts[each] for each in order]
        return _in_parts(partial(_encode, self.encoder), asked, progress)[np.argsort(order)]

    def of_counts(self, counts: csr_array) -> Vectors:
        words = self.vocabulary.weigh(counts)
        return Vectors(counts, words, unit_rows(words @ self.projection))

    def of_phrases(self, phrases: Sequence[str]) -> Vectors:
        """For phrases and queries, which are short enough to encode whatever the corpus's size."""
        counts = self.vocabulary.count(tokenise([clean(each) for each in phrases], self.language))
        if not self.encoded:
            return self.of_counts(counts)
        embeddings = load_encoder(self.encoder).together(phrases)
        return Vectors(counts, self.vocabulary.weigh(counts), embeddings)


def _encode(encoder: str | None, texts: Sequence[str]) -> Matrix:
    return load_encoder(encoder).together(texts)


def _encode_separately(encoder: str | None, texts: Sequence[str]) -> Matrix:
    return load_encoder(encoder).separately(texts)


def _in_parts(
    encode: Callable[[Sequence[str]], Matrix], texts: Sequence[str], progress: Progress
) -> Matrix:
    parts = np.array_split(np.arange(len(texts)), len(texts) // _TEXTS_PER_ENCODING + 1)
    asked = [[texts[each] for each in part] for part in parts]
    return np.concatenate(spread(encode, asked, progress, "Encoding documents"))


def batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """Parts small enough to tokenise at once. No texts make one empty part."""
    batch_of = np.cumsum([len(text) + 50 for text in texts]) // _CHARACTERS_PER_BATCH
    starts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in pairwise(starts)]
