"""Values of a category that look the same and are not."""

import re
import unicodedata

import pandas as pd

_MOST_VALUES = 5_000


def plainly_spaced(text: str) -> str:
    """The same for texts that differ only in spacing and in how their accents are stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def look_alike_notes(column: pd.Series) -> list[str]:
    """Values that differ in case or by a full stop may be meant, so they are only pointed out."""
    seen: dict[str, str] = {}
    for value in map(plainly_spaced, column.unique()[:_MOST_VALUES]):
        key = re.sub(r"[\s.]+$", "", unicodedata.normalize("NFKC", value).casefold())
        if seen.setdefault(key, value) != value:
            return [
                f"“{seen[key]}” and “{value}” count as two values of the column “{column.name}”. "
                "If they are one, spell them alike."
            ]
    return []
