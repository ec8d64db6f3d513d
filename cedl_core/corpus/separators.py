"""Find the character that separates the cells of a delimited file."""

import csv
import io
import re
from itertools import islice
from statistics import mode

from cedl_core.corpus.column_names import is_known
from cedl_core.corpus.header import ROWS_LOOKED_AT, Row, filled

_CANDIDATES = "\t;|,"  # of two that fit alike, the one that is rarer in prose wins
_SYMBOL = re.compile(r"""[^\w\s,;|"'’.?!()&/-]""")
_NEVER_IN_NAMES = re.compile(r"[\^~¦§¬\x01-\x08]")
_SAMPLE = 300_000

# One cell may hold a whole book. The limit is the csv module's, and so the whole program's.
csv.field_size_limit(2**31 - 1)


def find_separator(text: str) -> str | None:
    """None for a single column, whose commas are punctuation."""
    fits = {separator: _fit(_first_rows(text, separator), separator) for separator in _CANDIDATES}
    for symbol in list(dict.fromkeys(_SYMBOL.findall(text[:1000])))[:10]:
        if _cuts_every_row(rows := _first_rows(text, symbol), symbol):
            fits[symbol] = _fit(rows, symbol)
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] else None


def is_table(text: str) -> bool:
    """Whether a file that might be prose is beyond doubt a table."""
    separator = find_separator(text)
    rows = _first_rows(text, separator) if separator else []
    width, share = _usual_width(rows)
    if len(rows) < 2 or share < 0.9:
        return False
    header = next(row for row in rows if len(row) == width)
    if separator == "\t" and len(filled(header)) > 1 and header is rows[0]:
        return True
    return not _is_prose(header) and sum(map(is_known, header)) >= min(2, width - 1)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator)
    rows = list(islice(filter(filled, reader), ROWS_LOOKED_AT))
    return rows[:-1] if len(text) > _SAMPLE and len(rows) > 2 else rows


def _cuts_every_row(rows: list[list[str]], symbol: str) -> bool:
    """Any other mark separates cells if it does so throughout, starting with a header."""
    width, share = _usual_width(rows)
    if share < 0.9 or len(rows) < 3:
        return False
    header = next(row for row in rows if len(row) == width)
    if any(cell != cell.strip() for cell in header):
        return False
    is_plain_mark = header is rows[0] and bool(_NEVER_IN_NAMES.match(symbol))
    return is_plain_mark or sum(map(is_known, header)) > 1


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it from the first on."""
    widths = [len(row) for row in rows]
    if max(widths, default=0) < 2:
        return 0, 0
    width = mode(width for width in widths if width > 1)
    start = widths.index(width)
    titles = start if start < len(widths) - 1 and start <= 30 else 0
    return width, widths.count(width) / (len(widths) - titles)


def _fit(rows: list[list[str]], separator: str) -> float:
    width, share = _usual_width(rows)
    if not width:
        return 0
    if separator in ",;":
        first = next(row for row in rows if len(row) > 1)
        if _is_prose(first) and not _is_spaced_header(first, share if first is rows[0] else 0):
            return 0
    known = max(sum(map(is_known, row)) for row in rows[:10] if len(row) > 1 or row is rows[0])
    if len(rows[0]) > 1 and (share >= 0.5 or known):
        return 1 + share + (known > 1) + (len(rows[0]) == width)
    return share + 2 * (known > 1) if share >= 0.8 and len(rows) > 2 else 0


def _is_prose(row: Row) -> bool:
    return all(cell.startswith(" ") for cell in row[1:] if cell) and any(row[1:])


def _is_spaced_header(row: Row, share: float) -> bool:
    is_terse = all(len(cell.split()) <= 3 for cell in row)
    return is_terse and (share > 0.95 or sum(map(is_known, row)) > len(row) / 2)
