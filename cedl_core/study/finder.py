"""Finds a run's documents: by their words, by what they mean, and by filters on their columns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from string import punctuation
from threading import Lock

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from cedl_core.arrays import Flags, Indices, Matrix
from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import may_be_dates, read_dates
from cedl_core.corpus.numbers import numbers_in
from cedl_core.evaluation.breakdowns.groups import BLANK, one_spelling, value_key
from cedl_core.runtime.garbage import without_garbage_collection
from cedl_core.runtime.threads import in_blocks
from cedl_core.text.cleaning import normalise
from cedl_core.text.features import Features
from cedl_core.text.languages import Language
from cedl_core.text.phrases.variants import Variants, learn_variants
from cedl_core.text.word_forms import WordForms

_TERM = re.compile(r'(-?)(?:["“„«]([^"“”»]*)["“”»]?|(\S+))')
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}]")
_UNINFLECTED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]")
_PLAIN = {"ß": "ss", "æ": "ae", "œ": "oe", **dict(zip("øłđıς’", "oldiσ'", strict=True))}
_LETTER, _GAP = r"[\pL\pN\pM]", r"[^\pL\pN\pM]"
_END = rf"(?:$|[^\pL\pN\pM']|'(?:$|[^t]|t{_LETTER}))"
"""A word may go on as "card's", but "won't" does not hold "won"."""
_WORD = regex.compile(rf"({_LETTER}+(?:'t\b)?)")
_SPACE = r"[\s\pZ\pP]+"
_TEXTS_AT_ONCE = 2000
_TEXTS_A_MATCH = 30_000
"""The pattern is compiled for each block, which takes a while."""
_LEAST_COSINE = 0.15
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Hits:
    rows: Indices
    ranked: bool = False
    """Whether the best come first. Otherwise all match equally."""
    phrases: tuple[str, ...] = ()
    """What to highlight, in any variant."""
    patterns: tuple[str, ...] = ()
    """What a search by words matched, for `matched_spans`."""


def fold(texts: Sequence[str] | pa.Array) -> pa.Array:
    """In lower case and without accents."""
    lower = pc.ascii_lower(pa.array(texts, pa.large_string()))
    accented = pc.invert(pc.string_is_ascii(lower))
    some = pc.utf8_lower(pc.utf8_normalize(pc.utf8_lower(lower.filter(accented)), "NFKD"))
    some = pc.replace_substring_regex(some, r"[\x{300}-\x{36f}]", "")
    for letter, plain in _PLAIN.items():
        some = pc.replace_substring(some, letter, plain)
    return pc.replace_with_mask(lower, accented, some)


class WordSearch:
    """Every word must occur, in any of its forms.

    `"two words"` are found together, `refund*` by its beginning, and `-word` must not occur.
    """

    @without_garbage_collection()
    def __init__(self, texts: Sequence[str], language: Language) -> None:
        def read(rows: slice) -> tuple[pa.Array, pa.Array]:
            some = pa.array(texts[rows], pa.large_string())
            pieces = pc.ascii_split_whitespace(some).flatten().unique()
            return fold(some), pc.ascii_lower(pc.ascii_trim(pieces, punctuation))

        folded, pieces = zip(*in_blocks(read, len(texts), _TEXTS_AT_ONCE), strict=True)
        self._folded = pa.concat_arrays(folded)
        distinct = pa.chunked_array(pieces).unique().to_pylist()
        words = list(filter(_may_inflect, {word for each in distinct for word in _words_in(each)}))
        self._vocabulary = pa.array(words, pa.large_string()), fold(words)
        """Every word of every text, as it is spelled and folded."""
        self._forms = WordForms(words, language)

    def find(self, query: str) -> Hits:
        rows, patterns = np.arange(len(self._folded)), []
        for minus, quoted, bare in _TERM.findall(query):
            if bare[:1].isdigit():  # -5 is a number.
                minus, bare = "", minus + bare
            if term := (quoted or bare.strip(",;:?!()") or bare).strip():
                pattern = _whole(self._pattern(term, exact=bool(quoted)), term)
                texts = self._folded if len(rows) == len(self._folded) else self._folded.take(rows)
                rows = rows[_matches(texts, pattern) != bool(minus)]
                patterns += [] if minus else [pattern]
        return Hits(rows, patterns=tuple(patterns))

    def _pattern(self, term: str, exact: bool) -> str:
        folded = fold([term])[0].as_py()
        if folded.endswith("*") and folded.strip("*"):
            return f"{_literal(folded.rstrip('*'))}{_LETTER}*"
        if exact:
            return _literal(folded)
        # Words are at the odd places, and what stands between them at the even ones.
        pieces = _WORD.split(normalise(term).lower().replace("’", "'"))
        return "".join(
            self._any_form(piece) if place % 2 else _between(piece, 0 < place < len(pieces) - 1)
            for place, piece in enumerate(pieces)
        )

    def _any_form(self, word: str) -> str:
        (words, folded), forms = self._vocabulary, self._forms
        if forms.is_negation(word):
            return regex.sub("n'?t$", "n'?t", fold([word])[0].as_py())
        # The dictionary needs the accents that the corpus has and the query may lack.
        spelled = {word, *words.filter(pc.equal(folded, fold([word])[0])).to_pylist()}
        found = fold([form for each in spelled for form in forms.of(each)]).to_pylist()
        return f"(?:{'|'.join(map(_literal, sorted(set(found))))})"


def matched_spans(text: str, patterns: Sequence[str]) -> list[tuple[int, int]]:
    """Where a search by words matched, as positions in the text as it was typed."""
    letters = fold(list(text)).to_pylist()
    origins = np.repeat(np.arange(len(text)), [len(each) for each in letters]).tolist()
    folded, origins = "".join(letters), [*origins, len(text)]
    found = (regex.finditer(each, folded, overlapped=True) for each in patterns)
    spans = (match.span(1) for matches in found for match in matches)
    # An accent that folding took away belongs to the letter before it.
    return [(origins[a], max(origins[b], origins[b - 1] + 1)) for a, b in spans if a < b]


def by_meaning(cosines: Matrix, strictness: float) -> Indices:
    """The rows whose cosines with what is wanted stand out, closest first.

    At a `strictness` of 0 a row need only beat the median row; at 1 it must equal the best.
    """
    # The document that a search started from, and its copies, would set the bar too high.
    others = cosines[cosines < 0.999]
    best, usual = (others.max(), np.median(others)) if len(others) else (0, 0)
    rows = np.flatnonzero(cosines >= max(best - (1 - strictness) * (best - usual), _LEAST_COSINE))
    return rows[np.argsort(-cosines[rows], kind="stable")]


def _literal(text: str) -> str:
    """Spaces and hyphens stand for each other."""
    words = [word for word in re.split(r"\s+|(?<=\w)-(?=\w)", text) if word]
    return _SPACE.join(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word) for word in words)


def _between(marks: str, inside: bool) -> str:
    return _SPACE if inside and marks == "-" else _literal(fold([marks])[0].as_py())


def _whole(pattern: str, term: str) -> str:
    return f"({pattern})" if _UNSPACED.search(term) else f"(?:^|{_GAP})({pattern}){_END}"


def _words_in(piece: str) -> list[str]:
    """Letting go of the interpreter's lock at each match would starve this beside a busy page."""
    piece = normalise(piece).lower().replace("’", "'")
    return [piece] if piece.isalpha() else _WORD.findall(piece, concurrent=False)


def _may_inflect(word: str) -> bool:
    return word.isalpha() if word.isascii() else not _UNINFLECTED.search(word)


def _matches(texts: pa.Array, pattern: str) -> Flags:
    def of_block(rows: slice) -> Flags:
        return pc.match_substring_regex(texts[rows], pattern).to_numpy(zero_copy_only=False)

    return np.concatenate(in_blocks(of_block, len(texts), _TEXTS_A_MATCH))


@dataclass(frozen=True, eq=False)
class Facet:
    name: str
    values: list[str]
    """The commonest first, each in its commonest spelling."""
    codes: Indices
    """Each row's place in `values`."""
    numbers: Matrix | None
    """Where most filled cells are numbers. The others are NaN."""
    dated: bool = False
    """The cells are dates, and `numbers` are days since 1970."""

    @property
    def span(self) -> tuple[float, float]:
        assert self.numbers is not None
        return float(np.nanmin(self.numbers)), float(np.nanmax(self.numbers))

    def among(self, wanted: Collection[str]) -> Mask:
        keys = pd.Index([value_key(each) for each in self.values])
        return keys.isin([value_key(each) for each in wanted])[self.codes]

    def containing(self, text: str) -> Mask:
        found = pc.match_substring(fold(self.values), fold([text.strip()])[0].as_py())
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def between(self, low: float, high: float) -> Mask:
        assert self.numbers is not None
        return (self.numbers >= low) & (self.numbers <= high)


def facet_of(column: pd.Series) -> Facet:
    typed, spellings = column.str.strip().replace("", BLANK).factorize(sort=True)
    of_spelling, values = one_spelling(spellings.tolist(), np.bincount(typed))
    codes = of_spelling[typed]
    order = np.argsort(-np.bincount(codes), kind="stable")
    numbers = numbers_in(values)[codes]
    numeric = np.isfinite(numbers).sum() > np.sum((spellings != BLANK)[typed]) / 2
    ranks = np.argsort(order)[codes]
    dated = not numeric and may_be_dates(column)
    if dated:
        dates = read_dates(column)
        numbers = np.where(dates.precision > 0, dates.days.astype(float), np.nan)
    known = numbers if numeric or dated else None
    return Facet(str(column.name), [values[at] for at in order], ranks, known, dated)


def day_of(number: float) -> date:
    return np.datetime64(int(number), "D").item()


def number_of(day: date) -> float:
    return float(np.datetime64(day, "D").astype(float))


@dataclass(frozen=True)
class Filter:
    """A row passes if it meets each condition that is given."""

    column: str
    values: tuple[str, ...] = ()
    containing: str = ""
    between: tuple[float, float] | None = None

    def passed(self, facet: Facet) -> Mask:
        passed = facet.among(self.values) if self.values else np.ones(len(facet.codes), bool)
        if self.containing:
            passed &= facet.containing(self.containing)
        return passed & facet.between(*self.between) if self.between else passed


@dataclass(frozen=True)
class Query:
    text: str = ""
    by_meaning: bool = False
    like: int | None = None
    """A row to find more like, in place of `text`."""
    strictness: float = 0.5
    filters: tuple[Filter, ...] = ()


class Finder:
    def __init__(self, corpus: Corpus, features: Features, synonyms: tuple[str, ...] = ()) -> None:
        self.corpus, self.features, self.synonyms = corpus, features, synonyms
        self._facets: dict[str, Facet] = {}
        self._last: tuple[Query, Hits | None] = (Query(), None)
        self._words: WordSearch | None = None
        self._lock = Lock()

    def find(self, query: Query) -> Hits | None:
        """None where the query asks for nothing."""
        last = self._last
        if query != last[0]:
            last = self._last = query, self._filtered(self._searched(query), query.filters)
        return last[1]

    def facet(self, column: str) -> Facet:
        if column not in self._facets:
            self._facets[column] = facet_of(self.corpus.table[column])
        return self._facets[column]

    @cached_property
    def variants(self) -> Variants:
        return learn_variants(self.features.landmark_tokens, self.synonyms)

    def word_search(self) -> WordSearch:
        """It takes a while to make, so one thread may begin before another needs it."""
        with self._lock:
            language = self.features.vectoriser.language
            self._words = self._words or WordSearch(self.corpus.texts, language)
            return self._words

    def _searched(self, query: Query) -> Hits | None:
        if query.like is not None:
            wanted = self.features.of_rows(np.array([query.like])).embeddings[0]
            return Hits(self._close_to(wanted, query.strictness), ranked=True)
        if not query.text.strip():
            return None
        if not query.by_meaning:
            return self.word_search().find(query.text)
        wanted = self.features.vectoriser.of_phrases([query.text]).embeddings[0]
        return Hits(self._close_to(wanted, query.strictness), True, (query.text,))

    def _close_to(self, wanted: Matrix, strictness: float) -> Indices:
        cosines = self.features.vectors.embeddings @ wanted
        return by_meaning(cosines[self.features.documents.of_row], strictness)

    def _filtered(self, hits: Hits | None, filters: tuple[Filter, ...]) -> Hits | None:
        for each in filters:
            hits = narrowed(hits, np.flatnonzero(each.passed(self.facet(each.column))))
        return hits


def narrowed(hits: Hits | None, rows: Indices) -> Hits:
    if hits is None:
        return Hits(rows)
    return replace(hits, rows=hits.rows[np.isin(hits.rows, rows)])
