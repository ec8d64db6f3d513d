"""CSV, TSV and their kin."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import mode
from typing import Any

from cedl_core.corpus import limits
from cedl_core.corpus.column_names import BODY, head_word
from cedl_core.corpus.grid import locate_header, read_grid
from cedl_core.corpus.header import ROWS_LOOKED_AT, Row
from cedl_core.corpus.part import File, Layout, Part
from cedl_core.corpus.profiles import is_figure
from cedl_core.corpus.separators import find_separator
from cedl_core.errors import CedlError

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_CODE = re.compile(r"(?=\D*\d)[\w#-]{1,40}")
_NO_SEPARATOR = "\x1f"
_MOST_OPEN_QUOTES = 10


def read(file: File, layout: Layout) -> Part:
    text = file.text.removesuffix("\x1a")
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    separator = _chosen(layout.separator) or (hint[1] if hint else find_separator(text))
    rows, notes = _rows(text, separator or _NO_SEPARATOR)
    start, has_header = locate_header(rows, layout.header_row)
    if has_header and separator:
        notes += _mend_long_rows(rows, start, separator)
        if not text.endswith("\n") and _ends_short(rows[start:]):
            notes.append("its last row has too few cells. The file may have been cut short.")
    part = read_grid(rows, layout.header_row)
    return replace(
        part, notes=(*part.notes, *notes), layout=replace(part.layout, separator=separator)
    )


def _chosen(separator: str | None) -> str | None:
    if separator in ("tab", r"\t"):
        return "\t"
    if separator and (len(separator) > 1 or separator in '"\r\n'):
        raise CedlError(f"“{separator}” cannot be its separator. Give one character, or “tab”.")
    return separator


def _rows(text: str, separator: str) -> tuple[list[Row], list[str]]:
    limits.CELLS.check(text.count(separator))
    if '"' not in text:
        limits.ROWS.check(text.count("\n") - text.count("\n\n") - 1)
    lines = text.removesuffix("\n").split("\n")
    first = lines[0]
    spaced = separator != " " and 0 < first.count(separator) == first.count(f"{separator} ")
    dialect = {"delimiter": separator, "skipinitialspace": spaced}
    rows, strays = _parse(lines, dialect)
    if strays and '\\"' in text:
        escaped = _parse(lines, dialect | {"escapechar": "\\"})
        rows, strays = escaped if not escaped[1] else (rows, strays)
    note = "line {:,} has a stray quotation mark, which was read as text. Check its row."
    return rows, [note.format(line) for line in strays[:3]]


def _parse(lines: list[str], dialect: dict[str, Any]) -> tuple[list[Row], list[int]]:
    """The rows, and the lines with a stray quotation mark, which would swallow later rows."""
    rows: list[Row] = []
    strays: list[int] = []
    spans: dict[int, range] = {}  # the lines of each row that has several
    done = open_quotes = 0
    while done < len(lines):
        start = done
        reader = csv.reader(_from(lines, start), strict=True, **dialect)
        try:
            for row in islice(reader, limits.ROWS.most + 2):
                if start + reader.line_num > done + 1:
                    spans[len(rows)] = range(done, start + reader.line_num)
                rows.append(tuple(row))  # which the garbage collector need not walk
                done = start + reader.line_num
        except csv.Error:
            open_quotes += start + reader.line_num == len(lines)
            if open_quotes > _MOST_OPEN_QUOTES:
                raise CedlError(
                    f"a quotation mark in line {done + 1:,} is never closed. Close or remove it."
                ) from None
            rows.append(_split_loosely(lines[done], dialect["delimiter"]))
            done += 1
            strays.append(done)
        limits.ROWS.check(len(rows) - 1)
    freed = _swallowed_rows(rows, spans, lines, dialect["delimiter"])
    if freed:
        rows = [each for place, row in enumerate(rows) for each in freed.get(place, [row])]
    return rows, sorted([*strays, *(spans[place].start + 1 for place in freed)])


def _swallowed_rows(
    rows: list[Row], spans: dict[int, range], lines: list[str], separator: str
) -> dict[int, list[Row]]:
    """The rows between two stray marks, which pass for one cell with line breaks in it."""
    plain = (row for place, row in enumerate(rows) if row and place not in spans)
    sound = list(islice(plain, ROWS_LOOKED_AT))
    width = mode(map(len, sound)) if sound else 0
    if width < 2:
        return {}
    keys = [place for place in range(width) if _holds_keys(sound[1:], place)]
    freed = {}
    for place, span in spans.items():
        inside = [lines[line] for line in span if lines[line].strip()]
        if any(line.count(separator) < width - 1 for line in inside):
            continue
        # Prose has no tabs. Its commas can mimic a row or so, but not rows with their ids.
        if separator != "\t" and (not keys or len(inside) * width <= 4):
            continue
        found = [_split_loosely(line, separator) for line in inside]
        if all(len(row) == width and all(_is_key(row[key]) for key in keys) for row in found):
            freed[place] = found
    return freed


def _holds_keys(rows: list[Row], place: int) -> bool:
    cells = [row[place] for row in rows if place < len(row)]
    return bool(cells) and all(map(_is_key, cells))


def _is_key(cell: str) -> bool:
    """Whether a cell is a number, a date or a code."""
    return is_figure(cell) or bool(_CODE.fullmatch(cell))


def _ends_short(rows: list[Row]) -> bool:
    widths = [len(row) for row in rows if row]
    return len(widths) > 2 and widths[-1] < min(widths[:-1])


def _from(lines: list[str], start: int) -> Iterator[str]:
    return (lines[place] + "\n" for place in range(start, len(lines)))


def _split_loosely(line: str, separator: str) -> Row:
    """A cell counts as quoted only if it also ends with a quotation mark."""
    pieces = line.split(separator)
    ends = [place for place, piece in enumerate(pieces) if piece.rstrip().endswith('"')]
    cells, start = [], 0
    while start < len(pieces):
        closing = bisect_left(ends, start + (pieces[start].rstrip() == '"'))
        if pieces[start].startswith('"') and closing < len(ends):
            quoted = separator.join(pieces[start : ends[closing] + 1])
            cells.append(quoted.rstrip()[1:-1].replace('""', '"'))
            start = ends[closing] + 1
        else:
            cells.append(pieces[start])
            start += 1
    return tuple(cells)


def _mend_long_rows(rows: list[Row], start: int, separator: str) -> list[str]:
    """Join again, in place, a text that an unquoted separator has cut in pieces."""
    width = len(rows[start])
    long = [r for r in range(start + 1, len(rows)) if len(rows[r]) > width and any(rows[r][width:])]
    ends_in_text = width == 1 or (width > 0 and head_word(rows[start][-1]) in BODY)
    left, joined = [], []
    for place in long:
        row = rows[place]
        pieces = re.split(r"\0(?! )", "\0".join(row))
        if len(pieces) == width:
            rows[place] = [piece.replace("\0", separator) for piece in pieces]
        elif ends_in_text:
            rows[place] = [*row[: width - 1], separator.join(row[width - 1 :])]
        else:
            left.append(place + 1)
            continue
        joined.append(place + 1)
    outcomes = {
        "The extra cells stand in columns of their own; check that no cell has shifted.": left,
        "They were taken for one text with the separator in it, and joined.": joined,
    }
    return [
        f"{len(found):,} of its rows, from row {found[0]:,} on, have more cells than the header. "
        + outcome
        for outcome, found in outcomes.items()
        if found
    ]
