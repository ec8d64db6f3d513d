"""Excel and OpenDocument workbooks."""

import io
from dataclasses import replace

from python_calamine import CalamineWorkbook

from cedl_core.corpus.grid import read_grid
from cedl_core.corpus.part import File, Layout, Part
from cedl_core.corpus.tables import cell_text


def read(file: File, layout: Layout) -> Part:
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    sheet = layout.sheet or book.sheet_names[0]
    rows = [list(map(cell_text, row)) for row in book.get_sheet_by_name(sheet).to_python()]
    part = read_grid(rows, layout.header_row)
    return replace(part, layout=replace(part.layout, sheet=sheet, sheets=tuple(book.sheet_names)))
