"""RIS, as databases and reference managers export it."""

from cedl_core.corpus.bibliography import Record, bibliography
from cedl_core.corpus.part import File, Layout, Part
from cedl_core.corpus.tagged import tagged_records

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


def read(file: File, layout: Layout) -> Part:
    records = tagged_records(file.text, "TY", r"([A-Z][A-Z0-9])(?:  -| -(?= |$))")
    return bibliography(map(_with_page_range, records), _FIELDS)


def _with_page_range(record: Record) -> Record:
    if any(record.get("SP", ())) and any(record.get("EP", ())):
        record["SP"] = [f"{record['SP'][0]}-{record.pop('EP')[0]}"]
    return record
