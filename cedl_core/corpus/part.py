"""What a reader is given, and what it gives back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

import pandas as pd

from cedl_core.corpus.decoding import Decoded, decode
from cedl_core.corpus.tables.cells import table_from_columns
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT

# Data copied from a chat or a README comes with its fence.
_CODE_FENCE = re.compile(r"```\w*\n(.*\n)```\s*", re.DOTALL)


@dataclass(frozen=True)
class File:
    """One file. Its name is only a label, with `/` between folders: nothing opens it."""

    name: str
    data: bytes
    encoding: str | None = None  # None to detect it

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower().lstrip(".")

    @cached_property
    def decoded(self) -> Decoded:
        return decode(self.data, self.encoding)

    @cached_property
    def text(self) -> str:
        fenced = _CODE_FENCE.fullmatch(text := self.decoded.text)
        return fenced[1] if fenced and "\n```" not in fenced[1] else text


@dataclass(frozen=True)
class Layout:
    """How a file is laid out: as the user says, where None means "find out", or as found."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 for a table without a header
    separator: str | None = None
    lines: bool | None = None  # whether each line of a text file is a document
    sheets: tuple[str, ...] = ()
    encoding: str | None = None  # as found, a list with commas if the files differ


@dataclass(frozen=True, eq=False)
class Part:
    """The records of one file. Without `text_columns`, they are guessed."""

    table: pd.DataFrame
    text_columns: tuple[str, ...] = ()
    is_table: bool = True
    notes: tuple[str, ...] = ()
    layout: Layout = field(default_factory=Layout)
    field_names: dict[str, str] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    closed_questions: tuple[str, ...] = ()  # columns of ticked options, which are never the text


def documents(
    texts: Sequence[str], notes: Sequence[str] = (), layout: Layout | None = None
) -> Part:
    """Loose texts, which came in no table."""
    return Part(
        table_from_columns({DOCUMENT_TEXT: texts}),
        text_columns=(DOCUMENT_TEXT,),
        is_table=False,
        notes=tuple(notes),
        layout=layout or Layout(),
        field_names={DOCUMENT_TEXT: "text"},
    )
