"""Writes cells to a workbook so that text stays text and nothing is cut off."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import xlsxwriter

MOST_CHARACTERS = 32_767
_LONGEST_NAME = 31
Style = tuple[tuple[str, Any], ...]


def style(**properties: Any) -> Style:
    return tuple(properties.items())


TITLE = style(bold=True, font_size=14)
BOLD = style(bold=True)
NOTE = style(font_color="#5B6573")
HEADER = style(bold=True, bg_color="#E4E8EE", bottom=1, valign="top")
WRAPPED = style(text_wrap=True, valign="top")
WHOLE = style(num_format="#,##0", valign="top")
PERCENT = style(num_format="0.0%", valign="top")


class Book:
    def __init__(self, file: BinaryIO) -> None:
        self.workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
        self._formats: dict[Style, Any] = {(): None}

    def format(self, style: Style) -> Any:
        if style not in self._formats:
            self._formats[style] = self.workbook.add_format(dict(style))
        return self._formats[style]

    def sheet(self, wanted: str, widths: Iterable[float]) -> "Sheet":
        """Named as near to `wanted` as Excel allows."""
        taken = {each.name.casefold() for each in self.workbook.worksheets()}
        stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]", " ", wanted)
        endings = ("", *(f" {number}" for number in range(2, len(taken) + 2)))
        names = (stem[: _LONGEST_NAME - len(ending)].strip() + ending for ending in endings)
        worksheet = self.workbook.add_worksheet(next(n for n in names if n.casefold() not in taken))
        for column, width in enumerate(widths):
            worksheet.set_column(column, column, width)
        return Sheet(self, worksheet)


class Sheet:
    """Filled from the top, a row at a time."""

    def __init__(self, book: Book, worksheet: Any) -> None:
        self.book, self.worksheet, self.row = book, worksheet, 0

    def line(self, text: str = "", style: Style = ()) -> None:
        self.add([(text, style)])

    def add(self, cells: Iterable[tuple[str | float, Style]]) -> None:
        """A text too long for one cell runs on into the next."""
        column = 0
        for value, look in cells:
            if isinstance(value, str):
                for piece in pieces(value):
                    self._write_text(column, piece, self.book.format(look))
                    column += 1
                continue
            if value == value:  # NaN leaves the cell empty.
                self.worksheet.write_number(self.row, column, value, self.book.format(look))
            column += 1
        self.row += 1

    def _write_text(self, column: int, text: str, look: Any) -> None:
        if text:
            self.worksheet.write_string(self.row, column, text, look)
        else:
            self.worksheet.write_blank(self.row, column, None, look)


def pieces(text: str) -> list[str]:
    """The text in parts that each fit a cell. Excel counts an emoji as two characters."""
    if len(text) <= MOST_CHARACTERS // 2:
        return [text]
    parts, start = [], 0
    while start < len(text):
        units = text[start : start + MOST_CHARACTERS].encode("utf-16-le")[: 2 * MOST_CHARACTERS]
        parts.append(units.decode("utf-16-le", "ignore"))
        start += len(parts[-1])
    return parts
