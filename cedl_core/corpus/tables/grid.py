"""Turn rows of cells, from a sheet or a delimited file, into a table with a header."""

import re
from collections.abc import Mapping, Sequence

from cedl_core.corpus import limits
from cedl_core.corpus.files import Layout, ParsedFile
from cedl_core.corpus.model import quoted
from cedl_core.corpus.tables.cells import is_figure, table_from_columns, unique_names
from cedl_core.corpus.tables.column_names import is_known
from cedl_core.corpus.tables.header import (
    ROWS_LOOKED_AT,
    Row,
    filled,
    find_header,
    row_like_a_header,
)
from cedl_core.corpus.tables.surveys import (
    Column,
    Heading,
    is_import_row,
    read_headings,
    with_joined_ticks,
)
from cedl_core.runtime.errors import CedlError

_TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?|gesamt|totale|итого|合计", re.IGNORECASE)


def read_grid(rows: Sequence[Row], header_row: int | None) -> ParsedFile:
    """With a `header_row`, nothing is guessed about which rows are records."""
    limits.check_shape(len(rows) - 1, max(map(len, rows), default=0))
    guess = header_row is None
    start, has_header = locate_header(rows, header_row)
    notes = _header_notes(rows, start, has_header) if guess else []
    header = rows[start] if has_header else []
    body = _records(rows[start + has_header :], header, notes)
    remedy = f"set the header row to {start + 1 if has_header else 0}."
    if guess and len(body) > 1 and _is_total(body[-1]):
        notes.append(f"its last row holds totals, and was skipped. To keep it, {remedy}")
        body = body[:-1]
    above = rows[start - 1] if start else []
    headings, further = read_headings(above, header, body[:ROWS_LOOKED_AT] if header else [], guess)
    if further and is_import_row(filled(body[further - 1])):
        notes.append(f"its header has {further + 1} rows.")
    elif further:
        notes.append(f"its header has 2 rows. If the second is a record, {remedy}")
    elif guess and (row := row_like_a_header(rows, start + has_header)):
        notes.append(f"row {row} was read as a record. If it is the header, set the header row.")
    if len(body) == further:
        raise CedlError("it has a header but no rows." if filled(header) else "it is empty.")
    columns = _named(with_joined_ticks(_columns(headings, body[further:])))
    return ParsedFile(
        table_from_columns({name: column.cells for name, column in columns.items()}),
        notes=(*notes, *_joining_notes(columns)),
        layout=Layout(header_row=start + 1 if has_header else 0),
        questions={name: c.heading.wording for name, c in columns.items() if c.heading.wording},
        closed_questions=tuple(name for name, column in columns.items() if column.closed),
    )


def _named(columns: Sequence[Column]) -> dict[str, Column]:
    """Where names clash, the file's own column keeps its name and a derived one is numbered."""
    order = sorted(range(len(columns)), key=lambda place: columns[place].derived)
    names = dict(zip(order, unique_names(columns[p].heading.name for p in order), strict=True))
    return {names[place]: column for place, column in enumerate(columns)}


def _joining_notes(columns: Mapping[str, Column]) -> list[str]:
    joined = [name for name, column in columns.items() if column.derived]
    note = f"beside its tick columns, a column was added that lists the ticks: {quoted(joined, 5)}."
    return [note] if joined else []


def locate_header(rows: Sequence[Row], header_row: int | None) -> tuple[int, bool]:
    if not rows:
        raise CedlError("it is empty.")
    if header_row is None:
        return find_header(rows)
    if not 0 <= header_row <= len(rows):
        raise CedlError(
            f"it has no row {header_row:,}. Choose a header row from 1 to {len(rows):,}, "
            "or 0 for none."
        )
    return max(header_row - 1, 0), header_row > 0


def _header_notes(rows: Sequence[Row], start: int, has_header: bool) -> list[str]:
    if not has_header:
        return ["its first row looks like data, not a header. If it is one, set the header row."]
    if any(map(filled, rows[:start])):
        return [f"its header is in row {start + 1}. The title rows above it were skipped."]
    name, *more = list(filled(rows[start]).values()) or ["?"]
    if not more and not is_known(name) and not re.search(r"[?:_\d]", name):
        return [f"“{name[:80]}” was read as its header. If it is data, set the header row to 0."]
    return []


def _records(rows: Sequence[Row], header: Row, notes: list[str]) -> Sequence[Row]:
    """The rows that are records. Under a single column, a blank row is a blank answer."""
    if len(filled(header)) < 2 and all(len(filled(row)) < 2 for row in rows[:ROWS_LOOKED_AT]):
        end = len(rows)
        while end and not rows[end - 1]:
            end -= 1
        return rows[:end]
    kept = [row for row in rows if any(map(str.strip, row))]
    records = [row for row in kept if row != header]
    if len(records) < len(kept):
        notes.append("its header comes again further down, and was skipped there.")
    return records


def _is_total(row: Row) -> bool:
    label, *cells = list(filled(row).values()) or [""]
    figures = bool(cells) and all(map(is_figure, cells))
    return figures and len(cells) + 1 < len(row) and bool(_TOTAL.fullmatch(label))


def _columns(headings: Sequence[Heading], rows: Sequence[Row]) -> list[Column]:
    """Every column that has a name or a value."""
    columns = []
    for place in range(max(len(headings), max(map(len, rows)))):
        heading = headings[place] if place < len(headings) else Heading("")
        cells = [row[place] if place < len(row) else "" for row in rows]
        if heading.name or any(map(str.strip, cells)):
            columns.append(Column(heading, cells))
    return columns
