"""The result table as sheets of a workbook."""

from functools import cache

import numpy as np
import pandas as pd

from cedl_core.corpus.tables import fresh_names, text_column
from cedl_core.errors import CedlError
from cedl_core.export import sheets
from cedl_core.export.numbers import are_numbers
from cedl_core.export.sheets import HEADER, MOST_CHARACTERS, Book, Style, pieces
from cedl_core.export.table import batches

MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
_WIDTHS = (9, 60)


def add_documents(book: Book, table: pd.DataFrame) -> list[str]:
    """Returns notes on what had to be spread over several cells or sheets."""
    table, notes = _within_cell_limit(table)
    if len(table.columns) > MOST_COLUMNS:
        raise CedlError(
            f"A workbook holds {MOST_COLUMNS:,} columns and this table has "
            f"{len(table.columns):,}. Export it as CSV or JSON Lines."
        )
    numbers = pd.DataFrame({name: _numeric(cells) for name, cells in table.items()})
    for start in range(0, len(table), MOST_ROWS):
        rows = slice(start, start + MOST_ROWS)
        _add_sheet(book, table.iloc[rows], numbers.iloc[rows])
    if len(table) > MOST_ROWS:
        notes.append(f"A sheet holds {MOST_ROWS:,} rows, so the documents go on in “Documents 2”.")
    return notes


def _within_cell_limit(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    columns: dict[str, pd.Series] = {}
    notes = []
    for name, cells in table.items():
        columns[name] = cells
        if not pd.api.types.is_string_dtype(cells) or cells.str.len().max() <= MOST_CHARACTERS // 2:
            continue
        parts = [pieces(cell) for cell in cells.tolist()]
        wanted = [f"{name} (part {part + 1})" for part in range(1, max(map(len, parts)))]
        further = list(fresh_names(wanted, table).values())
        for part, title in enumerate([name, *further]):
            columns[title] = text_column(["".join(own[part : part + 1]) for own in parts])
        if further:
            notes.append(
                f"A cell holds {MOST_CHARACTERS:,} characters, so longer texts of “{name}” go on "
                f"in “{further[0]}” and any columns after it."
            )
    return pd.DataFrame(columns), notes


def _numeric(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_string_dtype(cells):
        return are_numbers(cells)
    return pd.Series(False, cells.index)


def _add_sheet(book: Book, table: pd.DataFrame, numbers: pd.DataFrame) -> None:
    sheet = book.sheet("Documents", (_width(cells) for _, cells in table.head(200).items()))
    sheet.add((name, HEADER) for name in table)
    sheet.worksheet.freeze_panes(1, 0)
    sheet.worksheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    for batch, marks in zip(batches(table), batches(numbers), strict=True):
        rows = zip(*(cells.tolist() for _, cells in batch.items()), strict=True)
        for cells, flags in zip(rows, marks.to_numpy().tolist(), strict=True):
            sheet.add(map(_cell, cells, flags))


def _cell(cell: str | float, is_number: bool) -> tuple[str | float, Style]:
    if is_number and isinstance(cell, str):
        return float(cell), _as_typed(len(cell.partition(".")[2]))
    return cell, ()


@cache
def _as_typed(decimals: int) -> Style:
    """Excel's own format would show 1.10 as 1.1, and a twelve-digit number as 1.2E+11."""
    return sheets.style(num_format=f"0.{'0' * decimals}".rstrip("."))


def _width(cells: pd.Series) -> float:
    longest = np.quantile([len(str(cell)) for cell in cells.tolist()], 0.9)
    return float(np.clip(max(longest, len(str(cells.name)) + 2) + 2, *_WIDTHS))
