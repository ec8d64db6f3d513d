"""The language, or mix of languages, that a corpus is read in."""

from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from cedl_core.runtime.errors import CedlError
from cedl_core.text import tags
from cedl_core.text.cleaning import normalise
from cedl_core.text.languages import dictionaries, english, unspaced
from cedl_core.text.languages.catalogue import grammar_of
from cedl_core.text.languages.grammar import Grammar
from cedl_core.text.languages.names import LANGUAGES
from cedl_core.text.tags import Word

_LETTER = regex.compile(r"\p{L}")
_QUANTITY = regex.compile(r"\d[\d.,-]*(?:st|nd|rd|th|s|m|k|bn|am|pm|e|er|ème|o|a)?")
_AFTER_ELISION = regex.compile(r"(?<=\p{L}') ")
_LONE_LETTER = regex.compile(r"[\p{Lu}\p{Ll}]")


@dataclass(frozen=True)
class Language:
    """`code` is a key of `LANGUAGES`, or several joined by "+", the commonest first."""

    code: str

    def __post_init__(self) -> None:
        for code in self.codes:
            if code not in LANGUAGES:
                known = ", ".join(f"{each} ({name})" for each, name in LANGUAGES.items())
                raise CedlError(f"The language {code!r} is not known. Choose from: {known}.")

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(self.code.split("+"))

    @property
    def name(self) -> str:
        return " and ".join(LANGUAGES[code] for code in self.codes)

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def terms(self) -> str:
        """The tags of a noun phrase of several words, as a regex."""
        return "|".join(english.TERM if c == "en" else grammar_of(c).terms for c in self.codes)

    @property
    def statements(self) -> str:
        """The tags of the other phrases that can make a label."""
        return english.STATEMENT if self.is_english else f"[{tags.NOUN}{tags.PLURAL}]"

    def segment(self, text: str) -> str:
        """The text with white space between its words."""
        return unspaced.segment(text, chinese="zh" in self.codes)

    def join(self, spellings: list[str]) -> str:
        """The reverse of splitting a phrase into words."""
        phrase = unspaced.close_up(" ".join(spellings))
        return _AFTER_ELISION.sub("", phrase) if "' " in phrase else phrase

    def analyse(self, spelling: str) -> Word:
        if not _LETTER.search(spelling) or _QUANTITY.fullmatch(spelling):
            return Word(tags.NUMBER if spelling[-1].isalnum() else tags.BREAK, (spelling,))
        spelling = normalise(spelling) or spelling
        if self.is_english:
            return english.analyse(spelling)
        for code in self.codes:
            if word := _function_word(spelling, code):
                return word
        code = self._source_of(spelling)
        if code == "en":
            return english.analyse(spelling)
        if "-" in spelling:
            return self._compound(spelling)
        tag, lemma = grammar_of(code).read(spelling)
        if tag not in tags.CONTENT:
            return Word(tag, (lemma,))
        parts = grammar_of(code).parts(lemma)
        return Word(tag, parts, parts)

    def is_comparative(self, spelling: str) -> bool:
        """Known only for English."""
        return self.is_english and english.is_comparative(spelling)

    def in_context(self, running: NDArray[np.uint8]) -> NDArray[np.uint8]:
        for code in self.codes:
            running = (english if code == "en" else grammar_of(code)).in_context(running)
        return running

    def _source_of(self, spelling: str) -> str:
        """Which language of a mix a word is in: the first that knows it."""
        if len(self.codes) == 1:
            return self.code
        sources = (code for code in self.codes if _knows(spelling, code))
        # Where English has the rest, a word in other letters is not English.
        others = [code for code in self.codes if code != "en" or spelling.isascii()]
        unlisted = [code for code in others if not dictionaries.has_dictionary(code)]
        return next(sources, (*unlisted, *others, "en")[0])

    def _compound(self, spelling: str) -> Word:
        pieces = [self.analyse(piece) for piece in spelling.split("-") if piece]
        parts = tuple(part for piece in pieces for part in piece.parts)
        counted = tuple(part for piece in pieces for part in piece.counted)
        if not counted:
            return Word(tags.FUNCTION_WORD, parts)
        # A verb with its pronoun: "dit-il", "chama-se".
        is_verb = pieces[0].tag == tags.VERB and pieces[-1].tag == tags.FUNCTION_WORD
        describes = pieces[-1].tag == tags.ADJECTIVE
        tag = tags.VERB if is_verb else tags.ADJECTIVE if describes else tags.NOUN
        return Word(tag, parts, counted)


def _function_word(spelling: str, code: str) -> Word | None:
    if code == "en":
        word = english.analyse(spelling)
        return None if word.counted or not spelling.isascii() else word
    tag = _closed_tag(spelling, grammar_of(code))
    return Word(tag, (spelling.lower(),)) if tag else None


def _closed_tag(spelling: str, grammar: Grammar) -> str | None:
    if tag := grammar.closed_tag(spelling):
        return tag
    # "Qu'à" and "n'y" are too short to have been split.
    is_elided = "'" in spelling and grammar.closed_tag(spelling[: spelling.index("'") + 1])
    return tags.FUNCTION_WORD if is_elided or _LONE_LETTER.fullmatch(spelling) else None


def _knows(spelling: str, code: str) -> bool:
    return english.knows(spelling.lower()) if code == "en" else dictionaries.knows(spelling, code)
