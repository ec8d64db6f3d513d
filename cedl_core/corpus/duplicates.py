"""Find the rows that repeat an earlier one."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cedl_core.corpus.bibliography import DOI
from cedl_core.corpus.categories import plainly_spaced
from cedl_core.corpus.column_names import common_name, name_words

_FIELDS = ("doi", "title", "authors", "year", "pages")


def find_duplicates(table: pd.DataFrame, texts: Sequence[str]) -> np.ndarray:
    """For each row, the first row that it repeats, or -1. An empty text repeats nothing."""
    fields = {field: _field(table, field) for field in _FIELDS}
    is_bibliography = any(fields["doi"]) or all(
        any(fields[f]) for f in ("title", "authors", "year")
    )
    if not is_bibliography:
        return _first_with_key([plainly_spaced(text) for text in texts])
    return _repeated_records(texts, *fields.values())


def _field(table: pd.DataFrame, field: str) -> list[str]:
    """Files read together may each have their own name for a field."""
    cells = [""] * len(table)
    for column in table:
        if common_name(column) == field:
            cells = [old or new for old, new in zip(cells, table[column].tolist(), strict=True)]
    return cells


def _first_with_key(keys: Sequence[str]) -> np.ndarray:
    seen: dict[str, int] = {}
    first = np.array([seen.setdefault(key, row) if key else row for row, key in enumerate(keys)])
    return np.where(first == np.arange(len(keys)), -1, first).astype(int)


def _repeated_records(texts: Sequence[str], *fields: list[str]) -> np.ndarray:
    first = np.full(len(texts), -1)
    by_doi: dict[str, int] = {}
    by_citation: dict[str, int] = {}
    doi_of: dict[int, str] = {}
    for row, (text, link, *citation) in enumerate(zip(texts, *fields, strict=True)):
        doi = found[0].casefold() if (found := DOI.search(link)) else ""
        key = _citation_key(*citation) or (text and "|".join([plainly_spaced(text), *citation]))
        original = by_doi.get(doi, by_citation.get(key, row))
        if doi and doi_of.get(original, doi) != doi:
            original = row  # two DOIs are two works, however alike
        if doi:
            by_doi.setdefault(doi, original)
            doi_of[original] = doi
        if key:
            by_citation.setdefault(key, original)
        first[row] = original if original != row else -1
    return first


def _citation_key(title: str, authors: str, year: str, pages: str) -> str:
    """Only what databases spell alike: the title's letters, first surname and first page."""
    if not (title and authors):
        return ""
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", title).casefold())
    surname = name_words(authors)[:1]
    first_page = re.findall(r"\d+", pages)[:1]
    return "|".join([letters, *surname, year.strip(), *first_page])
