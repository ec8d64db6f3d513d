"""Where an answer's statements begin and end.

An answer is cut at the end of every sentence. A sentence is cut at commas and conjunctions, where
both sides name something: "good food and slow service" is two statements, "hot and tasty" one.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from cedl_core.corpus.non_answers import non_answer
from cedl_core.corpus.passages import Span, trimmed
from cedl_core.text import tags
from cedl_core.text.languages import Language
from cedl_core.text.tokens import TOKEN

_ABBREVIATIONS = r"mr mrs ms dr prof st vs approx appt dept e\.g i\.e a\.m p\.m u\.s z\.b bzw ca"
_NO_ABBREVIATION = "".join(rf"(?<!\b{each})" for each in _ABBREVIATIONS.split())
_CLOSERS = r"[\"'”’)\]」』]*"
_SENTENCE_END = re.compile(
    rf"(?P<end>(?:(?i:{_NO_ABBREVIATION})\.|[!?…؟।])[.!?…]{{0,20}}{_CLOSERS}(?=\s)"
    rf"|(?<=[a-z]{{2}})[.!?]{{1,20}}(?=[A-Z][a-z ])|\.{{3,20}}|[。！？]{_CLOSERS})"
    r"|[\n；•|]|;(?![-)(])|(?<![:/])//+|\s[-–—/]{1,2}\s"
)
_LIST_MARK = re.compile(r"(?:[-*•/]+|\(?\d{1,2}[.)])(?:\s+|$)")
_PAIR = re.compile(r"\bbetween (?:[\w'’-]+ ){1,4}?(?=and |& )", re.IGNORECASE)
_CONJUNCTIONS = {
    "en": "and & but however although though whereas while plus yet except",
    "de": "und aber jedoch allerdings obwohl",
    "fr": "et mais cependant",
    "es": "y pero aunque",
    "pt": "e mas porém",
    "it": "e ma però",
    "nl": "en maar",
}
_FEWEST_CONTENT_WORDS = 2
"""Of a statement, in a language whose nouns we cannot tell."""


def statement_spans(text: str, language: Language) -> list[Span]:
    """In order, and at least one. Only punctuation and conjunctions lie between them."""
    whole = [trimmed(text, 0, len(text))]
    if non_answer(text):
        return whole
    spans = [span for each in _sentences(text) for span in _clauses(text, each, language)]
    return _without_formulas(text, spans) or whole


def sentences_around(text: str, span: Span) -> str:
    start, end = span
    own = [(a, b) for a, b in _sentences(text) if a < end and start < b] or [span]
    return text[own[0][0] : own[-1][1]]


def _without_formulas(text: str, spans: list[Span]) -> list[Span]:
    """The "Nothing" of "Nothing. Great staff" joins its neighbour: only a whole answer is none."""
    real = [span for span in spans if not non_answer(text[slice(*span)])]
    starts = [start for start, _ in spans]
    following = dict(zip((end for _, end in spans), starts[1:], strict=False))
    firsts = starts[:1] + [following[end] for _, end in real[:-1]]
    ends = [end for _, end in real[:-1]] + [end for _, end in spans[-1:]]
    return list(zip(firsts, ends, strict=True))


def _sentences(text: str) -> Iterator[Span]:
    start = 0
    ends = [(m.end() if m["end"] else m.start(), m.end()) for m in _SENTENCE_END.finditer(text)]
    for end, following in [*ends, (len(text), len(text))]:
        start, end = trimmed(text, start, end)
        if mark := _LIST_MARK.match(text, start, end):
            start = mark.end()
        if any(each.isalnum() or not each.isascii() for each in text[start:end]):
            yield start, end
        start = following


def _clauses(text: str, sentence: Span, language: Language) -> list[Span]:
    """A part that names nothing joins the part before it, or the noun that it describes."""
    pairs = {each.end() for each in _PAIR.finditer(text, *sentence)}
    joints = [m for m in _joint(language.code).finditer(text, *sentence) if m.start() not in pairs]
    starts = [sentence[0], *(each.end() for each in joints)]
    ends = [*(each.start() for each in joints), sentence[1]]
    parts = [_tags(text[a:b], language) for a, b in zip(starts, ends, strict=True)]
    clauses: list[Span] = []
    waiting: int | None = None
    for place, (start, end, part) in enumerate(zip(starts, ends, parts, strict=True)):
        start = start if waiting is None else waiting
        following = "".join(parts[place + 1 : place + 2])
        if _names_something(part, language):
            clauses.append((start, end))
            waiting = None
        elif not clauses or _describes(part, following):
            waiting = start
        else:
            clauses[-1], waiting = (clauses[-1][0], end), None
    return [trimmed(text, *each) for each in clauses or [sentence]]


def _names_something(part: str, language: Language) -> bool:
    if language.is_english:
        return any(tag in tags.NOUNS for tag in part)
    return sum(tag in tags.CONTENT for tag in part) >= _FEWEST_CONTENT_WORDS


def _describes(part: str, following: str) -> bool:
    """Whether it is as "very friendly" in "good food, very friendly and helpful staff"."""
    is_adjective = re.fullmatch(f"[{tags.DETERMINER}{tags.FUNCTION_WORD}]*{tags.ADJECTIVE}", part)
    return bool(is_adjective and re.fullmatch(f"{tags.ADJECTIVE}+[{tags.NOUNS}]+b*", following))


def _tags(part: str, language: Language) -> str:
    return "".join(_tag(word, language) for word in TOKEN.findall(language.segment(part)))


@lru_cache(maxsize=100_000)
def _tag(word: str, language: Language) -> str:
    """Out of context, a word that can be a noun counts as one."""
    tag = language.analyse(word.lower().replace("’", "'")).tag
    return tags.NOUN if tag == "E" else tag


@lru_cache(maxsize=8)
def _joint(code: str) -> re.Pattern[str]:
    words = " ".join(_CONJUNCTIONS.get(each, "") for each in code.split("+")).split()
    conjunction = rf"|(?<![^\s,])(?:{'|'.join(words)})(?![^\s,])" if words else ""
    one = rf"(?:(?<!\d),|,(?!\d)|[，、،]{conjunction})"
    return re.compile(rf"{one}(?:\s*{one})*\s*", re.IGNORECASE)
