"""What becomes of running text: records of a known kind, the parts that the user asked for, lines,
or one document, with an offer to split it where it repeats a heading or separator."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from cedl_core.corpus import limits
from cedl_core.corpus.files import (
    File,
    Layout,
    ParsedFile,
    documents,
    filled_lines,
    has_lines,
    one_document,
)
from cedl_core.corpus.readers import conversations
from cedl_core.corpus.readers.documents import Prose, is_list
from cedl_core.corpus.readers.exports import EXPORTS, NEXIS_INDEX
from cedl_core.corpus.readers.records import Span, between
from cedl_core.corpus.tables.cells import table_from_columns
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT
from cedl_core.runtime.errors import CedlError

_KINDS: dict[str, tuple[Callable[[str], bool], Callable[[str], ParsedFile]]] = {
    **{name: (export.fits, export.read) for name, export in EXPORTS.items()},
    "whatsapp": (conversations.is_whatsapp, conversations.read_whatsapp),
    "captions": (conversations.has_cues, conversations.read_cues),
    "transcript": (conversations.is_transcript, conversations.read_transcript),
}
_LINES_NOTE = "each line was read as a document. If it is one document, turn off “lines”."
_WHOLE_NOTE = "it was read as one document. If each line is a document, turn on “lines”."
_TURNS_NOTE = "each speaker's turn was read as a document. To keep it whole, turn off “lines”."
_BLANK_LINE = "blank line"
_FEWEST_PARTS = 4
_LOOKED_AT = 20_000  # lines
_SEPARATOR = re.compile(
    r"(?!.*\.\.\.)\W{3,}|_{3,}|[-=*#~<\[_](?=.*\w).{2,58}[-=*#~>\]_]|[A-Z][A-Z ]{2,40}"
)
_NUMBERED = re.compile(r"(?!(?i:page|seite|fig|table))(\D{0,30}[^\d\s.(\[,]\s?|(?=\d+\.?$))(\d+)\b")
_LABEL = re.compile(r"[^\W\d](?:[^\W\d]| ){0,24}:(?=\s)")


def kind_of(text: str) -> str | None:
    if not has_lines(text):
        return None
    return next((name for name, (fits, _) in _KINDS.items() if fits(text)), None)


def as_documents(prose: Prose, file: File, is_plain: bool) -> ParsedFile:
    """Only plain text can be read by the line."""
    text, layout = prose.text, file.layout
    by_line = layout.lines if is_plain or not layout.lines else None
    if layout.split_at and (spans := _spans(prose, layout.split_at)):
        return _parts(text, spans, layout.split_at)
    if by_line is None and (kind := kind_of(text)):
        parsed = _KINDS[kind][1](text)
        if kind == "transcript":
            parsed = replace(parsed, notes=(*parsed.notes, _TURNS_NOTE), whole=text)
        return replace(parsed, format=kind)
    if by_line is None and NEXIS_INDEX.match(text):
        raise CedlError("it is only the list of what Nexis found. The articles are in other files.")
    may_be_list = is_plain and by_line is None and file.neighbours == 0
    lines = filled_lines(text) if by_line or may_be_list else []
    undecided = may_be_list and len(lines) > 1
    if by_line or (undecided and is_list(text.strip(), lines)):
        limits.ROWS.check(len(lines))
        parsed = documents(lines, *[_LINES_NOTE] * undecided, lines=True)
    else:
        notes = [_WHOLE_NOTE] * undecided
        parsed = one_document(text.strip(), *notes, lines=False if is_plain else None)
    if layout.split_at:
        note = f"it was not split, because it has no “{layout.split_at}” to split at."
        return replace(parsed, notes=(note, *parsed.notes))
    return _with_offer(parsed, prose) if by_line is None and file.is_one_of_few else parsed


def _spans(prose: Prose, split_at: str) -> list[Span]:
    """A number in `split_at` stands for any number, and a run of one sign for any longer run."""
    wanted = split_at.strip() or split_at
    if wanted.lower() in prose.marks:
        return prose.marks[wanted.lower()]
    runs = re.finditer(r"\d+|\s+|([^\w\s]|_)\1{2,}|.", wanted)
    pattern = "".join(
        r"\d++" if run[0].isdecimal()
        else r"[^\S\n]++" if run[0].isspace()
        else f"{re.escape(run[1])}{{3,}}+" if run[1]
        else re.escape(run[0])
        for run in runs
    )  # fmt: skip
    ending = r"\b" * wanted[-1].isalpha() * wanted[-1].isascii()
    line = rf"^[^\S\n]*+{pattern}{ending}(?:[^\w\n]*+$|[ \t]*+(?:[:.)]|[-–] ))?"
    line = r"\n\s*\n" if wanted.lower() == _BLANK_LINE else line
    return [found.span() for found in re.finditer(line, prose.text, re.MULTILINE)]


def _parts(text: str, spans: list[Span], split_at: str) -> ParsedFile:
    """A styled heading is its part's title. A numbered one is a column, and is not clustered."""
    headings = ["", *(text[start:end].strip() for start, end in spans)]
    is_title = split_at.strip().lower().startswith("heading ")
    rows = zip(headings, map(str.strip, between(text, spans)), strict=True)
    kept = [(heading, body) for heading, body in rows if body or (heading and is_title)]
    columns = {DOCUMENT_TEXT: [body for _, body in kept]}
    if is_title or (len({*headings[1:]}) > 1 and any(map(str.isalnum, headings[1]))):
        columns = {"title" if is_title else "part": [heading for heading, _ in kept]} | columns
    return replace(
        documents([]),
        table=table_from_columns(columns),
        text_columns=("title", DOCUMENT_TEXT)[not is_title :],
        layout=Layout(split_at=split_at),
    )


def _with_offer(parsed: ParsedFile, prose: Prose) -> ParsedFile:
    for split_at in _repeated(prose):
        parts = [part for part in between(prose.text, _spans(prose, split_at)) if part.strip()]
        sizes = sorted(len(part.split()) for part in parts)
        # The parts must be texts, spread over the file, and other than the rows that there are.
        is_even = len(parts) >= _FEWEST_PARTS and sizes[-1] < 0.6 * sum(sizes)
        is_new = not parsed.layout.lines or len(parts) <= 0.6 * len(parsed.table)
        if is_even and is_new and sum(map(len, parts)) >= 20 * len(parts):
            note = (
                f"it may hold {len(parts):,} documents. To read it so, set “split at” to "
                f"“{split_at}”."
            )
            notes = (note, *(each for each in parsed.notes if each != _WHOLE_NOTE))
            return replace(parsed, notes=notes, layout=replace(parsed.layout, offer=split_at))
    return parsed


def _repeated(prose: Prose) -> Iterator[str]:
    """What the text could be split at, the plainest first."""
    lines = filled_lines(prose.text)[:_LOOKED_AT]
    # A rule under a short line underlines it, unless it also stands after long ones.
    underlines = Counter(b for a, b in pairwise(lines) if len(a) == len(b))
    separators = Counter(line for line in lines if len(line) < 200 and _SEPARATOR.fullmatch(line))
    numbered: dict[str, list[re.Match[str]]] = {}
    for found in filter(None, map(_NUMBERED.match, lines)):
        numbered.setdefault(found[1], []).append(found)
    signs = [line for line, _ in separators.most_common(5) if not any(map(str.isalpha, line))]
    rules = (line for line in signs if underlines[line] < separators[line] / 2)
    yield from (re.sub(r"(.)\1{5,}", r"\1" * 5, line) for line in rules)
    # Labelled fields start again with the first label, though a later one may count the records.
    if lines and (label := _LABEL.match(lines[0])):
        yield label[0]
    for headings in sorted(numbered.values(), key=len, reverse=True)[:5]:
        steps = [int(b[2][:18]) - int(a[2][:18]) for a, b in pairwise(headings)]
        # Sentences may start with a rising number too, as in "On May 3".
        stand_alone = all(len(each.string) - each.end() < 30 for each in headings)
        counting = sum(step == 1 or (stand_alone and step > 0) for step in steps)
        if counting >= max(_FEWEST_PARTS - 1, 0.7 * len(steps)):
            yield headings[0][0]
    yield from sorted(prose.marks, key=lambda name: (name != "rule", name))
    yield from (line for line in (*lines[:1], *lines[-1:]) if separators[line] > 1)
