"""CSV, TSV and other delimited text: finding the separator, and mending broken rows."""

import csv
import io
import re
from bisect import bisect_left
from itertools import islice
from statistics import mode
from typing import Any

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, Layout, ParsedFile, has_lines
from cedl_core.corpus.tables.cells import Row, filled, is_figure
from cedl_core.corpus.tables.column_names import BODY, head_word, is_known
from cedl_core.corpus.tables.grid import ROWS_LOOKED_AT, locate_header, read_grid
from cedl_core.runtime.errors import CedlError

_CANDIDATES = "\t;|,"  # of two that fit alike, the one that is rarer in prose wins
_SYMBOL = re.compile(r"""[^\w\s,;|"'’.?!()&/-]""")
_NEVER_IN_NAMES = re.compile(r"[\^~¦§¬\x01-\x08]")
_ANY_SEPARATOR = re.compile(r"""[^\w\s"'’.?!()&/-]""")
_SAMPLE = 300_000

# One cell may hold a whole book. The limit is the csv module's, and so the whole program's.
csv.field_size_limit(2**31 - 1)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_CODE = re.compile(r"(?=\D*\d)[\w#-]{1,40}")
_NO_SEPARATOR = "\x1f"
_MOST_OPEN_QUOTES = 10


def read(file: File) -> ParsedFile:
    text = file.text.removesuffix("\x1a")
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    separator = _chosen(file.layout.separator) or (hint[1] if hint else find_separator(text))
    rows, notes = _rows(text, separator or _NO_SEPARATOR)
    start, has_header = locate_header(rows, file.layout.header_row)
    if has_header and separator:
        notes += _mend_long_rows(rows, start, separator)
        if not text.endswith("\n") and _ends_short(rows[start:]):
            notes.append("its last row has too few cells. The file may have been cut short.")
    return read_grid(rows, Layout(header_row=file.layout.header_row, separator=separator), notes)


def find_separator(text: str) -> str | None:
    """None for a single column, whose commas are punctuation."""
    present = [separator for separator in _CANDIDATES if separator in text]
    fits = {separator: _fit(_first_rows(text, separator), separator) for separator in present}
    for symbol in list(dict.fromkeys(_SYMBOL.findall(text[:1000])))[:10]:
        if _cuts_every_row(rows := _first_rows(text, symbol), symbol):
            fits[symbol] = _fit(rows, symbol)
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] else None


def is_table(text: str) -> bool:
    """Whether a file that might be prose is beyond doubt a table."""
    if not has_lines(text) or ("\t" not in text and not _may_name_columns(text)):
        return False
    separator = find_separator(text)
    rows = _first_rows(text, separator) if separator else []
    header, share = _usual_row(rows)
    if len(rows) < 2 or share < 0.9:
        return False
    if separator == "\t" and len(filled(header)) > 1 and header is rows[0]:
        return True
    return not _is_prose(header) and sum(map(is_known, header)) >= min(2, len(header) - 1)


def _may_name_columns(text: str) -> bool:
    """A quick test, which spares most prose the search for a separator."""
    lines = (line[:2000] for line in text[:_SAMPLE].split("\n", ROWS_LOOKED_AT)[:ROWS_LOOKED_AT])
    cells = (cell for line in lines if len(row := _ANY_SEPARATOR.split(line)) > 1 for cell in row)
    return any(is_known(cell) for cell in cells if cell.count(" ") < 6)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator)
    rows = list(islice(filter(filled, reader), ROWS_LOOKED_AT))
    return rows[:-1] if len(text) > _SAMPLE and len(rows) > 2 else rows


def _cuts_every_row(rows: list[list[str]], symbol: str) -> bool:
    """Whether an unusual symbol splits a header and nearly every row into equally many cells."""
    header, share = _usual_row(rows)
    if share < 0.9 or len(rows) < 3:
        return False
    if any(cell != cell.strip() for cell in header):
        return False
    is_plain_mark = header is rows[0] and bool(_NEVER_IN_NAMES.match(symbol))
    return is_plain_mark or sum(map(is_known, header)) > 1


def _usual_row(rows: list[list[str]]) -> tuple[Row, float]:
    """The first row with the commonest number of cells, and the share of such rows from it on."""
    widths = [len(row) for row in rows]
    if max(widths, default=0) < 2:
        return (), 0
    width = mode(width for width in widths if width > 1)
    start = widths.index(width)
    titles = start if start < len(widths) - 1 and start <= 30 else 0
    return rows[start], widths.count(width) / (len(widths) - titles)


def _fit(rows: list[list[str]], separator: str) -> float:
    header, share = _usual_row(rows)
    if not header:
        return 0
    if separator in ",;":
        first = next(row for row in rows if len(row) > 1)
        if _is_prose(first) and not _is_spaced_header(first, share if first is rows[0] else 0):
            return 0
    known = max(sum(map(is_known, row)) for row in rows[:10] if len(row) > 1 or row is rows[0])
    if len(rows[0]) > 1 and (share >= 0.5 or known):
        return 1 + share + (known > 1) + (header is rows[0])
    return share + 2 * (known > 1) if share >= 0.8 and len(rows) > 2 else 0


def _is_prose(row: Row) -> bool:
    return all(cell.startswith(" ") for cell in row[1:] if cell) and any(row[1:])


def _is_spaced_header(row: Row, share: float) -> bool:
    is_terse = all(len(cell.split()) <= 3 for cell in row)
    return is_terse and (share > 0.95 or sum(map(is_known, row)) > len(row) / 2)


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
        rest = (lines[place] + "\n" for place in range(start, len(lines)))
        reader = csv.reader(rest, strict=True, **dialect)
        try:
            for row in islice(reader, limits.ROWS.most + 2):
                if start + reader.line_num > done + 1:
                    spans[len(rows)] = range(done, start + reader.line_num)
                rows.append(tuple(row))  # unlike a list, the garbage collector soon ignores it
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
    whole_rows = list(islice(plain, ROWS_LOOKED_AT))
    width = mode(map(len, whole_rows)) if whole_rows else 0
    if width < 2:
        return {}
    freed = {}
    for place, span in spans.items():
        inside = [lines[line] for line in span if lines[line].strip()]
        if any(line.count(separator) < width - 1 for line in inside):
            continue
        found = [_split_loosely(line, separator) for line in inside]
        keys = [column for column in range(width) if _holds_keys(whole_rows[1:] or found, column)]
        # Prose has no tabs. Its commas can mimic a row or so, but not rows with their ids.
        if separator != "\t" and (not keys or len(inside) * width <= 4):
            continue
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
