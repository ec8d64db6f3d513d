"""EndNote's tagged format (.enw)."""

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.bibliography import bibliography
from cedl_core.corpus.readers.tagged import tagged_records

_FIELDS = {
    "title": "%T",
    "abstract": "%X",
    "year": "%D",
    "authors": "%A",
    "journal": "%J %B",
    "DOI": "%R",
    "keywords": "%K",
    "pages": "%P",
}


def read(file: File, layout: Layout) -> Part:
    return bibliography(tagged_records(file.text, "%0", r"(%\S)(?: |$)"), _FIELDS)
