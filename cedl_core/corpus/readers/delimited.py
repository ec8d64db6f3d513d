"""CSV, TSV and their kin."""

import csv
import io
from dataclasses import replace

from cedl_core.corpus.grid import read_grid
from cedl_core.corpus.part import File, Layout, Part

csv.field_size_limit(2**31 - 1)


def read(file: File, layout: Layout) -> Part:
    separator = layout.separator or max(",;\t|", key=file.text.partition("\n")[0].count)
    rows = list(csv.reader(io.StringIO(file.text, newline=""), delimiter=separator))
    part = read_grid(rows, layout.header_row)
    return replace(part, layout=replace(part.layout, separator=separator))
