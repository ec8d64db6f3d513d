"""RIS, as databases and reference managers export it."""

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.bibliography import Record, bibliography
from cedl_core.corpus.readers.tagged import end_mark_notes, tagged_records

_FIELDS = {
    "title": "TI T1 CT BT",
    "abstract": "AB N2",
    "year": "PY Y1 DA",
    "authors": "AU A1",
    "journal": "JF T2 JO JA J2",
    "DOI": "DO DI",
    "keywords": "KW",
    "pages": "SP",
}
# A word processor turns spaces into no-break spaces, and hyphens into dashes.
_TAG = r"([A-Z][A-Z0-9])(?:[ \xa0]{2}[-–]|[ \xa0]-(?=\s|$))"
LISTS = {"AU", "A1", "A2", "A3", "A4", "KW"}
"""Their cells list names or keywords, with semicolons."""
_ONE_A_LINE = LISTS | {"UR", "L1", "L2", "L3", "L4"}  # EndNote tags only the first
_RUNNING_TEXT = {"TI", "T1", "AB", "N2"}


def read(file: File, layout: Layout) -> Part:
    records = tagged_records(file.text, "TY", _TAG, _wraps)
    notes = end_mark_notes(file.text, "TY")
    return bibliography(map(_with_lines, map(_with_page_range, records)), _FIELDS, notes)


def _wraps(tag: str) -> bool:
    return tag not in _ONE_A_LINE


def _with_lines(record: Record) -> Record:
    """A value may hold a semicolon itself, so a repeated tag also takes a new line in its cell."""
    for tag, values in record.items():
        if len(values) > 1 and tag not in LISTS:
            joiner = "\n" if tag in _RUNNING_TEXT else ";\n"
            record[tag] = [joiner.join(filter(None, values))]
    return record


def _with_page_range(record: Record) -> Record:
    if all(" ".join(record.get(tag, ())).isalnum() for tag in ("SP", "EP")):
        record["SP"] = [f"{record['SP'][0]}-{record.pop('EP')[0]}"]
    return record
