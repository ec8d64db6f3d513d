"""CSV that Excel opens with its accents right and runs nothing from."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import pandas as pd

from cedl_core.export.findings import Findings
from cedl_core.export.table import batches, result_table

_SIGN = r"[=+\-@＝＋－＠]"
_FORMULA = rf"\s*{_SIGN}"
# A signed amount, or signs alone, as in "-" for "no answer" and "++" on a rating scale.
_HARMLESS = r"\s*(?:[-+][$€£]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)? ?[%€]?|[-+]+)\s*"
# Where the separator is a semicolon, Excel honours only a quote that follows one. So it also begins
# a cell at every semicolon and line break inside ours, however these are quoted.
_BREAK = r'[;\r\n][ \t"]*'
_AMOUNT_OR_BULLET = r"[-+](?:\d[\d.,]* ?%?| +\w[\w ,.?]*)(?:[;\r\n]|$)"
_INNER_FORMULA = re.compile(rf"({_BREAK})(?={_SIGN})(?!{_AMOUNT_OR_BULLET})")
# Codes and long ids are quoted too, which lets LibreOffice keep them as text.
_QUOTED = r'[",\r\n]|^\+?(?:0[0-9]+|[0-9]{16,})$'


def write(findings: Findings, file: BinaryIO) -> None:
    file.writelines(_pieces(result_table(findings)))


def table_bytes(table: pd.DataFrame) -> bytes:
    return b"".join(_pieces(table))


def _pieces(table: pd.DataFrame) -> Iterator[bytes]:
    """Quotes many cells at a time, which is several times faster than the csv module."""
    yield codecs.BOM_UTF8  # Without it, Excel reads the locale's encoding.
    yield f"{','.join(_fields(pd.Series(table.columns)))}\r\n".encode()
    for batch in batches(table):
        rows = zip(*_columns(batch), strict=True)
        yield "\r\n".join([*map(",".join, rows), ""]).encode()


def _columns(batch: pd.DataFrame) -> Iterator[list[str]]:
    """The text is quoted as one long column, so that a wide table costs no more than a tall one."""
    columns = [(cells, pd.api.types.is_numeric_dtype(cells)) for _, cells in batch.items()]
    texts = [cells for cells, is_numeric in columns if not is_numeric]
    fields = iter(_fields(pd.concat(texts, ignore_index=True)) if texts else ())
    for cells, is_numeric in columns:
        if is_numeric:
            yield [str(number) if number == number else "" for number in cells.tolist()]
        else:
            yield list(islice(fields, len(batch)))


def _fields(cells: pd.Series) -> list[str]:
    cells = _defused(cells.astype("str"))
    if (special := cells.str.contains(_QUOTED)).any():
        cells = cells.mask(special, '"' + cells.str.replace('"', '""') + '"')
    return cells.to_numpy(object).tolist()


def _defused(cells: pd.Series) -> pd.Series:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    if (split := cells.str.contains(_BREAK + _SIGN)).any():
        cells = cells.mask(split, cells[split].str.replace(_INNER_FORMULA, r"\1'", regex=True))
    if not (risky := cells.str.match(_FORMULA)).any():
        return cells
    return cells.mask(risky & ~cells.str.fullmatch(_HARMLESS), "'" + cells)
