"""Web of Science's plain text export."""

from cedl_core.corpus.bibliography import Record, bibliography
from cedl_core.corpus.part import File, Layout, Part
from cedl_core.corpus.tagged import tagged_records

FIELDS = {
    "title": "TI",
    "abstract": "AB",
    "year": "PY EA",
    "authors": "AU",
    "journal": "SO",
    "DOI": "DI",
    "keywords": "DE ID",
    "pages": "BP",
}
_ONE_A_LINE = {"AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"}


def read(file: File, layout: Layout) -> Part:
    records = tagged_records(file.text, "PT", r"([A-Z][A-Z0-9])(?: |$)")
    return bibliography(map(_unwrapped, records), FIELDS)


def _unwrapped(record: Record) -> Record:
    return {tag: v if tag in _ONE_A_LINE else [" ".join(v)] for tag, v in record.items()}
