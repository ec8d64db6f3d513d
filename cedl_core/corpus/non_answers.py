"""Tells blank, "nothing", "don't know" and "n/a" from each other and from real answers.

A text is a non-answer only if all of it is such a formula. "Nothing, all good" says something.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import regex

from cedl_core.clustering import Placement

BLANK = "(blank)"
NOTHING = "(nothing)"
DONT_KNOW = "(don’t know)"
NOT_APPLICABLE = "(not applicable)"
NON_ANSWERS = (NOTHING, DONT_KNOW, NOT_APPLICABLE, BLANK)
"""Each is also the reason that such a row gives for being in no cluster."""

Placed = TypeVar("Placed", bound=Placement)

_LONGEST = 80
_HEDGE = (
    "really|at all|much|else|more|further|in particular|particularly|specific|whatsoever|so far|yet"
    "|at (?:the|this) (?:moment|minute|time|point|stage)|at present|right now|(?:for )?now|today"
    "|to be honest|tbh|honestly|sorry|thanks|thank you|i guess|i think|offhand|here|um+|well"
)
_CANNOT = "(?:cant|cannot|can not|couldnt|could not)"
_DO_NOT = "(?:really |just )?(?:dont|do ?not|doesnt|does not|didnt)(?: really)?"
# In lower case, without apostrophes or punctuation. English first, then German, French, Spanish
# and Portuguese, Italian and Dutch, and Chinese and Japanese.
_FORMULAS = {
    DONT_KNOW: (
        f"{_DO_NOT} (?:know|remember|recall)(?: what to say)?|(?:im |am )?(?:not (?:really |too )?"
        f"sure|unsure)|(?:have |ive )?no (?:idea|clue|opinion)|dunno|idk|d ?k|who knows|undecided"
        f"|{_CANNOT} (?:say|tell|remember|recall)|(?:hard|difficult|too early|too soon) to say"
        "|(?:ich )?wei(?:ß|ss) (?:ich |es )?nicht|keine ahnung|(?:je )?(?:ne )?sais pas|nsp"
        "|aucune idée|no (?:lo )?s[eé]|no sabe|ni idea|n[aã]o sei|non (?:lo )?so"
        "|(?:ik )?weet (?:ik |het )?niet|geen idee|不知道|不清楚|わからない|分からない"
    ),
    NOT_APPLICABLE: (
        f"n ?a|not applicable|not relevant|{_DO_NOT} apply|no answer|refused|rf"
        "|(?:prefer|would rather|rather) not (?:to )?(?:say|answer)"
        "|keine angabe|k a|nicht zutreffend|sans objet|no aplica|n[aã]o se aplica|n ?v ?t|不适用"
    ),
    NOTHING: (
        "(?:there is |theres |have )?(?:absolutely )?(?:nothing|none)(?: else| much| more)?"
        "(?: to (?:add|say|report|mention|suggest)| (?:that )?i can think of"
        "| (?:that )?(?:comes|springs) to mind)?"
        "|(?:thats|that is) (?:about )?(?:all|it)"
        "|no|nope|nil|nowt|not really|not (?:much|a lot|a thing|anything)|not that i can think of"
        "|(?:have )?no (?:further |other |more )?(?:comments?|suggestions?|feedback)"
        f"|{_CANNOT} think(?: of (?:any|anything|one|a thing))?|{_DO_NOT} have (?:any|one|anything)"
        "|(?:gar )?nichts|nein|keine|kein kommentar|rien(?: à (?:dire|signaler|ajouter))?|ras|non"
        "|aucune?|nada|ningun[oa]|sin comentarios|nenhuma?|n[aã]o|niente|nulla|nessuno"
        "|niets|niks|nee|geen|无|没有|特になし|なし"
    ),
}
_ANY = "|".join(_FORMULAS.values())
_ONLY_FORMULAS = re.compile(
    f"(?:(?:{_HEDGE}) )*(?:i )?(?:{_ANY}) (?:(?:{_HEDGE}|(?:i )?(?:{_ANY})) ){{0,4}}"
)
_KINDS = {kind: re.compile(f"(?<!\\S)(?:{formula}) ") for kind, formula in _FORMULAS.items()}
_APOSTROPHES = re.compile("['’`´]")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\p{Extended_Pictographic}★☆]+|[:;]-?[()]|\+|\*")


def non_answer(text: str) -> str | None:
    """One of `NON_ANSWERS`, or None for a real answer, however short."""
    text = text.strip()
    if len(text) > _LONGEST:
        return None
    words = _WORD.findall(_APOSTROPHES.sub("", text.lower()))
    if not words:
        return DONT_KNOW if set(text) == {"?"} else BLANK
    plain = " ".join(words) + " "
    if not _ONLY_FORMULAS.fullmatch(plain):
        return None
    return next(kind for kind, formula in _KINDS.items() if formula.search(plain))


def real_answers(texts: Sequence[str]) -> list[str]:
    """The texts, with "" for each non-answer, so that its words make no cluster or label."""
    return ["" if non_answer(text) else text for text in texts]


def with_non_answers(placement: Placed, texts: Sequence[str]) -> Placed:
    """Each unplaced row that is a non-answer gives its kind as the reason."""
    reasons = {row: non_answer(texts[row]) or why for row, why in placement.reasons.items()}
    return replace(placement, reasons=reasons)
