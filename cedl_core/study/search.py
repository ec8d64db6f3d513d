"""Finding documents by their words, or by what they mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.text.tokens import Tokens

_TERM = re.compile(r'(-?)(?:["“„«]([^"“”»]*)["“”»]?|(\S+))')
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}]")
_PLAIN = {"ß": "ss", "æ": "ae", "œ": "oe", **dict(zip("øłđıς’", "oldiσ'", strict=True))}
_GAP = r"[^\pL\pN]"
_MOST_MARKED = 200
_LEAST_COSINE = 0.15


@dataclass(frozen=True, eq=False)
class Hits:
    rows: Indices
    ranked: bool = False
    """Whether the best come first. Otherwise all match equally."""
    words: tuple[str, ...] = ()
    """What to highlight, as the corpus spells it."""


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

    def __init__(self, texts: Sequence[str], tokens: Tokens) -> None:
        """`tokens`, from some of the texts, show which spellings are forms of one word."""
        self._texts = fold(texts)
        self._spellings = pa.array(tokens.spellings, pa.large_string())
        self._folded = fold(tokens.spellings)
        self._lemmas = fold([" ".join(word.parts) for word in tokens.words])
        self._language = tokens.language

    def find(self, query: str) -> Hits:
        rows, marked = np.arange(len(self._texts)), []
        for minus, quoted, bare in _TERM.findall(query):
            if bare[:1].isdigit():  # -5 is a number.
                minus, bare = "", minus + bare
            if term := (quoted or bare.strip(",;:?!()") or bare).strip():
                pattern = self._pattern(term, exact=bool(quoted))
                texts = self._texts if len(rows) == len(self._texts) else self._texts.take(rows)
                rows = rows[_matches(texts, _whole(pattern, term)) != bool(minus)]
                spelled = self._spellings.filter(_matches(self._folded, f"^{pattern}$"))
                marked += [] if minus else [term, *spelled[:_MOST_MARKED].to_pylist()]
        return Hits(rows, words=tuple(dict.fromkeys(marked)))

    def _pattern(self, term: str, exact: bool) -> str:
        folded = fold([term])[0].as_py()
        if folded.endswith("*") and folded.strip("*"):
            return _literal(folded.rstrip("*")) + r"[\pL\pN]*"
        forms = [folded] if exact else sorted({folded, *self._forms(term, folded)})
        return f"(?:{'|'.join(map(_literal, forms))})"

    def _forms(self, term: str, folded: str) -> list[str]:
        known = self._lemmas.filter(pc.equal(self._folded, folded))
        lemmas = pa.concat_arrays([known, fold([" ".join(self._language.analyse(term).parts)])])
        return self._folded.filter(pc.is_in(self._lemmas, lemmas)).to_pylist()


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
    return r"[\s\pZ\pP]+".join(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word) for word in words)


def _whole(pattern: str, term: str) -> str:
    return pattern if _UNSPACED.search(term) else f"(?:^|{_GAP}){pattern}(?:$|{_GAP})"


def _matches(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
