"""The cells of a workbook that show something other than their value: 02135, 15%, a formula.

calamine gives values alone, so these are looked up in the workbook's own XML. Excel's number
formats are applied for padding, percentages, amounts, times and months. Under any other, such as
a fraction, the cell keeps its value.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from lxml import etree

Cell = tuple[int, int, str]
"""Row and column, counted from 0, and the text."""

_OPENING, _PLACE = rb"<(?:\w+:)?c(?=\s)", rb"""[^>]*?\sr=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>"""
FILLED_CELL = re.compile(_OPENING + _PLACE)
_CONTENT = re.compile(
    rb"\s*(?:<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</[^>]*>))?\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_STYLE = re.compile(rb"""\ss=["'](\d+)""")
_TYPE = re.compile(rb"""\st=["'](\w+)""")
_NUMBER = re.compile(r"-?\d+\.?\d*(?:[eE][-+]?\d+)?")
# The built-in formats that are applied (ECMA-376, 18.8.30).
_BUILT_IN = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "17": "mmm-yy",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "20": "h:mm",
    "21": "h:mm:ss",
    **dict.fromkeys(("37", "38"), "#,##0 ;(#,##0)"),
    **dict.fromkeys(("39", "40"), "#,##0.00;(#,##0.00)"),
    "45": "mm:ss",
    "46": "[h]:mm:ss",
}
_LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'
_DIGITS = r"[0#?][0#?,]*(?:\.[0#?]+)?|\.[0#?]+"
_TOKEN = re.compile(rf"{_LITERAL}|AM/PM|y+|m+|h+|s+|{_DIGITS}|.", re.IGNORECASE)
_TIME_UNIT = re.compile(r"y+|m+|h+|s+|\[(?:h+|m+|s+)\]")
# A day keeps the form 2024-03-04, which no reader can mistake. 1.23E+16 would lose an id's digits.
# Then come fractions, numbers in thousands and parts of a second.
_LEFT_AS_VALUE = re.compile(r"d|e[-+]|general|^@?$|[0#?]/|[0#],(?![0#?])|s\.0", re.IGNORECASE)
_MONTHS = "January February March April May June July August September October November December"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def displayed_cells(data: bytes, sheet: str) -> Iterator[Cell]:
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" in archive.namelist():
            yield from _excel_cells(archive, sheet)
        elif "content.xml" in archive.namelist():
            yield from _open_document_cells(archive, sheet)


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _excel_cells(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    book = _parsed(archive, "xl/workbook.xml")
    from_1904 = any(e.get("date1904") in ("1", "true") for e in book.iter("{*}workbookPr"))
    formats = _number_formats(_parsed(archive, "xl/styles.xml"))
    xml = _sheet_xml(archive, book, sheet)
    # Most cells are plain, and are passed over by the pattern itself.
    styled = rb"""[^>]*\ss=["'](?:%b)["']""" % "|".join(map(str, formats)).encode()
    formula_or_long = rb"[^>]*>\s*<(?:\w+:)?(?:f\b|v>\d{16})"
    for cell in re.finditer(rb"%b(?=%b|%b)%b" % (_OPENING, styled, formula_or_long, _PLACE), xml):
        kind = found[1] if (found := _TYPE.search(cell[0])) else b"n"
        if kind in (b"n", b"e") and (content := _CONTENT.match(xml, cell.end())):
            formula, value = (each.decode(errors="replace") for each in content.groups(b""))
            code = formats.get(int(style[1])) if (style := _STYLE.search(cell[0])) else None
            text = _typed(formula, value) or _shown(value, code, from_1904)
            if text:
                yield int(cell[2]) - 1, column_number(cell[1]) - 1, text


def _typed(formula: str, value: str) -> str:
    """An answer such as “- too slow”, which Excel took for a formula and could not work out."""
    has_sign = formula.startswith(("-", "+", "@"))
    if formula and (value in ("", "#NAME?") or (has_sign and value.startswith("#"))):
        return "=" * (not has_sign) + html.unescape(formula)
    return ""


@lru_cache(maxsize=4096)
def _shown(value: str, code: str | None, from_1904: bool) -> str:
    """The value under a number format, or "" where it is best left as it is."""
    if len(value) > 15 and value.isdigit() and code in (None, "0"):
        return value  # an id with more digits than a float holds
    if not code or not _NUMBER.fullmatch(value) or re.search(r"\[[<>=]", code):
        return ""
    # A code has up to three sections: for positive numbers, for negative ones and for zero.
    sections = re.findall(rf"((?:{_LITERAL}|[^;])*);", f"{code};")
    number = Decimal(f"{float(value):.15g}")
    if number < 0 and len(sections) > 1:
        number, sections = -number, sections[1:]
    tokens = _TOKEN.findall(sections[2 if number == 0 and len(sections) > 2 else 0])
    try:
        if any(_TIME_UNIT.fullmatch(token.lower()) for token in tokens):
            return _as_time(number, tokens, from_1904).strip() if number >= 0 else ""
        return _as_number(number, tokens).strip()
    except ArithmeticError:  # too large for a date, or for the decimals asked for
        return ""


def _as_number(number: Decimal, tokens: list[str]) -> str:
    """The digits fill the placeholders from the right, so that 000-0000 works as well as 0.00."""
    places = [at for at, token in enumerate(tokens) if re.match(_DIGITS, token)]
    whole, _, fraction = "".join(tokens[at] for at in places).partition(".")
    number *= 100 ** tokens.count("%")
    number = number.quantize(Decimal(10) ** -len(fraction), ROUND_HALF_UP)
    digits, _, decimals = format(abs(number), ",f" if "," in whole else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    digits = digits.lstrip("0").zfill(whole.count("0")) + f".{decimals}".rstrip(".")
    shown = list(map(_literal, tokens))
    for at in reversed(places):
        start = 0 if at == places[0] else -len(tokens[at])
        digits, shown[at] = digits[:start], digits[start:]
    return "-" * (number < 0) + "".join(shown)


def _as_time(days: Decimal, tokens: list[str], from_1904: bool) -> str:
    seconds = round(days * 86_400)
    time = (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)) + timedelta(0, seconds)
    codes = [token.lower() for token in tokens]
    has_clock = any(code.strip("[]") in ("h", "hh", "s", "ss") for code in codes)
    if not has_clock and days < 1:
        return ""
    month = _MONTHS.split()[time.month - 1]
    names = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "yy": f"{time:%y}"}
    names["am/pm"] = "AM" if time.hour < 12 else "PM"
    numbers = {
        "y": time.year,
        "m": time.minute if has_clock else time.month,
        "h": (time.hour % 12 or 12) if "am/pm" in codes else time.hour,
        "s": time.second,
        "[h": seconds // 3600,
        "[m": seconds // 60,
        "[s": seconds,
    }

    def shown(token: str, code: str) -> str:
        if code in names or not _TIME_UNIT.fullmatch(code):
            return names.get(code) or _literal(token)
        unit = code[:2] if code[0] == "[" else code[0]
        return str(numbers[unit]).zfill(len(code.strip("[]")))

    return "".join(map(shown, tokens, codes))


def _literal(token: str) -> str:
    """What a token prints as it stands. Colours and padding print nothing, and [$€-407] is €."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.removeprefix("\\").strip('"')


def _number_formats(styles: Any) -> dict[int, str]:
    """The format code of each style that changes how a number looks."""
    codes = _BUILT_IN | {e.get("numFmtId"): e.get("formatCode") for e in styles.iter("{*}numFmt")}
    used = (codes.get(style.get("numFmtId")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        style: code
        for style, code in enumerate(used)
        if code and not _LEFT_AS_VALUE.search(re.sub(_LITERAL, "", code))
    }


def _sheet_xml(archive: zipfile.ZipFile, book: Any, sheet: str) -> bytes:
    entries = [entry for entry in book.iter("{*}sheet") if entry.get("name") == sheet]
    ids = [value for entry in entries for key, value in entry.items() if key.endswith("}id")]
    for link in _parsed(archive, "xl/_rels/workbook.xml.rels"):
        path = "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/")
        # Only those in worksheets/ were held to the limits on a sheet's extent.
        if link.get("Id") in ids and "worksheets/" in path and path in archive.namelist():
            return archive.read(path)
    return b""


def _parsed(archive: zipfile.ZipFile, name: str) -> Any:
    xml = archive.read(name) if name in archive.namelist() else b"<none/>"
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _open_document_cells(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    """OpenDocument stores what each cell shows."""
    first = 0
    with archive.open("content.xml") as xml:
        for _, row in etree.iterparse(xml, tag=f"{_TABLE}table-row", resolve_entities=False):
            if any(table.get(f"{_TABLE}name") == sheet for table in row.iterancestors()):
                rows = range(first, first + int(row.get(f"{_TABLE}number-rows-repeated", 1)))
                yield from ((r, column, text) for column, text in _figures(row) for r in rows)
                first = rows.stop
            row.clear()


def _figures(row: Any) -> Iterator[tuple[int, str]]:
    first = 0
    for cell in row:
        columns = range(first, first + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        first = columns.stop
        if cell.get(f"{_OFFICE}value-type") in ("float", "percentage", "currency", "time"):
            text = "".join(piece for p in cell.iterfind("{*}p") for piece in p.itertext())
            if text.strip("#") and "E+" not in text:
                yield from ((column, text) for column in columns)
