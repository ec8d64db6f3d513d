"""Turn rows of cells, from a sheet or a delimited file, into a table with a header."""

from collections.abc import Sequence
from itertools import zip_longest

from cedl_core.corpus import limits
from cedl_core.corpus.part import Layout, Part
from cedl_core.corpus.tables import table_from_columns, unique_names
from cedl_core.errors import CedlError


def read_grid(rows: Sequence[Sequence[str]], header_row: int | None) -> Part:
    header_row = 1 if header_row is None else header_row
    body = rows[header_row:]
    if not body:
        raise CedlError("it has a header but no rows.")
    header = rows[header_row - 1] if header_row else []
    limits.check_shape(len(body), max(map(len, rows)))
    columns = list(zip_longest(header, *body, fillvalue=""))
    names = unique_names(column[0] for column in columns)
    table = table_from_columns({n: list(c[1:]) for n, c in zip(names, columns, strict=True)})
    return Part(table, layout=Layout(header_row=header_row))
