"""Takes out who wrote a text and whom it addresses: handles, speakers, greetings and sign-offs.

A name that is the subject stays, as does a heading: "Billing: charged twice".
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import median

import pyarrow as pa
import pyarrow.compute as pc
import regex

from cedl_core.text.languages import Language, english
from cedl_core.text.languages.lexicons import LANGUAGES, word_list

_FEW = 0.05
"""Under this share of the texts, "@Override" is taken for a word, and "Iraq:" for a heading."""
_OPENING, _CLOSING = 120, 250
"""Characters in which a greeting and a sign-off are looked for."""
_MOST_COMPARED = 50


def _listed(name: str, codes: Iterable[str] = LANGUAGES) -> frozenset[str]:
    return frozenset().union(*(word_list(code, name) for code in ("en", *codes)))


def _any_of(name: str, codes: Iterable[str] = LANGUAGES) -> str:
    entries = sorted(_listed(name, codes), key=lambda each: (-len(each), each))
    return rf"(?i:{'|'.join(each.replace('+', ' ') for each in entries)})\b"


_WORD = r"\p{Lu}[\p{L}'’-]{0,30}"
_TITLE = rf"(?:{_any_of('titles')}\.? )"
_NAME = rf"{_TITLE}?{_WORD}(?:\.?(?: (?:de|der|van|von)){{0,2}} {_WORD}){{0,2}}"
_TIME = r"[\[(]?\d[\d:.,/ -]{0,20}(?:[AaPp][Mm])?[\])]?"
_WROTE = _any_of("wrote")
_ATTRIBUTION_SIGNS = (*(each.rpartition("+")[2] for each in _listed("wrote")), "From: ")


class _Patterns:
    """Greetings are those of English and the corpus's languages: Dutch "Beste" is German praise."""

    def __init__(self, codes: tuple[str, ...]) -> None:
        # In code, a bracket or a slash follows: "@property(copy)", "@angular/core".
        self.handle = regex.compile(
            rf"(?<![\w`@])@([\d_]*+\p{{L}}\w*+(?:[.-]\w++)*+)(?![(/@])( {_WORD})?"
        )
        self.turn = regex.compile(
            rf"(?:^[ \t>]*+(?:{_TIME}[ -]*+)?|(?<=[.?!] ))"
            rf"((?:{_NAME}|{_any_of('roles')})(?:[ _#]?\d{{1,3}})?)"
            rf"(?: ?\([^()\n]{{1,30}}\)| {_TIME})? ?:(?=\s|$)",
            regex.MULTILINE,
        )
        self.address = regex.compile(rf"(?<=, )({_WORD})(?=[,.?!]|$)|(?<![^\n.?!] )\b({_WORD}),")
        self.greeting = regex.compile(
            rf"(?:^|(?<=\n\n))\W{{0,3}}(?:{_any_of('greetings', codes)}"
            rf"(?: {_NAME}(?: team| support)?"
            rf"(?: ?[,!:;–—]|\.? *\r?\n|\.? (?=-|{_any_of('after_names')}))"
            rf"|, {_NAME},|(?= ?[,!.\r\n]\W*\w))|{_any_of('greetings', ())} \p{{Ll}}+,)"
        )
        self.introduction = regex.compile(rf"\b[Mm]y (?:full |first |last )?name is {_NAME}")
        self.sign_off = regex.compile(
            rf"(?:^|(?<=[.?!,\n] {{0,2}}))(?:{_any_of('sign_offs', codes)}"
            rf"(?:[,.!]?\s*\n\s*{_NAME}(?: *\r?\n[^\n]{{0,60}}){{0,5}}"
            rf"|(?:, ?|(?<!(?i:best|yours))[.!]? (?:[-–—] ?)?)(?P<name>{_NAME}))"
            rf"|(?<!^|, *)[-–—~]{{1,2}}\s*(?P<name>{_NAME}))[.!]?\s*\Z"
        )
        self.attribution = regex.compile(
            rf"^[ \t>]*+(?:On|In|Am|Le|El|Op) (?=[^\n]{{0,120}}[\d@])"
            rf"[^\n]{{0,200}}\b{_WROTE}[^\n:]{{0,60}}:[ \r]*$"
            rf"|(?:\bOn [^\n]{{0,40}}?\d[,\w: ]{{0,12}}? )?"
            rf"(?:\b{_NAME}|\({_NAME}\)|(?<!\S)[^\s@]{{1,60}}@\S{{1,60}})"
            rf"(?: [<(][^\n<>()]{{1,80}}[>)])? {_WROTE} ?:"
            rf"|^[ \t>]*+(?:From|To|Cc): [^\n@]*@[^\n]*",
            regex.MULTILINE,
        )


_patterns = lru_cache(maxsize=16)(_Patterns)


@dataclass(frozen=True, eq=False)
class Names:
    """How a corpus names people."""

    language: Language
    has_handles: bool = False
    speakers: frozenset[str] = frozenset()
    headings: frozenset[str] = frozenset()
    """What else opens a line of a corpus that has speakers."""

    def removed_from(self, text: str) -> str:
        patterns = _patterns(self.language.codes)
        # Each pattern runs only where it could match: a scan costs more than a substring test.
        if ":" in text and any(sign in text for sign in _ATTRIBUTION_SIGNS):
            text = patterns.attribution.sub(" . ", text)
        if self.speakers:
            text = patterns.turn.sub(lambda at: "\n\n" if self._speaks(at[1]) else at[0], text)
            text = patterns.address.sub(self._without_speaker, text)
        if "@" in text:
            text = patterns.handle.sub(self._without_handle, text)
        if "name is " in text:
            text = patterns.introduction.sub(" . ", text)
        text = patterns.greeting.sub(" . ", text[:_OPENING]) + text[_OPENING:]
        found = patterns.sign_off.search(text, max(len(text) - _CLOSING, 0))
        return text[: found.start()] if found and self._signs(found["name"]) else text

    @cached_property
    def _first_names(self) -> set[str]:
        return {each.split()[0].title() for each in self.speakers if not _has_role(each)}

    def _without_speaker(self, found: regex.Match[str]) -> str:
        return "" if (found[1] or found[2]) in self._first_names else found[0]

    def _speaks(self, opener: str) -> bool:
        is_new = opener not in self.headings
        return opener in self.speakers or (is_new and _is_person(opener, self.language))

    def _signs(self, name: str | None) -> bool:
        """On a line of its own any name does, but "Thanks, Great Service" has none."""
        return name is None or _is_person(name, self.language)

    def _without_handle(self, found: regex.Match[str]) -> str:
        handle, following = found[1], found[2] or ""
        if not self.has_handles and self.language.is_ordinary(handle):
            return found[0]
        has_surname = handle.istitle() and _is_person(handle + following, self.language)
        return " . " if has_surname and english.is_name(handle) else f" . {following}"


def learn_names(texts: Sequence[str], language: Language) -> Names:
    patterns = _patterns(language.codes)
    with_handles = sum("@" in text and bool(patterns.handle.search(text)) for text in texts)
    # Only the openings are searched at first, since most corpora have no speakers.
    firsts = [patterns.turn.match(text[:_OPENING].lstrip()) for text in texts]
    speakers: set[str] = set()
    openers: Counter[str] = Counter()
    if sum(map(bool, firsts)) >= _FEW * len(texts):
        turns = [patterns.turn.findall(text) for text in texts]
        openers.update(opener for each in turns for opener in set(each))
        speakers = _speakers(texts, turns, openers, language)
    headings = openers.keys() - speakers if speakers else ()
    return Names(
        language, with_handles >= _FEW * len(texts), frozenset(speakers), frozenset(headings)
    )


def _speakers(
    texts: Sequence[str], turns: list[list[str]], openers: Counter[str], language: Language
) -> set[str]:
    """Those that have the names of people and are not talked about, or that take turns."""
    recurring = [name for name, uses in openers.most_common(_MOST_COMPARED) if uses > 1]
    # A name that is also a word must be none that the texts use: "Rose", but not "Shipping".
    spelled = [name.lower() if language.is_ordinary(name) else name for name in recurring]
    mentions = dict(zip(recurring, _mentions(spelled, texts), strict=True))
    subjects = {name for name in recurring if mentions[name] >= openers[name] / 2}
    people = {name for name in openers.keys() - subjects if _is_person(name, language)}
    unused = {name for name in recurring if not mentions[name] and _could_be_name(name, language)}
    taking_turns = {a for each in turns for a, b, c in _triples(each) if a == c != b}
    people |= {name for name in taking_turns if _could_be_name(name, language)}
    people |= set(filter(_has_role, openers))
    # "Jira" among headings is a heading, and a stray "Answer:" makes no conversation.
    if sum(openers[name] for name in people) < max(openers.total() / 2, _FEW * len(texts)):
        return set()
    usual = median(openers[name] for name in people)
    return people | {name for name in unused if openers[name] >= usual / 2}


def _triples(items: list[str]) -> Iterable[tuple[str, str, str]]:
    return zip(items, items[1:], items[2:], strict=False)


def _mentions(names: list[str], texts: Sequence[str]) -> list[int]:
    """How many texts have each name inside a sentence. Beside a comma, it is only addressed."""
    searched = pa.array([each.encode(errors="ignore") for each in texts], pa.large_string())
    found = (
        pc.match_substring_regex(searched, rf"\pL \Q{name}\E(?:[^,:\pL]|$)|\Q{name}\E \p{{Ll}}")
        for name in names
    )
    return [pc.sum(each).as_py() for each in found]


def _is_person(name: str, language: Language) -> bool:
    """It starts with a word that is only a name, or with one such as "Mark"."""
    if _has_role(name):
        return True
    first = regex.split("[ -]", name)[0]
    is_name = not language.is_ordinary(first) or english.is_also_a_name(first)
    return is_name and _could_be_name(name, language)


def _could_be_name(name: str, language: Language) -> bool:
    """Not with a number or an inner capital, as in "Windows 10" and "PayPal"."""
    if regex.search(r"\d|(?<=\p{Ll})(?<!Ma?c|De|La)\p{Lu}", name):
        return False
    words = regex.findall(r"\p{Lu}[\p{L}'’]+", name)
    return all(english.is_proper_noun(each) or not language.is_ordinary(each) for each in words)


def _has_role(opener: str) -> bool:
    """Such as "Interviewer", "Speaker 2", "P07" or "Dr Hill", but not "Customer Service"."""
    role = regex.sub(r"[ _#]?\d+$|(?<=\w) [A-Z]$", "", opener).lower()
    return role in word_list("en", "roles") or len(role) == 1 or bool(regex.match(_TITLE, opener))
