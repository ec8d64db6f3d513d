"""CSV that Excel opens with its accents right and runs nothing from."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import pandas as pd

from cedl_core.export.findings import Findings
from cedl_core.export.table import batches, result_table

_FORMULA = r"\s*[=+\-@＝＋－＠]"
# A signed amount, or signs alone, as in "-" for "no answer" and "++" on a rating scale.
_HARMLESS = r"\s*(?:[-+][$€£]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)? ?[%€]?|[-+]+)\s*"


def write(findings: Findings, file: BinaryIO) -> None:
    file.writelines(_pieces(result_table(findings)))


def table_bytes(table: pd.DataFrame) -> bytes:
    return b"".join(_pieces(table))


def _pieces(table: pd.DataFrame) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel reads the locale's encoding.
    yield _lines([_defused(pd.Series(table.columns, dtype="str"))])
    for batch in batches(table):
        yield _lines(zip(*(_defused(cells) for _, cells in batch.items()), strict=True))


def _defused(cells: pd.Series) -> list[object]:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    if pd.api.types.is_string_dtype(cells) and (risky := cells.str.match(_FORMULA)).any():
        cells = cells.mask(risky & ~cells.str.fullmatch(_HARMLESS), "'" + cells)
    return (cells.astype(object).fillna("") if cells.hasnans else cells).tolist()


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
