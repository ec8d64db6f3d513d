"""What is known about a word. Parts of speech are single letters, so a grammar is a regex."""

from typing import NamedTuple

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

CONTENT = NOUN + PLURAL + ADJECTIVE + VERB + GERUND + PARTICIPLE
FILLERS = DETERMINER + AUXILIARY + OF
"""These may stand inside a phrase without making it another phrase."""


class Word(NamedTuple):
    tag: str
    parts: tuple[str, ...]
    """The lemma of each hyphenated part."""
    counted: tuple[str, ...] = ()
    """The parts that carry meaning, and so are counted."""
