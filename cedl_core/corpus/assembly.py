"""Put the records of one file or many together as a corpus, and choose its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from cedl_core.corpus import columns
from cedl_core.corpus.categories import look_alike_notes, with_one_spelling
from cedl_core.corpus.model import Corpus, quoted
from cedl_core.corpus.part import Part
from cedl_core.corpus.profiles import Profile, profiles_of
from cedl_core.corpus.tables import matching_names, stack, unique_names
from cedl_core.errors import CedlError

_MOST_NOTES = 100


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
    parts = _aligned([source.part for source in sources])
    table = parts[0].table if len(parts) == 1 else _with_origins(parts, sources)
    profiles = profiles_of(table)
    guessed = _text_columns(parts, profiles)
    if not text and not guessed:
        raise CedlError(
            f"{name}: no column holds text, only numbers, codes or categories. "
            f"If one does, choose it as the text column: {quoted(list(table))}."
        )
    others = [p for p in profiles if p.name not in guessed]
    formats = {source.format for source in sources}
    corpus = Corpus(
        with_one_spelling(table, others),
        text_columns=guessed,
        id_column=columns.guess_id(others),
        truth_column=columns.guess_truth(others),
        date_column=columns.guess_date(others),
        name=name,
        format=formats.pop() if len(formats) == 1 else "mixed",
        is_table=all(part.is_table for part in parts),
        layout=next((part for part in parts if part.is_table), parts[0]).layout,
        field_names={k: v for part in reversed(parts) for k, v in part.field_names.items()},
        questions={k: v for part in reversed(parts) for k, v in part.questions.items()},
    ).with_columns(text=text or guessed, truth=truth or ...)
    return replace(corpus, notes=_capped([*notes, *_notes(corpus, sources, parts)]))


def _notes(corpus: Corpus, sources: Sequence[Source], parts: Sequence[Part]) -> list[str]:
    notes = []
    for source, part in zip(sources, parts, strict=True):
        notes += [f"{source.name}: {note}" for note in part.notes]
        if set(corpus.text_columns).isdisjoint(part.table):
            notes.append(f"{source.name}: it has none of the text columns, so its rows are blank.")
    if corpus.truth_column:
        notes += look_alike_notes(corpus.table[corpus.truth_column])
    return notes


def _capped(notes: Sequence[str]) -> tuple[str, ...]:
    if len(notes) <= _MOST_NOTES:
        return tuple(notes)
    return (*notes[:_MOST_NOTES], f"There are {len(notes) - _MOST_NOTES:,} more notes like these.")


def _aligned(parts: Sequence[Part]) -> list[Part]:
    """Give a column that the files spell differently the spelling that came first."""
    known: dict[str, None] = {}
    aligned = []
    for part in parts:
        renamed = matching_names(part.table, known)
        known |= dict.fromkeys(renamed.values())
        if any(old != new for old, new in renamed.items()):
            texts = tuple(renamed[name] for name in part.text_columns)
            part = replace(part, table=part.table.rename(columns=renamed), text_columns=texts)
        aligned.append(part)
    return aligned


def _text_columns(parts: Sequence[Part], profiles: Sequence[Profile]) -> tuple[str, ...]:
    """Each file has its own, but a column is judged by all its cells, so that files agree."""
    closed = {name for part in parts for name in part.closed_questions}
    found = dict.fromkeys(name for part in parts for name in part.text_columns)
    for names in dict.fromkeys(tuple(part.table) for part in parts if not part.text_columns):
        own = [p for p in profiles if p.name in names and p.name not in closed]
        found |= dict.fromkeys(columns.guess_text(own, alone=len(names) == 1))
    return columns.titles_first(found)


def _with_origins(parts: Sequence[Part], sources: Sequence[Source]) -> pd.DataFrame:
    table = stack([part.table for part in parts])
    origins = {"source": [source.name for source in sources]}
    folders = [PurePosixPath(source.name).parent.name for source in sources]
    if any(folders):
        origins["folder"] = folders
    for name, values in origins.items():
        taken = name in map(str.casefold, table)
        column = unique_names([*table, f"file_{name}" if taken else name])[-1]
        cells = np.repeat(np.array(values, dtype=object), [len(part.table) for part in parts])
        table[column] = pd.Series(cells, dtype="str")
    return table
