"""How a language other than English is read, declared as data.

The dictionaries give lemmas but no parts of speech, so those are inferred from a word's ending
and from the other forms that its lemma has.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from cedl_core.text import tags
from cedl_core.text.languages import dictionaries
from cedl_core.text.languages.context import ContextRule, corrected

NOUN_OR_VERB = tags.GERUND
"""Counted, but part of a label only where a context rule finds it to be a noun."""
LEADER = "L"
"""A word that is not counted but may open a noun phrase, as "nouvelles" does."""

_OPTIONAL_MARKS = regex.compile(r"[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670\u0307]")
_SHORT_WORD = regex.compile(r"[\p{Lu}\p{Ll}]\p{Ll}{0,2}")


@dataclass(frozen=True)
class Clue:
    """A word has `tag` if its lemma and its own spelling end in these patterns."""

    tag: str
    lemma: str = ""
    word: str = ""
    inflects: tuple[str, ...] = ()
    """Endings, one of which must make an inflected form when it replaces the lemma's."""

    def fits(self, word: str, lemma: str, code: str) -> bool:
        in_lemma, in_word = self._patterns
        ending = in_lemma.search(lemma)
        if not ending or not in_word.search(word):
            return False
        forms = [lemma[: ending.start()] + each for each in self.inflects]
        return not forms or any(dictionaries.is_inflected(form, code) for form in forms)

    @cached_property
    def _patterns(self) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
        return regex.compile(f"(?:{self.lemma})$"), regex.compile(f"(?:{self.word})$")


@dataclass(frozen=True, eq=False)
class Grammar:
    code: str
    terms: str = "[AN]{1,2}N"
    """The tags of a noun phrase of several words."""
    closed: Mapping[str, str] = field(default_factory=dict)
    """The words of each closed class. Those of the published stop list are function words."""
    kept: str = ""
    """Words of the published stop list that can be what a text is about."""
    clues: tuple[Clue, ...] = ()
    """The first that fits decides. A word that none fits is a noun."""
    context: tuple[ContextRule, ...] = ()
    clitics: str = ""
    """A pattern for the function words that are written as part of a word."""
    plural: str = ""
    """The ending of a regular plural."""

    def closed_tag(self, spelling: str) -> str | None:
        word = _folded(spelling)
        return self._stop_words.get(word) or self._stop_words.get(self._bare(word))

    def read(self, spelling: str) -> tuple[str, str]:
        """The tag and lemma of a word that is in no closed class."""
        if spelling.isupper() and len(spelling) <= 4:
            return tags.NOUN, _folded(spelling)
        if not self._stop_words and _SHORT_WORD.fullmatch(spelling):
            # With no list, shortness is the best sign of a function word.
            return tags.FUNCTION_WORD, _folded(spelling)
        word = _OPTIONAL_MARKS.sub("", spelling.capitalize() if spelling.isupper() else spelling)
        lemma = self._lemma(self._bare(word) or spelling)
        if self._stop_words.get(lemma) == tags.FUNCTION_WORD and word.lower() not in self._kept:
            return tags.FUNCTION_WORD, lemma
        fitting = (clue.tag for clue in self.clues if clue.fits(word, lemma, self.code))
        return next(fitting, tags.NOUN), _folded(lemma)

    def parts(self, lemma: str) -> tuple[str, ...]:
        """What a word is counted as."""
        return (lemma,)

    def in_context(self, running: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return corrected(running, self.context)

    def _lemma(self, word: str) -> str:
        # The dictionary reads "mise" as a verb, but knows "mises" for the plural of a noun.
        if self.plural and dictionaries.is_form_of(word.lower() + self.plural, word, self.code):
            return word.lower()
        return dictionaries.lemma_of(word, self.code)

    def _bare(self, word: str) -> str:
        return regex.sub(self.clitics, "", word) if self.clitics else word

    @cached_property
    def _kept(self) -> frozenset[str]:
        return frozenset(self.kept.split())

    @cached_property
    def _stop_words(self) -> dict[str, str]:
        published = set(map(_folded, dictionaries.published_stop_words(self.code))) - self._kept
        closed = {word: tag for tag, words in self.closed.items() for word in words.split()}
        return dict.fromkeys(published, tags.FUNCTION_WORD) | closed


def _folded(word: str) -> str:
    """In lower case, less the vowel marks that Arabic and Hebrew may leave out."""
    return _OPTIONAL_MARKS.sub("", word.lower()) or word
