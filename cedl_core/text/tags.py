"""Part-of-speech tags. Each is one letter, so that a grammar is a regular expression."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Flags

NOUN = "N"
PLURAL = "S"
ADJECTIVE = "A"
VERB = "V"
GERUND = "G"
PARTICIPLE = "P"
DETERMINER = "D"
AUXILIARY = "X"
OF = "O"
NEGATION = "n"
PARTICLE = "U"
BEFORE_VERB = "T"
"""Subject pronouns, modals and "to"."""
FUNCTION_WORD = "f"
NUMBER = "1"
BREAK = "b"
"""Punctuation, and anything ignored. No phrase crosses one."""

NOUNS = NOUN + PLURAL
VERBS = VERB + GERUND + PARTICIPLE
CONTENT = NOUNS + ADJECTIVE + VERBS
FILLERS = DETERMINER + AUXILIARY + OF
"""These may stand inside a phrase without making it another phrase."""

RunningTags = NDArray[np.uint8]
"""The tag of each token of a running text, as its ASCII code."""
ContextRule = tuple[str, str, str, str]
"""Tags before, tags of the word, tags after, and the word's real tag. "" matches anything."""


class Word(NamedTuple):
    tag: str
    parts: tuple[str, ...]
    """The lemma of each hyphenated part."""
    counted: tuple[str, ...] = ()
    """The parts that carry meaning, and so are counted."""


def content_word(tag: str, *lemmas: str) -> Word:
    return Word(tag, lemmas, lemmas)


def among(running: RunningTags, letters: str) -> Flags:
    """Which of the tags are one of these letters. With no letters, all are."""
    found = np.full(running.shape, not letters)
    for letter in letters.encode():  # Quicker than a table, as a comparison takes many at once.
        found |= running == letter
    return found


def retag(running: RunningTags, rules: Iterable[ContextRule]) -> RunningTags:
    """Correct each word's tag by those of its neighbours, one rule after another."""
    running = running.copy()
    for before, own, after, real in rules:
        at = np.flatnonzero(among(running, own))
        fits = among(running[at - 1], before) & among(running[(at + 1) % len(running)], after)
        running[at[fits]] = ord(real)
    return running


def hyphenated(pieces: list[Word]) -> Word:
    """One word from its hyphenated pieces. The last decides whether it is an adjective."""
    parts = tuple(part for piece in pieces for part in piece.parts)
    counted = tuple(part for piece in pieces for part in piece.counted)
    if not counted:
        return Word(FUNCTION_WORD, parts)
    return Word(ADJECTIVE if pieces[-1].tag in (ADJECTIVE, PARTICIPLE) else NOUN, parts, counted)
