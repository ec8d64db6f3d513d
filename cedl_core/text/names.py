"""Takes out who wrote a text and whom it addresses: handles, speakers, greetings and sign-offs.

A name that is the subject stays, as does a heading: "Billing: charged twice".
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import regex

from cedl_core.text.languages import Language, english
from cedl_core.text.languages.lexicons import LANGUAGES, word_list

_FEW = 0.05
"""The share of texts under which "@Override" is taken for a word."""
_MANY = 0.25
"""The share of texts that must open with a name and a colon, for these to be speakers."""
_OPENING, _CLOSING = 120, 250
"""Characters in which a greeting and a sign-off are looked for."""


def _listed(name: str) -> frozenset[str]:
    return frozenset().union(*(word_list(code, name) for code in LANGUAGES))


def _any_of(name: str) -> str:
    entries = sorted(_listed(name), key=lambda each: (-len(each), each))
    return rf"(?i:{'|'.join(each.replace('+', ' ') for each in entries)})\b"


_ROLES = _listed("roles")
_WORD = r"\p{Lu}[\p{L}'’-]*"
_TITLE = rf"(?:{_any_of('titles')}\.? )"
_NAME = rf"{_TITLE}?{_WORD}(?:\.?(?: (?:de|der|van|von))* {_WORD}){{0,2}}"
_TIME = r"[\[(]?\d[\d:.,/ -]*(?:[AaPp][Mm])?[\])]?"

# In code, a bracket or a slash follows: "@property(copy)", "@angular/core".
_HANDLE = regex.compile(r"(?<![\w`@])@(\p{L}\w*+(?:[.-]\w++)*+|[\d_]++\p{L}\w*+)(?![(/@])")
_TURN = regex.compile(
    rf"(?:^[ \t>]*(?:{_TIME}[ -]*)?|(?<=[.?!] ))"
    rf"({_NAME}(?:[ _#]?\d{{1,3}})?|{_any_of('roles')}(?:[ _#]?\d{{1,3}})?)"
    rf"(?: ?\([^()\n]{{1,30}}\)| {_TIME})? ?:(?=\s|$)",
    regex.MULTILINE,
)
_GREETING = regex.compile(
    rf"(?:^|(?<=\n\n))\W{{0,3}}{_any_of('greetings')}"
    rf"(?: {_NAME}(?: team| support)?(?: ?[,!:;–—]|\.? *\r?\n|[.]? (?=-|{_any_of('after_names')}))"
    rf"|,? (?:{_NAME}|\p{{Ll}}+),|(?= ?[,!.\r\n]))"
)
_SIGN_OFF = regex.compile(
    rf"(?:^|(?<=[.?!,\n] {{0,2}}))"
    rf"(?:{_any_of('sign_offs')}(?:[,.!]?\s*\n\s*{_NAME}(?: *\r?\n[^\n]{{0,60}}){{0,5}}"
    rf"|(?:, ?|(?<!(?i:best|yours))[.!]? (?:[-–—] ?)?)(?P<name>{_NAME}))"
    rf"|(?<=[\s\S])(?<!, *)[-–—~]{{1,2}}\s*(?P<name>{_NAME}))[.!]?\s*\Z"
)
_INTRODUCTION = regex.compile(rf"\b[Mm]y (?:full |first |last )?name is {_NAME}")
_WROTE = _any_of("wrote")
_ATTRIBUTION = regex.compile(
    rf"^[ \t>]*(?:On|In|Am|Le|El|Op) (?=[^\n]{{0,120}}[\d@])"
    rf"[^\n]{{0,200}}\b{_WROTE}[^\n:]{{0,60}}:[ \r]*$"
    rf"|(?:\bOn [^\n]{{0,40}}?\d[,\w: ]{{0,12}}? )?(?:\b{_NAME}|\({_NAME}\)|\S+@\S+)"
    rf"(?: [<(][^\n<>()]{{1,80}}[>)])? {_WROTE} ?:"
    rf"|^[ \t>]*(?:From|To|Cc): [^\n]*@[^\n]*",
    regex.MULTILINE,
)
_ATTRIBUTION_SIGNS = (*(each.rpartition("+")[2] for each in _listed("wrote")), "From: ")


@dataclass(frozen=True, eq=False)
class Names:
    """How a corpus names people."""

    language: Language
    has_handles: bool = False
    speakers: frozenset[str] = frozenset()
    headings: frozenset[str] = frozenset()
    """What else opens a line of a corpus that has speakers."""

    def removed_from(self, text: str) -> str:
        # Each pattern runs only where it could match: a scan costs more than a substring test.
        if ":" in text and any(sign in text for sign in _ATTRIBUTION_SIGNS):
            text = _ATTRIBUTION.sub(" . ", text)
        if self.speakers and ":" in text:
            text = _TURN.sub(lambda turn: "\n\n" if self._speaks(turn[1]) else turn[0], text)
        if "@" in text:
            text = _HANDLE.sub(self._without_handle, text)
        if "name is " in text:
            text = _INTRODUCTION.sub(" . ", text)
        text = _GREETING.sub(" . ", text[:_OPENING]) + text[_OPENING:]
        found = _SIGN_OFF.search(text, max(len(text) - _CLOSING, 0))
        return text[: found.start()] if found and self._signs(found["name"]) else text

    def _speaks(self, opener: str) -> bool:
        is_new = opener not in self.headings
        return opener in self.speakers or (is_new and _is_person(opener, self.language))

    def _signs(self, name: str | None) -> bool:
        """On a line of its own any name does, but "Thanks, Great Service" has none."""
        return name is None or _may_be_person(name, self.language)

    def _without_handle(self, found: regex.Match[str]) -> str:
        return found[0] if not self.has_handles and self.language.is_ordinary(found[1]) else " . "


def learn_names(texts: Sequence[str], language: Language) -> Names:
    with_handles = sum("@" in text and bool(_HANDLE.search(text)) for text in texts)
    # Only the openings are searched at first, since most corpora have no speakers.
    firsts = [_TURN.match(text[:_OPENING].lstrip()) for text in texts]
    speakers: set[str] = set()
    openers: Counter[str] = Counter()
    if sum(map(bool, firsts)) >= _MANY * len(texts):
        turns = [_TURN.findall(text) for text in texts]
        openers.update(opener for each in turns for opener in set(each))
        speakers = _speakers(texts, turns, openers, language)
    headings = openers.keys() - speakers if speakers else ()
    return Names(
        language, with_handles >= _FEW * len(texts), frozenset(speakers), frozenset(headings)
    )


def _speakers(
    texts: Sequence[str], turns: list[list[str]], openers: Counter[str], language: Language
) -> set[str]:
    """People speak twice in one text, or have the names of people and are not talked about."""
    returning = {opener for each in turns for opener, uses in Counter(each).items() if uses > 1}
    people = {each for each in openers if _is_person(each, language)}
    named = {each for each in people - returning if not _has_role(each)}
    people = (people - _talked_about(named, texts, openers)) | returning
    # "Mark" and "Rose" among people are people, and "Jira" among headings is a heading.
    are_most = sum(openers[each] for each in people) >= openers.total() / 2
    if not are_most:
        return {each for each in people if _has_role(each)}
    return people | {each for each in openers.keys() - named if _may_be_person(each, language)}


def _talked_about(names: Iterable[str], texts: Sequence[str], openers: Counter[str]) -> set[str]:
    """Those that recur, and stand inside half as many texts as they open. A person who is
    addressed stands beside a comma."""
    recurring = {name for name in names if openers[name] > 1}
    bodies = pa.array([_TURN.sub(" . ", text) for text in texts] if recurring else [], pa.string())
    commonest = [name for name, _ in openers.most_common(50) if name in recurring]
    mentions = (
        (name, pc.match_substring_regex(bodies, rf"(?:^|[^,]) \Q{name}\E(?:[^,\pL]|$)"))
        for name in commonest
    )
    return {name for name, found in mentions if pc.sum(found).as_py() >= openers[name] / 2}


def _is_person(opener: str, language: Language) -> bool:
    words = regex.findall(r"\p{L}[\p{L}'’-]*", opener)
    if _has_role(opener):
        return True
    is_code = opener[-1].isdigit() or regex.search(r"(?<!Ma?c|De|La)(?<=\p{Ll})\p{Lu}", opener)
    return not is_code and not language.is_ordinary(words[0])


def _may_be_person(name: str, language: Language) -> bool:
    """Also a name that is a word, as "Mark" is."""
    *first, last = name.split()
    is_word = language.is_ordinary(last)
    return _is_person(name, language) or not is_word or (not first and english.may_be_name(last))


def _has_role(opener: str) -> bool:
    """Such as "Interviewer", "Speaker 2", "P07" or "Dr Hill", but not "Customer Service"."""
    role = regex.sub(r"[ _#]?\d+$|(?<=\w) [A-Z]$", "", opener).lower()
    return role in _ROLES or len(role) == 1 or bool(regex.match(_TITLE, opener))
