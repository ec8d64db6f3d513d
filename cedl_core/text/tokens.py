"""Many texts as one array of numbered words. Each distinct spelling is looked up once."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array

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
        return self.language.in_context(self.own_tags)

    @property
    def own_tags(self) -> RunningTags:
        """The tag that each running token has out of context."""
        letters = "".join([word.tag for word in self.words])
        return np.frombuffer(letters.encode(), np.uint8)[self.ids]

    @property
    def counted(self) -> Flags:
        """Which running tokens carry meaning."""
        return np.array([bool(word.counted) for word in self.words])[self.ids]

    @cached_property
    def has_words(self) -> Flags:
        """Whether each document has a word that is counted."""
        return self.totals(self.counted) > 0

    @cached_property
    def only_light_words(self) -> Flags:
        """Which documents count no word and yet say something, as "Let me out sooner" does."""
        if self.has_words.all() or not self.language.is_english:
            return np.zeros(len(self), bool)
        return ~self.has_words & (self.totals(self.where(english.is_light)) > 0)

    def totals(self, running: Flags) -> NDArray[np.int32]:
        """How many of these running tokens each document has."""
        return np.add.reduceat(running, self.starts[:-1], dtype=np.int32)

    def tagged(self, letters: str) -> Flags:
        return tags.among(self.tags, letters)

    def among(self, words: Container[str]) -> Flags:
        """Which running tokens are one of these lower-case words."""
        return self.where(lambda spelling: spelling.lower() in words)

    def where(self, test: Callable[[str], object]) -> Flags:
        """Which running tokens have a spelling that passes the test."""
        return np.fromiter(map(test, self.spellings), bool, len(self.spellings))[self.ids]

    def spell(self, positions: slice | Indices) -> list[str]:
        return [self.spellings[each] for each in self.ids[positions].tolist()]

    def select(self, documents: Indices) -> "Tokens":
        running = pa.LargeListArray.from_arrays(self.starts, self.ids).take(documents)
        return replace(self, ids=running.flatten().to_numpy(), starts=running.offsets.to_numpy())

    def compacted(self) -> "Tokens":
        """Without the spellings that these documents do not use."""
        used = np.zeros(len(self.words), bool)
        used[self.ids] = used[FULL_STOP] = True
        kept = np.flatnonzero(used).tolist()
        spellings, words = [self.spellings[n] for n in kept], [self.words[n] for n in kept]
        ids = (np.cumsum(used, dtype=np.int32) - 1)[self.ids]
        return Tokens(self.language, spellings, words, ids, self.starts)

    def without(self, ignored: Flags) -> "Tokens":
        return replace(self, ids=np.where(ignored, FULL_STOP, self.ids))

    def respelled(self, meant: Mapping[str, str], where: Flags) -> "Tokens":
        """With the word or words that a spelling stands for in its place, where wanted."""
        spellings = pa.array(self.spellings, pa.large_string())
        typed = pc.index_in(spellings, pa.array(meant, pa.large_string())).fill_null(-1).to_numpy()
        numbers, ids_of_meant = _numbered((each.split() for each in meant.values()), spellings)
        own = np.arange(len(spellings) + 1, dtype=np.int32)
        entries = np.where(typed < 0, own[:-1], len(spellings) + typed)
        lists = pa.concat_arrays([pa.LargeListArray.from_arrays(own, own[:-1]), ids_of_meant])
        ids, starts = _joined(lists, np.where(where, entries[self.ids], self.ids), self.starts)
        new = numbers[len(spellings) :].to_pylist()
        words = self.words + [self.language.analyse(each) for each in new]
        return Tokens(self.language, self.spellings + new, words, ids, starts)


def read(texts: Sequence[str], language: Language) -> Tokens:
    """Clean the texts, and tokenise them."""
    return tokenise([clean(text) for text in texts], language)


def tokenise(texts: Sequence[str], language: Language) -> Tokens:
    """Arrow splits on white space. The slower regex then splits each distinct piece once."""
    spaced = pa.array([language.segment(text) + " ." for text in texts], pa.large_string())
    split = pc.ascii_split_whitespace(spaced)
    pieces = split.flatten().dictionary_encode()
    parted = map(_parted, pieces.dictionary.to_pylist())
    numbers, ids_of_piece = _numbered(parted, pa.array(["."], pa.large_string()))
    ids, starts = _joined(ids_of_piece, pieces.indices.to_numpy(), split.offsets.to_numpy())
    spellings = numbers.to_pylist()
    return Tokens(language, spellings, list(map(language.analyse, spellings)), ids, starts)


def _parted(piece: str) -> list[str]:
    if piece.isalpha():
        return [piece]
    if piece[-1:] in ".,;:)?!" and piece[:-1].isalpha():
        return [piece[:-1], piece[-1]]
    # Python splits at the white space outside ASCII, which Arrow is slow to find.
    return TOKEN.findall(" ".join(piece.split()), concurrent=False)


def _numbered(lists: Iterable[list[str]], known: pa.Array) -> tuple[pa.Array, pa.LargeListArray]:
    """The `known` spellings followed by the new ones, and each list as positions in those."""
    spelled = pa.array(lists, pa.large_list(pa.large_string()))
    every = pa.concat_arrays([known, spelled.flatten()]).dictionary_encode()
    ids = pa.LargeListArray.from_arrays(spelled.offsets, every.indices[len(known) :])
    return every.dictionary, ids


def _joined(
    lists: pa.LargeListArray, chosen: NDArray[np.int32], starts: Indices
) -> tuple[NDArray[np.int32], Indices]:
    """The chosen lists end to end, and the `starts` there. SciPy takes rows faster than Arrow."""
    ids, ends = lists.flatten().to_numpy(), lists.offsets.to_numpy().astype(np.int32)
    rows = csr_array((ids > 0, ids, ends), (len(lists), ids.max(initial=0) + 1))[chosen]
    return rows.indices.astype(np.int32, copy=False), rows.indptr[starts].astype(np.int64)


def lemma_hashes(tokens: Tokens) -> tuple[Indices, Hashes]:
    """The positions of the running words, without punctuation, and a hash of each one's lemma."""
    positions = np.flatnonzero(tokens.own_tags != ord(tags.BREAK))
    hashes = hash_strings(["-".join(word.parts) for word in tokens.words])
    return positions, hashes[tokens.ids[positions]]


def hash_strings(strings: Sequence[str]) -> Hashes:
    return pd.util.hash_array(np.array(strings, dtype=object), categorize=False)
