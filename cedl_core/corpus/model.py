"""The corpus: every row that was read, and which columns mean what."""

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import EllipsisType
from typing import Any, Self

import numpy as np
import pandas as pd

from cedl_core.corpus.duplicates import find_duplicates
from cedl_core.corpus.files import Layout
from cedl_core.corpus.tables.cells import fresh_names, holding_values, matching_names, stack
from cedl_core.corpus.tables.column_names import TITLE, rank
from cedl_core.corpus.tables.columns import (
    DOCUMENT_NUMBER,
    DOCUMENT_TEXT,
    PASSAGE_NUMBER,
    STATEMENT_NUMBER,
)
from cedl_core.corpus.weights import names_a_weight, read_weights
from cedl_core.runtime.errors import CedlError

_PLACEHOLDER = re.compile(
    r"\W*(no (abstract|title)( is)? (available|provided)|(abstract|title) (not |un)available)\W*"
    r"|\[(no abstract|no title|not available|deleted|removed)\]\.?"
    r"|#(N/A|REF!|VALUE!|NAME\?|DIV/0!)",
    re.IGNORECASE,
)
_MOST_NAMED = 3
_CELLS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Corpus:
    """A table of text cells. Each row is a document, or a passage or statement of one."""

    table: pd.DataFrame = field(repr=False)
    text_columns: tuple[str, ...]
    id_column: str | None = None
    truth_column: str | None = None
    date_column: str | None = None
    name: str = "corpus"
    format: str = "csv"
    is_table: bool = True
    notes: tuple[str, ...] = ()
    layout: Layout = field(default_factory=Layout)  # what was used, for the preview to correct
    field_names: dict[str, str] = field(default_factory=dict)  # a column's name in its file
    questions: dict[str, str] = field(default_factory=dict)  # a survey column's wording
    open_questions: tuple[str, ...] = ()  # the columns that could be the text
    whole: "Corpus | None" = field(default=None, repr=False)  # the documents before any cutting
    text_is_guessed: bool = False
    weight_column: str | None = None  # never guessed: a parcel has a weight too

    def __len__(self) -> int:
        return len(self.table)

    @property
    def noun(self) -> str:
        """The word for a row."""
        if self.whole is not None and STATEMENT_NUMBER in self.table:
            return "statement"
        return "passage" if {DOCUMENT_NUMBER, PASSAGE_NUMBER} <= set(self.table) else "document"

    @property
    def counted(self) -> "Corpus":
        """The rows that tables count: its own, or the answers that its statements are cut from."""
        return self.whole if self.whole is not None and self.noun == "statement" else self

    @cached_property
    def texts(self) -> list[str]:
        """Each row's text columns, joined by a blank line."""
        columns = [map(_content, self.table[name].tolist()) for name in self.text_columns]
        return ["\n\n".join(filter(None, cells)) for cells in zip(*columns, strict=True)]

    @cached_property
    def with_text(self) -> int:
        """How many rows have any."""
        return sum(map(bool, self.texts))

    @cached_property
    def hash_of_texts(self) -> int:
        """Within one process, it tells whether two corpora have the same texts in the same rows."""
        return hash(tuple(self.texts))

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each row counts in a share. Without a weight column, 1."""
        column = self.weight_column
        return np.ones(len(self)) if column is None else read_weights(self.table[column])

    @cached_property
    def duplicates(self) -> np.ndarray:
        """For each row to leave out, its fullest copy, which stays. For the others, -1."""
        if self.whole is not None and self.noun == "statement":
            # Two people may make the same point, so only the statements of a copy are copies.
            answers = self.table[DOCUMENT_NUMBER].astype("int64").to_numpy() - 1
            stays, firsts = self.whole.duplicates[answers], np.searchsorted(answers, answers)
            same = np.searchsorted(answers, stays) + np.arange(len(self)) - firsts
            last = np.searchsorted(answers, stays, side="right") - 1
            return np.where(stays < 0, -1, np.minimum(same, last))
        return find_duplicates(self.table, self.texts, self.text_columns)

    @cached_property
    def titles_alone(self) -> int:
        """How many rows have a title, and nothing in the text columns beside it."""
        bodies = tuple(name for name in self.text_columns if not rank(name, TITLE))
        if len(bodies) in (0, len(self.text_columns)):
            return 0
        return self.with_text - replace(self, text_columns=bodies).with_text

    @property
    def unused_questions(self) -> list[str]:
        """The columns that hold text too, and are not clustered."""
        unused = (name for name in self.open_questions if name not in self.text_columns)
        return [name for name in unused if name in self.table]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the table and the chosen columns."""
        chosen = [self.text_columns, self.id_column, self.truth_column, self.date_column]
        digest = hashlib.sha256(json.dumps([chosen, list(self.table), len(self)]).encode())
        for _, column in self.table.items():
            for start in range(0, len(column), _CELLS_AT_ONCE):
                cells = column.array[start : start + _CELLS_AT_ONCE].tolist()
                digest.update(np.fromiter(map(len, cells), "<i8").tobytes())
                digest.update(b"".join(map(str.encode, cells)))
        return digest.hexdigest()

    def with_columns(
        self,
        text: str | Sequence[str] | EllipsisType = ...,
        id: str | EllipsisType | None = ...,
        truth: str | EllipsisType | None = ...,
        date: str | EllipsisType | None = ...,
        weight: str | EllipsisType | None = ...,
    ) -> Self:
        """Choose other columns. What is left out stays, and None chooses no column."""
        roles = {"id_column": id, "truth_column": truth, "date_column": date}
        roles["weight_column"] = weight
        changes: dict[str, Any] = {
            role: self.column_named(name) if name else None
            for role, name in roles.items()
            if not isinstance(name, EllipsisType)
        }
        if not isinstance(text, EllipsisType):
            named = [text] if isinstance(text, str) else text
            changes["text_columns"] = tuple(dict.fromkeys(map(self.column_named, named)))
            changes["text_is_guessed"] = False
        chosen = replace(self, **changes)
        if "text_columns" in changes:
            chosen.require_text()
        return chosen._checked() if changes.get("weight_column") else chosen

    def _checked(self) -> Self:
        """Bad weights are refused when they come in, and not on some later page."""
        _ = self.weights
        return self

    def with_columns_of(self, earlier: "Corpus") -> Self:
        """The choices made for another reading of the same files, where those columns remain."""
        names = {name: name for name in earlier.table if name in self.table}
        if earlier.table.shape == self.table.shape and earlier.layout.sheet == self.layout.sheet:
            # Another encoding spells the same names in another way.
            names = dict(zip(earlier.table, self.table, strict=True)) | names
        same_columns = len(names) == len(self.table.columns)
        roles: dict[str, Any] = {}
        for role in ("id", "truth", "date"):
            name = getattr(earlier, f"{role}_column")
            if name in names or same_columns:
                roles[role] = names.get(name)
        chosen = self.with_columns(**roles)
        with suppress(CedlError):  # Read another way, the column may hold no weights.
            chosen = chosen.with_columns(weight=names.get(earlier.weight_column))
        with suppress(KeyError, CedlError):
            return chosen.with_columns(text=[names[name] for name in earlier.text_columns])
        return chosen

    def require_text(self) -> None:
        if not self.text_columns:
            raise CedlError(f"{self.name}: no text column is chosen. Choose one of {self._listed}.")
        if not any(_content(cell) for name in self.text_columns for cell in self.table[name]):
            raise CedlError(
                f"{self.name}: every text in the column {quoted(self.text_columns)} is empty. "
                f"Choose the column that holds the text; the columns are {self._listed}."
            )

    def select(self, rows: Sequence[int] | np.ndarray) -> Self:
        """The rows at these positions, or those where a mask is true."""
        return replace(self, table=self.table.iloc[rows].reset_index(drop=True), whole=None)

    def without_duplicates(self) -> Self:
        return self.select(self.duplicates < 0)

    def extended(self, other: "Corpus") -> Self:
        """This corpus's rows and then the other's. Every row keeps the text that it had."""
        renamed = matching_names(other.table, self.table)
        added = other.table.rename(columns=renamed)
        theirs = [renamed[name] for name in other.text_columns]
        # A column that only one of the two reads as text cannot be shared.
        clashes = holding_values(self.table, set(theirs) - set(self.text_columns))
        clashes += holding_values(added, set(self.text_columns) - set(theirs))
        aside = fresh_names(clashes, [*self.table, *added])
        further = [aside.get(name, name) for name in theirs if name not in self.text_columns]
        titles = [name for name in further if rank(name, TITLE)]
        return replace(
            self,
            table=stack([self.table, added.rename(columns=aside)]),
            text_columns=tuple(dict.fromkeys([*titles, *self.text_columns, *further])),
            format=self.format if self.format == other.format else "mixed",
            notes=self.notes + other.notes,
            whole=self.whole.extended(other.whole) if self.whole and other.whole else None,
        )._checked()

    def summary(self) -> dict[str, Any]:
        """What was read, ready for JSON. `text_fields` are named as in the file."""
        return {
            "name": self.name,
            "format": self.format,
            "encoding": self.layout.encoding,
            "records": len(self),
            "with_text": self.with_text,
            "titles_alone": self.titles_alone,
            "text_fields": [self.field_names.get(name, name) for name in self.text_columns],
            "text_columns": list(self.text_columns),
            "other_text_columns": self.unused_questions,
            "id_column": self.id_column,
            "truth_column": self.truth_column,
            "date_column": self.date_column,
            "columns": list(self.table),
            "duplicates": int((self.duplicates >= 0).sum()),
            "notes": list(self.notes),
        }

    def column_named(self, name: str) -> str:
        """The column that a user means by this name, which may be the file's or differ in case."""
        known = {theirs: ours for ours, theirs in self.field_names.items() if ours in self.table}
        known |= {ours: ours for ours in self.table}
        match = matching_names([name.strip()], known)[name.strip()]
        if match not in known:
            raise CedlError(f"{self.name} has no column “{name}”. Its columns are {self._listed}.")
        return known[match]

    @property
    def _listed(self) -> str:
        return quoted(list(self.table))


def quoted(names: Sequence[str], most: int = 30) -> str:
    listed = ", ".join(f"“{name[:80]}”" for name in names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"


def _content(cell: str) -> str:
    text = cell.replace("\xa0", " ").replace("\0", "").strip()
    return "" if len(text) < 40 and _PLACEHOLDER.fullmatch(text) else text


def text_account(corpus: Corpus, duplicates_left_out: int = 0) -> list[str]:
    """What is clustered and what is not, under the current choice of columns."""
    rows, with_text = len(corpus), corpus.with_text
    count = f"{with_text:,} of {rows:,} rows" if with_text < rows else f"{rows:,} rows"
    sentences = []
    if corpus.text_columns != (DOCUMENT_TEXT,):
        names = " and ".join(_with_wording(corpus, [name]) for name in corpus.text_columns)
        sentences.append(f"Clustered: {names}, in {count if rows > 1 else '1 row'}.")
    elif with_text < rows:
        sentences.append(f"Clustered: the {count} that have text.")
    if duplicates_left_out:
        sentences.append(f"Left out as duplicates: {duplicates_left_out:,}.")
    if corpus.titles_alone:
        sentences.append(f"Rows with a title alone: {corpus.titles_alone:,}.")
    if unused := corpus.unused_questions:
        sentences.append(f"Not clustered: the text in {_with_wording(corpus, unused)}.")
    if not corpus.weight_column and (name := next(filter(names_a_weight, corpus.table), None)):
        sentences.append(f"Not weighted: choose “{name}” as the weight if it is a survey’s.")
    return sentences


def _with_wording(corpus: Corpus, columns: list[str]) -> str:
    wordings = corpus.questions
    return quoted([f"{n}: {wordings[n]}" if n in wordings else n for n in columns], _MOST_NAMED)
