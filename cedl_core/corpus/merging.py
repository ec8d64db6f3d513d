"""Match the columns of files that are read together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from cedl_core.corpus.columns import guess_text
from cedl_core.corpus.part import Part
from cedl_core.corpus.profiles import profiles_of
from cedl_core.corpus.tables import fresh_names, holding_values, matching_names, stack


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
