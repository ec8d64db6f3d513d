"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from decimal import Decimal

from lxml.etree import XMLSyntaxError
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, Layout, ParsedFile
from cedl_core.corpus.model import quoted
from cedl_core.corpus.readers.cell_formats import FILLED_CELL, column_number, displayed_cells
from cedl_core.corpus.readers.documents import parse_html
from cedl_core.corpus.tables.cells import cell_text, count_words, matching_names
from cedl_core.corpus.tables.grid import ROWS_LOOKED_AT, read_grid
from cedl_core.runtime.errors import CedlError


def read(file: File) -> ParsedFile:
    try:
        _check_extent(file.data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _chosen_sheet(book, file.layout.sheet, names, shown)
        limits.check_shape(sheet.total_height, sheet.total_width)
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        rows = [list(map(_plain_text, row)) for row in cells]
        _overlay(rows, displayed_cells(file.data, sheet.name))
    except PasswordError as error:
        raise CedlError("it is locked with a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, XMLSyntaxError) as error:
        raise CedlError("it is damaged, or too large. Save it again as xlsx or CSV.") from error
    notes = []
    if not file.layout.sheet and (others := [name for name in shown if name != sheet.name]):
        notes.append(f"the sheet “{sheet.name}” was read. You can choose {quoted(others)} instead.")
    return read_grid(rows, Layout(sheet.name, file.layout.header_row, sheets=names), notes)


def read_html_table(file: File) -> ParsedFile:
    """Many web applications export an HTML table under the name .xls."""
    tables = [table.xpath("tr | */tr") for table in parse_html(file.text).iter("table")]
    rows = [
        [" ".join(" ".join(cell.itertext()).split()) for cell in row.xpath("td | th")]
        for row in max(tables, key=len, default=[])
    ]
    return read_grid(rows, Layout(header_row=file.layout.header_row))


def _plain_text(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case float():
            text = f"{value:.15g}"  # Excel's precision: 0.1 + 0.2 is 0.3
            return format(Decimal(text), "f") if "e" in text else text
        case CellError():
            return value.value
    return cell_text(value)


def _overlay(rows: list[list[str]], cells: Iterable[tuple[int, int, str]]) -> None:
    for row, column, text in cells:
        # A formula that was never worked out has no value, and may lie beyond those that have.
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row].extend([""] * (column + 1 - len(rows[row])))
        rows[row][column] = text


def _check_extent(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far cell could take all the memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if "worksheets/" in name:
                rows, columns = set(), set()
                for cell in FILLED_CELL.finditer(archive.read(name)):
                    rows.add(cell[2][:12])
                    columns.add(cell[1][:6])
                height = max(map(int, rows), default=0)
                limits.check_shape(height, max(map(column_number, columns), default=0))


def _chosen_sheet(
    book: CalamineWorkbook, wanted: str | None, names: tuple[str, ...], visible: list[str]
) -> CalamineSheet:
    """Unless one is named, the sheet with the most text. The first often holds only notes."""
    candidates = [matching_names([wanted], names)[wanted]] if wanted else visible
    if not candidates:
        raise CedlError("it has no visible sheet of cells.")
    if candidates[0] not in names:
        raise CedlError(f"it has no sheet “{wanted}”. Its sheets are {quoted(names)}.")
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
    return max(sheets, key=_volume)


def _volume(sheet: CalamineSheet) -> float:
    rows = sheet.to_python(nrows=ROWS_LOOKED_AT)
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    # A long paragraph of instructions counts for no more than an answer.
    words = sum(min(count_words(text), 20) for text in texts)
    return words * sheet.height / max(len(rows), 1)
