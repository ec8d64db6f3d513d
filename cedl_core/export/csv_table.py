"""CSV that Excel opens with its accents right and runs nothing from."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import pandas as pd

from cedl_core.export.findings import Findings
from cedl_core.export.table import batches, result_table

_FORMULA = r"\s*[=+\-@＝＋－＠]"
# A signed amount, or signs alone, as in "-" for "no answer" and "++" on a rating scale.
_HARMLESS = r"\s*(?:[-+][$€£]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)? ?[%€]?|[-+]+)\s*"


def write(findings: Findings, file: BinaryIO) -> None:
    write_table(result_table(findings), file)


def write_table(table: pd.DataFrame, file: BinaryIO) -> None:
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads the locale's encoding.
    file.write(_lines([_defused(pd.Series(table.columns, dtype="str"))]))
    for batch in batches(table):
        file.write(_lines(zip(*(_defused(cells) for _, cells in batch.items()), strict=True)))


def _defused(cells: pd.Series) -> list[object]:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    if pd.api.types.is_string_dtype(cells) and (risky := cells.str.match(_FORMULA)).any():
        cells = cells.mask(risky & ~cells.str.fullmatch(_HARMLESS), "'" + cells)
    return cells.tolist()


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
