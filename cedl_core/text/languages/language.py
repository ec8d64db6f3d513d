"""The language, or mix of languages, that a corpus is read in."""

from dataclasses import dataclass
from functools import cached_property

import regex

from cedl_core.runtime.errors import CedlError
from cedl_core.text import tags
from cedl_core.text.cleaning import normalise
from cedl_core.text.languages import english, lexicons, segmentation
from cedl_core.text.languages.lexicons import LANGUAGES
from cedl_core.text.languages.taggers import tagger_of
from cedl_core.text.tags import RunningTags, Word

_LETTER = regex.compile(r"\p{L}")
_QUANTITY = regex.compile(r"\d[\d.,-]*(?:st|nd|rd|th|s|m|k|bn|am|pm|e|er|ème|o|a)?|.*(?:\d-?){7}.*")
"""Also a long number with letters on it, such as "tel07700900124", which must not be a label."""
_AFTER_ELISION = regex.compile(r"(?<=\p{L}') ")


@dataclass(frozen=True)
class Language:
    """`code` is a key of `LANGUAGES`, or several joined by "+", the commonest first."""

    code: str

    def __post_init__(self) -> None:
        for code in self.codes:
            if code not in LANGUAGES:
                known = ", ".join(f"{each} ({name})" for each, name in LANGUAGES.items())
                raise CedlError(f"The language {code!r} is not known. Choose from: {known}.")

    @cached_property
    def codes(self) -> tuple[str, ...]:
        return tuple(self.code.split("+"))

    @property
    def name(self) -> str:
        return " and ".join(LANGUAGES[code] for code in self.codes)

    @cached_property
    def is_english(self) -> bool:
        """Whether it is English, or a mix that is mainly English."""
        return self.codes[0] == "en"

    @property
    def noun_phrase(self) -> str:
        """The tags of a noun phrase of several words, as a regex."""
        return "|".join(
            english.NOUN_PHRASE if code == "en" else tagger_of(code).noun_phrase
            for code in self.codes
        )

    @property
    def other_phrase(self) -> str:
        """The tags of the other phrases that can make a label."""
        return english.OTHER_PHRASE if self.is_english else f"[{tags.NOUNS}]"

    @property
    def finds_verbs(self) -> bool:
        """Whether its verbs are told from its nouns."""
        return all(code == "en" or tagger_of(code).finds_verbs for code in self.codes)

    def segment(self, text: str) -> str:
        """The text with white space between its words."""
        return segmentation.segment(text, chinese="zh" in self.codes)

    def join(self, spellings: list[str]) -> str:
        """The reverse of splitting a phrase into words."""
        phrase = segmentation.close_up(" ".join(spellings))
        return _AFTER_ELISION.sub("", phrase) if "' " in phrase else phrase

    def analyse(self, spelling: str) -> Word:
        is_plain = spelling.isascii() and spelling.isalpha()
        if not is_plain and (not _LETTER.search(spelling) or _QUANTITY.fullmatch(spelling)):
            return Word(tags.NUMBER if spelling[-1].isalnum() else tags.BREAK, (spelling,))
        spelling = normalise(spelling) or spelling
        if self.code == "en" or (self.is_english and self._stays_english(spelling)):
            return english.analyse(spelling)
        for code in self.codes:
            if word := function_word(spelling, code):
                return word
        code = self.source_of(spelling)
        if code == "en":
            return english.analyse(spelling)
        if "-" in spelling:
            return tags.hyphenated([self.analyse(piece) for piece in spelling.split("-") if piece])
        return tagger_of(code).analyse(spelling)

    def _stays_english(self, spelling: str) -> bool:
        """So that a minority changes no English word. Its negators must still negate: "sin"."""
        negates = any(spelling.lower() in lexicons.word_list(c, "before") for c in self.codes[1:])
        is_acronym = spelling.isascii() and spelling.isalpha() and spelling.isupper()
        return is_acronym or (english.is_native(spelling) and not negates)

    def knows(self, word: str) -> bool:
        """Whether a dictionary has it, as a word or as a name."""
        return any(lexicons.knows(word, code) for code in self.codes) or english.is_name(word)

    def is_ordinary(self, word: str) -> bool:
        """Whether a dictionary has it, and not only as a name."""
        return self.knows(word.lower()) and not english.is_name(word)

    def is_native(self, word: str) -> bool:
        """Whether it is a word of the main language."""
        if self.is_english:
            return english.is_native(word)
        main = self.codes[0]
        if tagger_of(main).stop_word_tag(word):
            return True
        # Most dictionaries list common English words too.
        return not english.is_native(word) and lexicons.knows(word, main)

    def is_comparative(self, spelling: str) -> bool:
        """Known only for English."""
        return self.is_english and english.is_comparative(spelling)

    def in_context(self, running: RunningTags) -> RunningTags:
        for code in self.codes[:1] if self.is_english else self.codes:
            running = (english if code == "en" else tagger_of(code)).in_context(running)
        return running

    def source_of(self, spelling: str) -> str:
        """Which language of a mix a word is in: the first that knows it."""
        if len(self.codes) == 1:
            return self.code
        sources = (code for code in self.codes if _knows(spelling, code))
        # Where English has the rest, a word in other letters is not English.
        others = [code for code in self.codes if code != "en" or spelling.isascii()]
        if self.is_english and spelling.isascii():
            return next(sources, "en")
        unlisted = [code for code in others if not lexicons.has_dictionary(code)]
        return next(sources, (*unlisted, *others, "en")[0])


def function_word(spelling: str, code: str) -> Word | None:
    if code == "en":
        word = english.analyse(spelling)
        return None if word.counted or not spelling.isascii() else word
    tag = tagger_of(code).stop_word_tag(spelling)
    return Word(tag, (spelling.lower(),)) if tag else None


def _knows(spelling: str, code: str) -> bool:
    return english.knows(spelling) if code == "en" else lexicons.knows(spelling, code)
