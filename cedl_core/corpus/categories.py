"""Values of a category that look the same and are not."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from cedl_core.corpus.profiles import Profile

_MOST_VALUES = 5_000


def plainly_spaced(text: str) -> str:
    """The same for texts that differ only in spacing and in how their accents are stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def with_one_spelling(table: pd.DataFrame, profiles: Sequence[Profile]) -> pd.DataFrame:
    """Where a category is typed with and without a stray space, make it one category."""
    changed = {}
    for column in profiles:
        if column.worded < 0.5 or column.words >= 6 or column.distinct > _MOST_VALUES:
            continue
        spellings: dict[str, list[str]] = {}
        for value in table[column.name].unique():
            spellings.setdefault(plainly_spaced(value), []).append(value)
        plain = {v: key for key, values in spellings.items() if len(values) > 1 for v in values}
        if plain:
            changed[column.name] = table[column.name].replace(plain)
    return pd.DataFrame(dict(table.items()) | changed) if changed else table


def look_alike_notes(column: pd.Series) -> list[str]:
    """Values that differ in case or by a full stop may be meant, so they are only pointed out."""
    seen: dict[str, str] = {}
    for value in column.unique()[:_MOST_VALUES]:
        key = re.sub(r"[\s.]+$", "", unicodedata.normalize("NFKC", value).casefold())
        if seen.setdefault(key, value) != value:
            return [
                f"“{seen[key]}” and “{value}” count as two values of the column “{column.name}”. "
                "If they are one, spell them alike."
            ]
    return []
