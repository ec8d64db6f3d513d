"""Files of running text: plain text, PDF, Word, HTML, Markdown and IRaMuTeQ.

Each reader imports its library when it is first used.
"""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, ParsedFile, documents, filled_lines, with_line_feeds
from cedl_core.corpus.tables.cells import table_from_records
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT
from cedl_core.runtime.errors import CedlError

_SPLIT_NOTE = "each line was read as a document. If it is one document, turn off “lines”."
_WHOLE_NOTE = "it was read as one document. If each line is a document, turn on “lines”."
_PDFIUM = threading.Lock()  # it crashes when two threads enter it
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]\n?")
_WORD_BREAKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Formatting, deleted text, and the second copy of a text box that is kept for older programs.
_WORD_SKIPPED = {"pPr", "del", "moveFrom", "Fallback"}
_HIDDEN_TAGS = {"title", "script", "style", "template", "noscript", "nav", "svg", "select"}
INLINE_TAGS = {
    *("a", "abbr", "b", "bdi", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark"),
    *("q", "s", "small", "span", "strong", "sub", "sup", "time", "u", "var", "wbr"),
}
_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_TITLE = re.compile(r"^title: *(.+)", re.MULTILINE)
_STAR_LINE = re.compile(r"^(?:\*{4}|\d{4}(?= +\*\w))((?:[ \t]*\*\w.*)?)[ \t]*$", re.MULTILINE)
_THEME_LINE = re.compile(r"^-\*(\S+)[ \t]*$\n?", re.MULTILINE)


def read_plain_text(file: File) -> ParsedFile:
    """One document, or one for each line."""
    text = file.text.strip()
    lines = filled_lines(text) if file.layout.lines is not False else []
    undecided = file.layout.lines is None and len(lines) > 1
    if file.layout.lines or (undecided and _is_list(text, lines)):
        limits.ROWS.check(len(lines))
        return documents(lines, *[_SPLIT_NOTE] * undecided, lines=True)
    return documents([text], *[_WHOLE_NOTE] * undecided, lines=False)


def _is_list(text: str, lines: list[str]) -> bool:
    """Whether there are many short lines, and they are not one text wrapped at a margin."""
    blank = text.count("\n") + 1 - len(lines)
    if len(lines) < 10 or blank > len(lines) / 20 or median(map(len, lines)) > 200:
        return False
    sample = lines[:2000]
    margin = max(map(len, sample))
    wrapped = sum(
        len(line) + 1 + len(following.split()[0]) > margin - 5 and line[-1] not in ".!?。"
        for line, following in pairwise(sample)
    )
    return margin < 30 or wrapped < len(sample) / 2


def read_pdf(file: File) -> ParsedFile:
    import pypdfium2

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(file.data)) as pdf:
            limits.PAGES.check(len(pdf))
            pages = [_page_text(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise CedlError("it is locked with a password. Save a copy without one.") from error
        raise CedlError("it is a damaged PDF. Save or download it again.") from error
    if not any(pages):
        raise CedlError("it has no text, only scanned pages. Run text recognition (OCR) on it.")
    blank = pages.count("")
    notes = [f"no text was found on {blank:,} of its {len(pages):,} pages, which may be scans."]
    return documents(["\n\n".join(filter(None, pages))], *(notes if blank else []))


def _page_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return _LINE_END_HYPHEN.sub("", with_line_feeds(text.get_text_range())).strip()


def read_word(file: File) -> ParsedFile:
    """Paragraphs, tables and text boxes, with tracked changes accepted."""
    import docx

    try:
        body = docx.Document(io.BytesIO(file.data)).element.body
    except Exception as error:  # python-docx passes on whatever its zip and XML parts raise
        raise CedlError("it is a damaged Word document. Save it again as docx.") from error
    paragraphs = "".join(_word_text(body)).split("\n\n")
    return documents(["\n\n".join(filter(None, map(str.strip, paragraphs)))])


def _word_text(element: Any) -> Iterator[str]:
    # `Paragraph.text` would miss tracked insertions, content controls and text boxes.
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name not in _WORD_SKIPPED:
            yield _WORD_BREAKS.get(name, "")
            yield from _word_text(child)


class _VisibleText:
    """A target for lxml's parser. It builds no tree, so elements may nest to any depth."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.hidden = 0

    def start(self, tag: str, attributes: Any) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        self.hidden += step * (tag in _HIDDEN_TAGS)
        if tag not in INLINE_TAGS:
            self.pieces.append("\n")

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text.replace("\n", " "))

    def close(self) -> str:
        return "\n\n".join(" ".join(line.split()) for line in filled_lines("".join(self.pieces)))


def parse_html(html: str, target: Any = None) -> Any:
    from lxml import etree

    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True, no_network=True)
    return etree.fromstring(html.encode(), parser)


def _visible_text(html: str) -> str:
    return parse_html(html, _VisibleText()) if html.strip() else ""


def read_html(file: File) -> ParsedFile:
    return documents([_visible_text(file.text)])


def read_markdown(file: File) -> ParsedFile:
    text = file.text
    if front := _FRONT_MATTER.match(text):
        titles = [title.strip("\"' ") for title in _TITLE.findall(front[1])]
        text = "\n\n".join([*titles, text[front.end() :]])
    return documents([_visible_text(_markdown_parser().render(text))])


@cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_iramuteq(file: File) -> ParsedFile:
    """In IRaMuTeQ and Alceste, each text follows a line such as `**** *year_2009 *sex_f`."""
    return replace(documents([]), table=table_from_records(_iramuteq_records(file.text.lstrip())))


def _iramuteq_records(text: str) -> Iterator[dict[str, str | list[str]]]:
    _, *pieces = _STAR_LINE.split(text)
    for stars, body in zip(pieces[::2], pieces[1::2], strict=True):
        record: dict[str, str | list[str]] = {DOCUMENT_TEXT: _THEME_LINE.sub("", body).strip()}
        for variable in re.findall(r"\*([^\s*]+)", stars):
            name, _, value = variable.partition("_")
            record[name] = value or "true"
        if themes := _THEME_LINE.findall(body):
            record["themes"] = themes
        yield record
