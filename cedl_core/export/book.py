"""An XlsxWriter workbook that can take a large table, which XlsxWriter writes too slowly."""

import io
import re
from collections.abc import Iterator
from functools import cache
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from cedl_core.arrays import Flags
from cedl_core.export.columnwise import (
    Texts,
    batches,
    changed,
    content,
    either,
    filled,
    holding,
    joined,
    mapped,
    replaced,
    texts_of,
)

_UNFIT = (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(n): f"_x{n:04X}_" for n in _UNFIT}
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9a-fA-F]{4})")
_MARKUP_A_CELL = 90
_MOST_WITHOUT_ZIP64 = 1_000_000_000
"""Half of what a plain zip entry holds, since escapes are not counted."""


class Book(Workbook):
    def __init__(self) -> None:
        self._frame = io.BytesIO()
        super().__init__(self._frame, {"in_memory": True})
        self._tables: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = {}
        self._style = cache(self._as_typed)

    def add_rows(self, sheet: Worksheet, table: pd.DataFrame, numbers: pd.DataFrame) -> None:
        """Below a sheet that has only its header. `numbers` marks the texts that are numbers."""
        self._tables[f"xl/worksheets/sheet{sheet.index + 1}.xml"] = table, numbers
        for name, marks in numbers.items():  # Styles cannot be added once the book is closed.
            for decimals in _decimals(table[name][marks]).unique().tolist() if marks.any() else ():
                self._style(decimals)

    def save(self, file: BinaryIO) -> None:
        self.close()
        with ZipFile(self._frame) as frame, ZipFile(file, "w", ZIP_DEFLATED, True, 1) as archive:
            for name in frame.namelist():
                table, numbers = self._tables.get(name, (pd.DataFrame(), None))
                size = table.memory_usage(deep=True).sum() + _MARKUP_A_CELL * table.size
                with archive.open(name, "w", force_zip64=size > _MOST_WITHOUT_ZIP64) as entry:
                    part = frame.read(name)
                    entry.writelines(self._sheet(part, table, numbers) if table.size else [part])

    def _as_typed(self, decimals: int) -> str:
        """Excel's own format would show 1.10 as 1.1, and a twelve-digit number as 1.2E+11."""
        look = self.add_format({"num_format": f"0.{'0' * decimals}".rstrip(".")})
        return f' s="{look._get_xf_index()}"'

    def _sheet(
        self, frame: bytes, table: pd.DataFrame, numbers: pd.DataFrame
    ) -> Iterator[bytes | memoryview]:
        head, *tail = frame.partition(b"</sheetData>")
        last = xl_rowcol_to_cell(len(table), len(table.columns) - 1)
        yield re.sub(rb'(?<=<dimension ref=")[^"]*', f"A1:{last}".encode(), head)
        for batch, marks in zip(
            batches(table.reset_index(drop=True)), batches(numbers), strict=True
        ):
            rows = texts_of(pd.Series(batch.index + 2))
            cells = (
                self._cells(joined(f'<c r="{xl_col_to_name(at)}', rows, '"'), own, flags)
                for at, ((_, own), flags) in enumerate(
                    zip(batch.items(), marks.to_numpy().T, strict=True)
                )
            )
            yield content(joined('<row r="', rows, '">', *cells, "</row>"))
        yield from tail

    def _cells(self, opening: Texts, cells: pd.Series, are_numbers: Flags) -> Texts:
        texts = texts_of(cells)
        if pd.api.types.is_numeric_dtype(cells):
            return either(filled(texts), joined(opening, "><v>", texts, "</v></c>"))
        markup = ' t="inlineStr"><is><t xml:space="preserve">', _escaped(texts), "</t></is></c>"
        written = either(filled(texts), joined(opening, *markup))
        if not are_numbers.any():
            return written
        styles = mapped(_decimals(cells).where(are_numbers).astype("Int64"), self._style)
        return either(are_numbers, joined(opening, styles, "><v>", texts, "</v></c>"), written)


def _decimals(numbers: pd.Series) -> pd.Series:
    return numbers.str.replace(r"^[^.]*\.?", "", regex=True).str.len()


def _escaped(texts: Texts) -> Texts:
    """Excel writes a control character as _x000D_, so a text that says just that is escaped too."""
    texts = changed(texts, holding(texts, "_"), lambda text: _LIKE_AN_ESCAPE.sub("_x005F_", text))
    return replaced(texts, _ESCAPES)
