"""Web of Science's tab-delimited export, in which a quotation mark is only a character."""

from dataclasses import replace

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.bibliography import bibliography
from cedl_core.corpus.readers.wos_plain import FIELDS


def read(file: File, layout: Layout) -> Part:
    rows = (line.lstrip("\ufeff").split("\t") for line in file.text.split("\n") if line.strip())
    header = next(rows)
    records = (
        {tag: [cell.strip()] for tag, cell in zip(header, row, strict=False)}
        for row in rows
        if row != header
    )
    part = bibliography(records, FIELDS)
    present = {"", *part.table, *part.field_names.values()}
    blank = {tag: "" for tag in header if tag not in present}
    return replace(part, table=part.table.assign(**blank))
