"""Web of Science's plain text export."""

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.bibliography import bibliography
from cedl_core.corpus.readers.tagged import end_mark_notes, tagged_records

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
    records = tagged_records(file.text, "PT", r"([A-Z][A-Z0-9])(?: |$)", _wraps)
    return bibliography(records, FIELDS, end_mark_notes(file.text, "PT"))


def _wraps(tag: str) -> bool:
    return tag not in _ONE_A_LINE
