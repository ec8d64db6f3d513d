"""Puts the records of one file or many together as a corpus, and chooses its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from cedl_core.corpus.files import Layout, Part
from cedl_core.corpus.model import Corpus, quoted
from cedl_core.corpus.tables import columns
from cedl_core.corpus.tables.cells import (
    fresh_names,
    holding_values,
    look_alike_notes,
    matching_names,
    stack,
)
from cedl_core.corpus.tables.columns import guess_text, profiles_of
from cedl_core.runtime.errors import CedlError

_MOST_NOTES = 100
_BLANK = "it has none of the text columns, so its rows are blank."


def matched(parts: Sequence[Part], keep_texts_apart: bool) -> list[Part]:
    """The parts with one spelling for each column, and each with its text columns."""
    known: dict[str, None] = {}
    spelled = []
    for part in parts:
        spelled.append(_renamed(part, matching_names(part.table, known)))
        known |= dict.fromkeys(spelled[-1].table)
    guessed = _with_text_columns(spelled)
    if not keep_texts_apart:
        return guessed
    # One file's text may share its name with another's metadata, which must not become text.
    texts = {name for part in guessed for name in part.text_columns}
    clashes = [holding_values(part.table, texts - set(part.text_columns)) for part in guessed]
    aside = fresh_names(sorted({name for names in clashes for name in names}), known)
    return [
        _renamed(part, {name: aside[name] for name in names})
        for part, names in zip(guessed, clashes, strict=True)
    ]


def _renamed(part: Part, names: Mapping[str, str]) -> Part:
    if all(old == new for old, new in names.items()):
        return part
    texts = tuple(names.get(name, name) for name in part.text_columns)
    return replace(part, table=part.table.rename(columns=names), text_columns=texts)


def _with_text_columns(parts: Sequence[Part]) -> list[Part]:
    """A column is judged by its cells in all the files, so that like files agree."""
    undecided = [part for part in parts if not part.text_columns]
    if not undecided:
        return list(parts)
    closed = {name for part in undecided for name in part.closed_questions}
    profiles = profiles_of(stack([part.table for part in undecided]))
    profiles = [profile for profile in profiles if profile.name not in closed]
    guesses = {
        names: guess_text([p for p in profiles if p.name in names], alone=len(names) == 1)
        for names in {frozenset(part.table) for part in undecided}
    }
    return [replace(p, text_columns=p.text_columns or guesses[frozenset(p.table)]) for p in parts]


def stacked_with_origins(parts: Sequence[Part], files: Sequence[str]) -> pd.DataFrame:
    """All the rows, with the name of each one's file and folder."""
    table = stack([part.table for part in parts])
    origins = {"source": files}
    if any(folders := [PurePosixPath(file).parent.name for file in files]):
        origins["folder"] = folders
    for name, values in origins.items():
        if name in map(str.casefold, table):
            (name,) = fresh_names([f"file_{name}"], table).values()
        cells = np.repeat(np.array(values, dtype=object), [len(part.table) for part in parts])
        table[name] = pd.Series(cells, dtype="str")
    return table


@dataclass(frozen=True)
class Source:
    name: str
    format: str
    part: Part


def assemble(
    name: str,
    sources: Sequence[Source],
    text: str | Sequence[str] | None = None,
    truth: str | None = None,
    notes: Sequence[str] = (),
) -> Corpus:
    parts = matched([source.part for source in sources], keep_texts_apart=not text)
    table = parts[0].table
    if len(parts) > 1:
        table = stacked_with_origins(parts, [source.name for source in sources])
    guessed = columns.titles_first(name for part in parts for name in part.text_columns)
    if not text and not guessed:
        raise CedlError(
            f"{name}: no column holds text, only numbers, codes or categories. "
            f"If one does, choose it as the text column: {quoted(list(table))}."
        )
    profiles = profiles_of(table)
    others = [profile for profile in profiles if profile.name not in guessed]
    closed = {name for part in parts for name in part.closed_questions}
    formats = {source.format for source in sources}
    corpus = Corpus(
        table,
        text_columns=guessed,
        id_column=columns.guess_id(others),
        truth_column=columns.guess_truth(others),
        date_column=columns.guess_date(others),
        name=name,
        open_questions=columns.open_questions(profiles, closed, guessed),
        format=formats.pop() if len(formats) == 1 else "mixed",
        is_table=all(part.is_table for part in parts),
        layout=_layout(parts),
        field_names={k: v for part in reversed(parts) for k, v in part.field_names.items()},
        questions={k: v for part in reversed(parts) for k, v in part.questions.items()},
    ).with_columns(text=text or guessed, truth=truth or ...)
    notes = [*notes, *_notes(corpus, sources, parts)]
    return replace(corpus, notes=_capped(notes), text_is_guessed=not text)


def some_of(files: Sequence[str]) -> str:
    return files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1:,} more"


def _layout(parts: Sequence[Part]) -> Layout:
    encodings = dict.fromkeys(filter(None, (part.layout.encoding for part in parts)))
    first = next((part for part in parts if part.is_table), parts[0])
    return replace(first.layout, encoding=", ".join(encodings) or None)


def _notes(corpus: Corpus, sources: Sequence[Source], parts: Sequence[Part]) -> list[str]:
    """What holds for many files is said once."""
    files: dict[str, list[str]] = {}
    for source, part in zip(sources, parts, strict=True):
        blank = set(corpus.text_columns).isdisjoint(part.table)
        for note in (*part.notes, *[_BLANK] * blank):
            files.setdefault(note, []).append(source.name)
    notes = [f"{some_of(names)}: {note}" for note, names in files.items()]
    if corpus.truth_column:
        notes += look_alike_notes(corpus.table[corpus.truth_column])
    return notes


def _capped(notes: Sequence[str]) -> tuple[str, ...]:
    if len(notes) <= _MOST_NOTES:
        return tuple(notes)
    return (*notes[:_MOST_NOTES], f"There are {len(notes) - _MOST_NOTES:,} more notes like these.")
