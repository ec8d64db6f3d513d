"""PubMed's MEDLINE format (.nbib)."""

import re

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.bibliography import bibliography
from cedl_core.corpus.readers.tagged import tagged_records

_FIELDS = {
    "title": "TI BTI TT",
    "abstract": "AB OAB",
    "year": "DP",
    "authors": "FAU AU CN",
    "journal": "JT TA",
    "DOI": "LID AID",
    "keywords": "OT MH",
    "pages": "PG",
}


def read(file: File, layout: Layout) -> Part:
    unwrapped = re.sub(r" ?\n {4,}", " ", file.text)
    return bibliography(tagged_records(unwrapped, "PMID", r"(?=.{4}-)([A-Z]{2,4}) *-"), _FIELDS)
