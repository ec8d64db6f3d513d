"""BibTeX and BibLaTeX."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import bibtexparser
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from cedl_core.corpus.files import File, ParsedFile
from cedl_core.corpus.readers.references import Record, bibliography

_FIELDS = {
    "title": "title",
    "abstract": "abstract",
    "year": "year date",
    "authors": "author editor",
    "journal": "journal journaltitle booktitle",
    "DOI": "doi",
    "keywords": "keywords author_keywords",
    "pages": "pages",
}
_VERBATIM = {"url", "file"}
_LATEX = re.compile(
    r"""\\(?:[`'^"~=.] ?|[cvuHkrdb](?: |(?=\{)))(?:\{\\?[A-Za-z]\}|\\[ij]\b|[A-Za-z])"""  # accent
    r"|\\[A-Za-z]+ ?|\\.|[{}]|(?<=\w)~(?=\w)"
)
_FORMULA = re.compile(r"(?<!\\)\$([^$\s]{0,80}[\\^_][^$]{0,80})\$")
# What pylatexenc gets wrong out of context, or does not know.
_SYMBOLS = {"{": "", "}": "", "~": " ", r"\textless": "<", r"\textgreater": ">", r"\textbar": "|"}

# Its complaints become notes instead.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read(file: File) -> ParsedFile:
    library = bibtexparser.parse_string(file.text, parse_stack=[])
    strings = {string.key.lower(): string.value for string in library.strings}
    records, notes = [], []
    for block in library.blocks:
        found = block
        # A repeated key or field makes no entry less of a record.
        while isinstance(found, ParsingFailedBlock) and found.ignore_error_block:
            found = found.ignore_error_block
        if isinstance(found, Entry):
            records.append(_record(found, strings))
        elif isinstance(found, ParsingFailedBlock):
            notes.append(
                f"the entry at line {(block.start_line or 0) + 1:,} is broken and was left out. "
                "Check its braces and commas."
            )
    return bibliography(records, _FIELDS, *notes)


def _record(entry: Entry, strings: Mapping[str, str]) -> Record:
    record: Record = {"key": [entry.key], "entry type": [entry.entry_type.lower()]}
    for field in entry.fields:
        name = field.key.lower()
        value = " ".join(strings.get(field.value.lower(), field.value).split())
        if value[:1] + value[-1:] in ("{}", '""'):
            value = value[1:-1]
        values = re.split(r" and (?![^{]*\})", value) if name in ("author", "editor") else [value]
        record.setdefault(name, []).extend(values if name in _VERBATIM else map(_plain, values))
    return record


def _plain(latex: str) -> str:
    """Exports leave % and $ bare, so the commands are decoded one by one, not the whole."""
    text = _LATEX.sub(lambda found: _symbol(found[0]), _FORMULA.sub(r"\1", latex))
    return unicodedata.normalize("NFC", text).strip()


@lru_cache(maxsize=2048)
def _symbol(command: str) -> str:
    if command.rstrip() in _SYMBOLS:
        return _SYMBOLS[command.rstrip()]
    try:
        symbol = LatexNodes2Text().latex_to_text(command.rstrip() + "{}{}")
    except (IndexError, AttributeError, KeyError, TypeError):  # a command that wants arguments
        return ""
    if len(symbol) > 1 and not symbol.isalpha():
        return ""  # the frame around an argument, as of \cite or \url
    # In real LaTeX a command swallows the next space, but only letters within a word mean to.
    spaced = command.endswith(" ") and not (symbol.isalpha() and symbol < "\u0370")
    return symbol + " " * spaced
