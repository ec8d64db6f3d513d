"""IRaMuTeQ and Alceste corpora: each text follows a line such as `**** *year_2009 *sex_f`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cedl_core.corpus.files import File, Layout, Part, documents
from cedl_core.corpus.tables.cells import table_from_records
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT

_STAR_LINE = re.compile(r"^(?:\*{4}|\d{4}(?= +\*\w))((?:[ \t]*\*\w.*)?)[ \t]*$", re.MULTILINE)
_THEME_LINE = re.compile(r"^-\*(\S+)[ \t]*$\n?", re.MULTILINE)


def read(file: File, layout: Layout) -> Part:
    return replace(documents([]), table=table_from_records(_records(file.text.lstrip())))


def _records(text: str) -> Iterator[dict[str, str | list[str]]]:
    _, *pieces = _STAR_LINE.split(text)
    for stars, body in zip(pieces[::2], pieces[1::2], strict=True):
        record: dict[str, str | list[str]] = {DOCUMENT_TEXT: _THEME_LINE.sub("", body).strip()}
        for variable in re.findall(r"\*([^\s*]+)", stars):
            name, _, value = variable.partition("_")
            record[name] = value or "true"
        if themes := _THEME_LINE.findall(body):
            record["themes"] = themes
        yield record
