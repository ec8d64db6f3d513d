"""Many texts as one array of numbered words. Each distinct spelling is looked up once."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from cedl_core.arrays import Flags, Hashes, Indices
from cedl_core.text import tags
from cedl_core.text.cleaning import clean
from cedl_core.text.languages import Language, english
from cedl_core.text.tags import RunningTags, Word

_RUN = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*"
_ELIDED = r"(?i:[ldjmnstc]|qu|jusqu|lorsqu|puisqu|un|quest|(?:a|da|de|ne|su)ll)['’](?=\p{L}{2})"
TOKEN = regex.compile(
    rf"{_ELIDED}|(?:\p{{L}}\.){{2,}}|(?:(?<!\S)\.(?=\p{{Lu}}{{2}}))?"
    rf"{_RUN}(?:(?:[-'’&·״]|\.(?!\p{{Lu}}\p{{Ll}})|(?<=\d),(?=\d)){_RUN})*(?:\+\+|#)?|\S"
)
FULL_STOP = 0
"""The id that ends every document."""


@dataclass(frozen=True, eq=False)
class Tokens:
    language: Language
    spellings: list[str]
    words: list[Word]
    """The analysis of each spelling."""
    ids: NDArray[np.int32]
    """The running text, as positions in `spellings`."""
    starts: Indices
    """Where each document begins in `ids`, and where the last ends."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def documents(self) -> NDArray[np.int32]:
        """The document of each running token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def tags(self) -> RunningTags:
        letters = np.frombuffer("".join(word.tag for word in self.words).encode(), np.uint8)
        return self.language.in_context(letters[self.ids])

    @property
    def counted(self) -> Flags:
        """Which running tokens carry meaning."""
        return np.array([bool(word.counted) for word in self.words])[self.ids]

    @cached_property
    def has_words(self) -> Flags:
        """Whether each document has a word that is counted."""
        return self._any(self.counted)

    @cached_property
    def only_light_words(self) -> Flags:
        """Which documents count no word and yet say something, as "Let me out sooner" does."""
        if self.has_words.all() or not self.language.is_english:
            return np.zeros(len(self), bool)
        return ~self.has_words & self._any(self.where(english.is_light))

    def _any(self, running: Flags) -> Flags:
        return np.diff(np.concatenate([[0], np.cumsum(running)])[self.starts]) > 0

    def tagged(self, letters: str) -> Flags:
        return tags.among(self.tags, letters)

    def among(self, words: Container[str]) -> Flags:
        """Which running tokens are one of these lower-case words."""
        return self.where(lambda spelling: spelling.lower() in words)

    def where(self, test: Callable[[str], object]) -> Flags:
        """Which running tokens have a spelling that passes the test."""
        return np.array([bool(test(spelling)) for spelling in self.spellings])[self.ids]

    def spell(self, positions: slice | Indices) -> list[str]:
        return [self.spellings[each] for each in self.ids[positions].tolist()]

    def select(self, documents: Indices) -> "Tokens":
        running = pa.LargeListArray.from_arrays(self.starts, self.ids).take(documents)
        return replace(self, ids=running.flatten().to_numpy(), starts=running.offsets.to_numpy())

    def compacted(self) -> "Tokens":
        """Without the spellings that these documents do not use."""
        used = np.bincount(self.ids, minlength=len(self.words)) > 0
        used[FULL_STOP] = True
        spellings, words = list(compress(self.spellings, used)), list(compress(self.words, used))
        ids = (np.cumsum(used, dtype=np.int32) - 1)[self.ids]
        return Tokens(self.language, spellings, words, ids, self.starts)

    def without(self, ignored: Flags) -> "Tokens":
        return replace(self, ids=np.where(ignored, FULL_STOP, self.ids).astype(np.int32))

    def respelled(self, meant: Mapping[str, str], where: Flags) -> "Tokens":
        """With the word or words that a spelling stands for in its place, where wanted."""
        numbers = {spelling: number for number, spelling in enumerate(self.spellings)}
        entries = np.arange(len(numbers))
        entries[[numbers[each] for each in meant]] = len(numbers) + np.arange(len(meant))
        ids_of_entry = [[number] for number in numbers.values()] + [
            [numbers.setdefault(word, len(numbers)) for word in words.split()]
            for words in meant.values()
        ]
        running = pa.array(ids_of_entry, pa.large_list(pa.int32()))
        running = running.take(np.where(where, entries[self.ids], self.ids))
        spellings, starts = list(numbers), running.offsets.to_numpy()[self.starts]
        words = self.words + [self.language.analyse(each) for each in spellings[len(self.words) :]]
        return Tokens(self.language, spellings, words, running.flatten().to_numpy(), starts)


def read(texts: Sequence[str], language: Language) -> Tokens:
    """Clean the texts, and tokenise them."""
    return tokenise([clean(text) for text in texts], language)


def tokenise(texts: Sequence[str], language: Language) -> Tokens:
    """Arrow splits on white space. The slower regex then splits each distinct piece once."""
    spaced = pa.array([language.segment(text) + " ." for text in texts], pa.large_string())
    split = pc.utf8_split_whitespace(spaced)
    pieces = split.flatten().dictionary_encode()
    numbers = {".": FULL_STOP}
    ids_of_piece = [
        [
            numbers.setdefault(spelling, len(numbers))
            for spelling in ([piece] if piece.isalpha() else TOKEN.findall(piece))
        ]
        for piece in pieces.dictionary.to_pylist()
    ]
    running = pa.array(ids_of_piece, pa.large_list(pa.int32())).take(pieces.indices)
    starts = running.offsets.to_numpy()[split.offsets.to_numpy()]
    words = [language.analyse(spelling) for spelling in numbers]
    return Tokens(language, list(numbers), words, running.flatten().to_numpy(), starts)


def lemma_hashes(tokens: Tokens) -> tuple[Indices, Hashes]:
    """The positions of the running words, without punctuation, and a hash of each one's lemma."""
    is_word = np.array([word.tag != tags.BREAK for word in tokens.words])
    positions = np.flatnonzero(is_word[tokens.ids])
    hashes = hash_strings(["-".join(word.parts) for word in tokens.words])
    return positions, hashes[tokens.ids[positions]]


def hash_strings(strings: Sequence[str]) -> Hashes:
    return pd.util.hash_array(np.array(strings, dtype=object), categorize=False)
