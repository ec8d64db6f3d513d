"""Put the records of one file or many together as a corpus, and choose its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from cedl_core.corpus import columns
from cedl_core.corpus.model import Corpus, quoted
from cedl_core.corpus.part import Part
from cedl_core.corpus.profiles import profile
from cedl_core.corpus.tables import matching_names, stack, unique_names
from cedl_core.errors import CedlError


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
    format: str | None = None,
) -> Corpus:
    parts = _aligned([source.part for source in sources])
    table = parts[0].table if len(parts) == 1 else _with_origins(parts, sources)
    profiles = [profile(column) for _, column in table.items()]
    guessed = (
        parts[0].text_columns or columns.guess_text(profiles)
        if len(parts) == 1
        else _text_columns(parts)
    )
    others = [p for p in profiles if p.name not in guessed]
    formats = {source.format for source in sources}
    corpus = Corpus(
        table,
        text_columns=guessed,
        id_column=columns.guess_id(others),
        truth_column=columns.guess_truth(others),
        date_column=columns.guess_date(others),
        name=name,
        format=format or (formats.pop() if len(formats) == 1 else "mixed"),
        is_table=all(part.is_table for part in parts),
        notes=(*notes, *(f"{s.name}: {note}" for s in sources for note in s.part.notes)),
        layout=parts[0].layout,
        field_names={k: v for part in reversed(parts) for k, v in part.field_names.items()},
        questions={k: v for part in reversed(parts) for k, v in part.questions.items()},
    )
    if not text and not guessed:
        raise CedlError(
            f"{name}: no column holds text, only numbers, codes or categories. "
            f"If one does, choose it as the text column: {quoted(list(table))}."
        )
    return corpus.with_columns(text=text or guessed, truth=truth or ...)


def _aligned(parts: Sequence[Part]) -> list[Part]:
    """Give columns whose names differ only in case the spelling that came first."""
    known: dict[str, None] = {}
    aligned = []
    for part in parts:
        renamed = matching_names(part.table, known)
        known |= dict.fromkeys(renamed.values())
        if any(old != new for old, new in renamed.items()):
            text_columns = tuple(renamed[name] for name in part.text_columns)
            part = replace(
                part, table=part.table.rename(columns=renamed), text_columns=text_columns
            )
        aligned.append(part)
    return aligned


def _text_columns(parts: Sequence[Part]) -> tuple[str, ...]:
    """Files with the same columns are guessed as one, so that they agree."""
    alike: dict[frozenset[str], list[pd.DataFrame]] = {}
    for part in parts:
        if not part.text_columns:
            alike.setdefault(frozenset(part.table), []).append(part.table)
    found = [name for part in parts for name in part.text_columns]
    for tables in alike.values():
        found += columns.guess_text([profile(column) for _, column in stack(tables).items()])
    return columns.titles_first(found)


def _with_origins(parts: Sequence[Part], sources: Sequence[Source]) -> pd.DataFrame:
    table = stack([part.table for part in parts])
    origins = {"source": [source.name for source in sources]}
    folders = [PurePosixPath(source.name).parent.name for source in sources]
    if len(set(folders)) > 1:
        origins["folder"] = folders
    for name, values in origins.items():
        taken = name in map(str.casefold, table)
        column = unique_names([*table, f"file_{name}" if taken else name])[-1]
        cells = np.repeat(np.array(values, dtype=object), [len(part.table) for part in parts])
        table[column] = pd.Series(cells, dtype="str")
    return table
