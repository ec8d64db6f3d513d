"""Files of running text: plain text, PDF, Word, RTF, HTML, Markdown and IRaMuTeQ.

Each reader imports its library when it is first used.
"""

import io
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, ParsedFile, documents, filled_lines, with_line_feeds
from cedl_core.corpus.readers.records import Span, cut
from cedl_core.corpus.tables.cells import table_from_records
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT
from cedl_core.runtime.errors import CedlError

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
_KINDS_OF_TAG = {"blockquote": "quote"} | {f"h{level}": f"heading {level}" for level in range(1, 7)}
_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_TITLE = re.compile(r"^title: *(.+)", re.MULTILINE)
_STAR_LINE = re.compile(r"^(?:\*{4}|\d{4}(?= +\*\w))((?:[ \t]*\*\w.*)?)[ \t]*$", re.MULTILINE)
_THEME_LINE = re.compile(r"^-\*(\S+)[ \t]*$\n?", re.MULTILINE)


Paragraph = tuple[str, str]
"""Its kind, such as "heading 2" or "rule", and its text."""


@dataclass(frozen=True)
class Prose:
    text: str
    notes: tuple[str, ...] = ()
    marks: Mapping[str, list[Span]] = field(default_factory=dict)
    """Where the headings of each level and the rules are."""


def _prose(paragraphs: Iterable[Paragraph]) -> Prose:
    texts: list[str] = []
    marks: dict[str, list[Span]] = {}
    start = 0
    for kind, text in paragraphs:
        if kind == "rule" or (text and kind.startswith("heading")):
            marks.setdefault(kind, []).append((start, start + len(text)))
        if text:
            texts.append(text)
            start += len(text) + 2
    return Prose("\n\n".join(texts), marks=marks)


def read_plain_text(file: File) -> Prose:
    return Prose(file.text)


def is_list(text: str, lines: list[str]) -> bool:
    """Whether there are many short lines, and they are not one text wrapped at a margin."""
    blank = text.count("\n") + 1 - len(lines)
    if len(lines) < 10 or blank > len(lines) / 20 or median(map(len, lines)) > 200:
        return False
    sample = lines[:2000]
    return wrapped_lines(sample) < len(sample) / 2


def wrapped_lines(lines: list[str]) -> int:
    """How many lines end only because the next word would pass the margin."""
    margin = max(map(len, lines))
    return (margin >= 30) * sum(
        len(line) + 1 + len(following.split()[0]) > margin - 5 and line[-1] not in ".!?。"
        for line, following in pairwise(lines)
    )


def read_pdf(file: File) -> Prose:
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
    note = f"no text was found on {blank:,} of its {len(pages):,} pages, which may be scans."
    return Prose("\n\n".join(filter(None, pages)), (note,) if blank else ())


def _page_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return _LINE_END_HYPHEN.sub("", with_line_feeds(text.get_text_range())).strip()


def read_word(file: File) -> Prose:
    """Paragraphs, tables and text boxes, with tracked changes accepted."""
    import docx

    try:
        document = docx.Document(io.BytesIO(file.data))
        # A style's id is in the user's language, but a heading's name is always in English.
        styles = {each.styleId: each.name_val or "" for each in document.styles.element.style_lst}
        body = document.element.body
    except Exception as error:  # python-docx passes on whatever its zip and XML parts raise
        raise CedlError("it is a damaged Word document. Save it again as docx.") from error
    styled = (each.rpartition("\0") for each in "".join(_word_text(body)).split("\n\n"))
    return _prose(
        (styles.get(style.strip(), "").lower(), text.strip()) for style, _, text in styled
    )


def _word_text(element: Any) -> Iterator[str]:
    """A paragraph starts with its style and a null, which XML cannot hold."""
    # `Paragraph.text` would miss tracked insertions, content controls and text boxes.
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name not in _WORD_SKIPPED:
            yield _WORD_BREAKS.get(name, "")
            if name == "p" and (style := getattr(child, "style", None)):
                yield f"{style}\0"
            yield from _word_text(child)


def read_rtf(file: File) -> Prose:
    from striprtf.striprtf import rtf_to_text

    # striprtf would put a bar after each cell, and its address after each link.
    source = re.sub(r"(?<!\\)\\cell\b", r"\\par", file.data.decode("cp1252", errors="replace"))
    try:
        text = rtf_to_text(source.replace("HYPERLINK", ""), errors="replace")
    except (LookupError, TypeError, ValueError) as error:
        raise CedlError("it is a damaged RTF document. Save it again as docx.") from error
    return _prose(("", line) for line in filled_lines(text))


class _Paragraphs:
    """A target for lxml's parser. It builds no tree, so elements may nest to any depth."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.pieces: list[str] = []
        self.kinds = [""]
        self.hidden = 0

    def start(self, tag: str, attributes: Any) -> None:
        self._edge(tag, 1)
        if tag in _KINDS_OF_TAG:
            self.kinds.append(_KINDS_OF_TAG[tag])
        elif tag == "hr":
            self.paragraphs.append(("rule", ""))

    def end(self, tag: str) -> None:
        self._edge(tag, -1)
        if tag in _KINDS_OF_TAG and len(self.kinds) > 1:
            self.kinds.pop()

    def _edge(self, tag: str, step: int) -> None:
        self.hidden += step * (tag in _HIDDEN_TAGS)
        if self.pieces and tag not in INLINE_TAGS:
            if text := " ".join("".join(self.pieces).split()):
                self.paragraphs.append((self.kinds[-1], text))
            self.pieces.clear()

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text)

    def close(self) -> list[Paragraph]:
        self._edge("", 0)
        return self.paragraphs


def parse_html(html: str, target: Any = None) -> Any:
    from lxml import etree

    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True, no_network=True)
    return etree.fromstring(html.encode(), parser)


def html_paragraphs(html: str) -> list[Paragraph]:
    return parse_html(html, _Paragraphs()) if html.strip() else []


def read_html(file: File) -> Prose:
    return _prose(html_paragraphs(file.text))


def read_markdown(file: File) -> Prose:
    text = file.text
    if front := _FRONT_MATTER.match(text):
        titles = [title.strip("\"' ") for title in _TITLE.findall(front[1])]
        text = "\n\n".join([*titles, text[front.end() :]])
    return _prose(html_paragraphs(_markdown_parser().render(text)))


@cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_iramuteq(file: File) -> ParsedFile:
    """In IRaMuTeQ and Alceste, each text follows a line such as `**** *year_2009 *sex_f`."""
    return replace(documents([]), table=table_from_records(_iramuteq_records(file.text.lstrip())))


def _iramuteq_records(text: str) -> Iterator[dict[str, str | list[str]]]:
    for stars, body in cut(text, _STAR_LINE.finditer(text))[1]:
        record: dict[str, str | list[str]] = {DOCUMENT_TEXT: _THEME_LINE.sub("", body).strip()}
        for variable in re.findall(r"\*([^\s*]+)", stars[1]):
            name, _, value = variable.partition("_")
            record[name] = value or "true"
        if themes := _THEME_LINE.findall(body):
            record["themes"] = themes
        yield record
