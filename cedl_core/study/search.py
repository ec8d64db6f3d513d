"""Finding documents by their words, or by what they mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from cedl_core.arrays import Flags, Indices, Matrix
from cedl_core.text.cleaning import normalise
from cedl_core.text.languages import Language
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
_TEXTS_AT_ONCE = 20_000
_LEAST_COSINE = 0.15


@dataclass(frozen=True, eq=False)
class Hits:
    rows: Indices
    ranked: bool = False
    """Whether the best come first. Otherwise all match equally."""
    phrases: tuple[str, ...] = ()
    """What to highlight, in any variant."""
    patterns: tuple[str, ...] = ()
    """What a search by words matched, for `matched_spans`."""


def fold(texts: Sequence[str]) -> pa.Array:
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

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        self._texts, self._folded, self._language = texts, fold(texts), language

    def find(self, query: str) -> Hits:
        rows, patterns = np.arange(len(self._texts)), []
        for minus, quoted, bare in _TERM.findall(query):
            if bare[:1].isdigit():  # -5 is a number.
                minus, bare = "", minus + bare
            if term := (quoted or bare.strip(",;:?!()") or bare).strip():
                pattern = _whole(self._pattern(term, exact=bool(quoted)), term)
                texts = self._folded if len(rows) == len(self._texts) else self._folded.take(rows)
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
        words, folded, forms = self._vocabulary
        if forms.is_negation(word):
            return regex.sub("n'?t$", "n'?t", fold([word])[0].as_py())
        # The dictionary needs the accents that the corpus has and the query may lack.
        spelled = {word, *words.filter(pc.equal(folded, fold([word])[0])).to_pylist()}
        found = fold([form for each in spelled for form in forms.of(each)]).to_pylist()
        return f"(?:{'|'.join(map(_literal, sorted(set(found))))})"

    @cached_property
    def _vocabulary(self) -> tuple[pa.Array, pa.Array, WordForms]:
        """Every word of every text, as it is spelled and folded, and which belong together."""
        pieces: set[str] = set()
        for start in range(0, len(self._texts), _TEXTS_AT_ONCE):
            texts = pa.array(self._texts[start : start + _TEXTS_AT_ONCE], pa.large_string())
            pieces.update(pc.utf8_split_whitespace(texts).flatten().unique().to_pylist())
        running = normalise(" ".join(pieces)).lower().replace("’", "'")
        words = [each for each in set(_WORD.findall(running)) if _may_inflect(each)]
        return pa.array(words, pa.large_string()), fold(words), WordForms(words, self._language)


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


def _may_inflect(word: str) -> bool:
    return word.isalpha() if word.isascii() else not _UNINFLECTED.search(word)


def _matches(texts: pa.Array, pattern: str) -> Flags:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
