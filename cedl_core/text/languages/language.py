"""The language, or mix of languages, that a corpus is read in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
import simplemma
import stopwordsiso
from numpy.typing import NDArray
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cedl_core.errors import CedlError
from cedl_core.text import tags
from cedl_core.text.languages import english
from cedl_core.text.languages.names import LANGUAGES
from cedl_core.text.tags import Word

_LETTER = regex.compile(r"\p{L}")
_QUANTITY = regex.compile(r"\d[\d.,-]*(?:st|nd|rd|th|s|m|k|bn|am|pm)?")


@dataclass(frozen=True)
class Language:
    """`code` is a two-letter code, or several joined by "+", the commonest first."""

    code: str

    def __post_init__(self) -> None:
        for code in self.codes:
            if code not in LANGUAGES:
                known = ", ".join(sorted(LANGUAGES))
                raise CedlError(f"The language {code!r} is not known. Choose from: {known}.")

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(self.code.split("+"))

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def terms(self) -> str:
        """The tags of a noun phrase of several words, as a regex."""
        return english.TERM if self.is_english else "N{2,3}"

    @property
    def statements(self) -> str:
        """The tags of the other phrases that can make a label."""
        return english.STATEMENT if self.is_english else "N"

    def segment(self, text: str) -> str:
        """The text with white space between its words."""
        return text

    def join(self, spellings: list[str]) -> str:
        """The reverse of splitting a phrase into words."""
        return " ".join(spellings)

    def analyse(self, spelling: str) -> Word:
        if not _LETTER.search(spelling) or _QUANTITY.fullmatch(spelling):
            return Word(tags.NUMBER if spelling[-1].isalnum() else tags.BREAK, (spelling,))
        if self.is_english:
            return english.analyse(spelling)
        lower = spelling.lower()
        if lower in self._stop_words:
            return Word(tags.FUNCTION_WORD, (lower,))
        known = tuple(code for code in self.codes if code in SUPPORTED_LANGUAGES)
        lemma = simplemma.lemmatize(spelling, known).lower() if known else lower
        return Word(tags.NOUN, (lemma,), (lemma,))

    def in_context(self, running: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return english.in_context(running) if self.is_english else running

    @cached_property
    def _stop_words(self) -> set[str]:
        return stopwordsiso.stopwords(self.codes)
