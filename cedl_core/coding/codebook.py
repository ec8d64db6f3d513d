"""Codes, and the codes that a person has given to answers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cedl_core.corpus.non_answers import NON_ANSWERS
from cedl_core.runtime.errors import CedlError

OTHER = "(other)"
"""The reason of a row that fits no code."""
MOST_CODES = 1000
LEVEL_JOINER = " > "

Decisions = Mapping[int, tuple[int, ...]]
"""By answer, the codes that a person gave it, the main one first. None at all is a decision too."""

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_")
_CATCH_ALL = re.compile(r"\W*(others?|misc|miscellaneous)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Code:
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    parent: str = ""
    """The heading above it. A heading is no code, so no row is given it."""

    @property
    def wording(self) -> str:
        """What the texts are compared with. A bare number, or "other", says nothing about them."""
        name = _WORD_BREAK.sub(" ", self.name) if any(map(str.isalpha, self.name)) else ""
        return "" if self.is_catch_all else ": ".join(filter(None, (name, self.description)))

    @property
    def is_catch_all(self) -> bool:
        """Whether it takes the rows that fit no other code."""
        return bool(_CATCH_ALL.fullmatch(self.name))


def as_codebook(codes: Iterable[Code | str] | Mapping[str, str]) -> tuple[Code, ...]:
    """From codes, names, or names with descriptions. Raises unless each can be told apart."""
    if isinstance(codes, str):
        raise CedlError("A codebook is a list of codes or names, not one string.")
    if isinstance(codes, Mapping):
        codes = [Code(name, description) for name, description in codes.items()]
    listed = [_tidied(each if isinstance(each, Code) else Code(str(each))) for each in codes]
    if len(listed) > MOST_CODES:
        raise CedlError(f"A codebook holds at most {MOST_CODES:,} codes, not {len(listed):,}.")
    if nameless := [place for place, code in enumerate(listed, 1) if not code.name]:
        raise CedlError(f"Code {nameless[0]} has no name. Name it, or remove it.")
    # "Price" may stand under both "Food" and "Drink".
    uses = Counter(code.name.casefold() for code in listed)
    listed = [
        replace(code, name=code.parent + LEVEL_JOINER + code.name)
        if code.parent and uses[code.name.casefold()] > 1
        else code
        for code in listed
    ]
    uses = Counter(code.name.casefold() for code in listed)
    if twice := [code.name for code in listed if uses[code.name.casefold()] > 1]:
        raise CedlError(f"Two codes are called “{twice[0]}”. Rename or remove one.")
    return tuple(listed)


def _tidied(code: Code) -> Code:
    examples = [code.examples] if isinstance(code.examples, str) else code.examples
    kept = tuple(dict.fromkeys(filter(None, map(str.strip, examples))))
    return Code(_one_line(code.name), code.description.strip(), kept, _one_line(code.parent))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def typed_codebook(text: str) -> tuple[Code, ...]:
    """A code a line, as "name", "name: description" or "heading > name: description"."""
    codes = []
    for line in filter(str.strip, text.splitlines()):
        path, _, description = line.partition(": ")
        parent, _, name = path.rpartition(LEVEL_JOINER)
        codes.append(Code(name, description, parent=parent))
    return as_codebook(codes)


def read_decisions(
    cells: Sequence[str], codebook: Sequence[Code]
) -> tuple[tuple[Code, ...], dict[int, tuple[int, ...]]]:
    """From cells with ";" between codes: the codebook with any that it lacked, and the decisions.

    A blank cell is no decision.
    """
    paths = {(c.parent + LEVEL_JOINER + c.name).casefold(): n for n, c in enumerate(codebook)}
    places = paths | {code.name.casefold(): place for place, code in enumerate(codebook)}
    said = {cell: _names_in(cell, places) for cell in set(cells)}
    unknown: dict[str, Code] = {}
    for name in sorted({name for names in said.values() for name in names}, key=_natural_order):
        if name.casefold() not in places and name != OTHER:
            unknown.setdefault(name.casefold(), Code(name))
    if len(unknown) > MOST_CODES:
        raise CedlError(
            f"The coded column has {len(unknown):,} different values, and a codebook holds at most "
            f"{MOST_CODES:,} codes. Choose the column that holds the codes."
        )
    places |= {name: place for place, name in enumerate(unknown, len(codebook))}
    given = {
        cell: tuple(dict.fromkeys(places[n.casefold()] for n in names if n.casefold() in places))
        for cell, names in said.items()
        if names
    }
    decisions = {answer: given[cell] for answer, cell in enumerate(cells) if cell in given}
    return as_codebook([*codebook, *unknown.values()]), decisions


def _names_in(cell: str, known: Mapping[str, int]) -> list[str]:
    whole = _one_line(cell)
    names = [whole] if whole.casefold() in known else map(str.strip, whole.split(";"))
    return [name for name in names if name and name not in NON_ANSWERS]


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold()), name
