"""How a corpus's texts become tokens. What is learnt from a sample then reads every text alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.corpus.non_answers import real_answers
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.text.boilerplate import find_boilerplate, ignore
from cedl_core.text.cleaning import clean
from cedl_core.text.languages import Language, detect_language
from cedl_core.text.minorities import find_foreign
from cedl_core.text.names import Names, learn_names
from cedl_core.text.spelling import Speller, learn_speller
from cedl_core.text.tokens import Tokens, tokenise

_FOR_THE_LANGUAGE = 1000


@dataclass(frozen=True, eq=False)
class Reader:
    language: Language
    names: Names | None
    """None where they are kept."""
    speller: Speller
    ignored: tuple[str, ...] = ()
    """The stop list and the corpus's boilerplate."""

    def read(self, texts: Sequence[str]) -> Tokens:
        """A text's tokens do not depend on the other texts."""
        tokens = _tokenised(real_answers(texts), self.language, self.names)
        return ignore(self.corrected(tokens), self.ignored)

    def corrected(self, tokens: Tokens) -> Tokens:
        foreign, stop_words = find_foreign(tokens)
        return self.speller.correct(tokens.without(stop_words), spared=foreign)


def learn_reader(
    texts: Sequence[str], copies: Indices, settings: Settings
) -> tuple[Reader, Tokens]:
    """The reader for a corpus like these documents, and their tokens.

    They are in random order, and `copies` has the number of rows of each.
    """
    texts = real_answers(texts)
    language = Language(settings.language) if settings.language else _language_of(texts)
    names = None if settings.as_typed else learn_names(texts, language)
    tokens = _tokenised(texts, language, names)
    speller = (
        Speller(language)
        if settings.as_typed
        else learn_speller(tokens, copies, settings.stop_words)
    )
    reader = Reader(language, names, speller)
    tokens = reader.corrected(tokens)
    if not tokens.has_words.any():
        raise CedlError(
            "No text has a word to cluster on, only blanks, non-answers, numbers or stop words."
        )
    ignored = settings.stop_words + find_boilerplate(
        tokens.select(np.flatnonzero(tokens.has_words))
    )
    tokens = ignore(tokens, ignored)
    if not tokens.has_words.any():
        raise CedlError("The stop list (stop_words) leaves no word to cluster on. Shorten it.")
    return replace(reader, ignored=ignored), tokens


def _language_of(texts: Sequence[str]) -> Language:
    return detect_language([clean(text) for text in texts[:_FOR_THE_LANGUAGE]])


def _tokenised(texts: Sequence[str], language: Language, names: Names | None) -> Tokens:
    return tokenise(
        [clean(names.removed_from(text) if names else text) for text in texts], language
    )
