"""Runs pyreadstat as a process of its own, because a damaged file can crash it.

The request comes pickled on standard input, and the answer leaves on standard output. Nothing of
CEDL is imported, so that the process starts quickly.
"""

import io
import pickle
import sys
from typing import Any

import pyreadstat


def load(
    reader: str, data: bytes, encoding: str | None, rows: int, cells: int, size: int
) -> dict[str, Any]:
    """The file's dictionary and values. Reading stops once past one of the three limits."""

    def read(**options: Any) -> Any:
        options |= {"output_format": "dict", "encoding": encoding, "user_missing": True}
        return getattr(pyreadstat, reader)(io.BytesIO(data), **options)

    about = read(metadataonly=True)[1]
    rows = min(rows, cells // max(about.number_columns, 1))
    # Compressed rows show their size only as they are read, so a large file is read in parts.
    step = max(1, min(rows + 1, size // (sum(about.variable_storage_width.values()) or 1)))
    values: dict[str, list[Any]] = {name: [] for name in about.column_names}
    done = length = 0
    while max(done, about.number_rows or 0) <= rows and length <= size:
        part = read(row_offset=done, row_limit=step)[0]
        for name, column in part.items():
            length += sum(len(cell) for cell in column if isinstance(cell, str))
            values[name].extend(column)
        done += (count := max(map(len, part.values()), default=0))
        if count < step or done == about.number_rows:
            break
    return {
        "values": values,
        "rows": max(done, about.number_rows or 0),
        "size": length,
        "questions": about.column_names_to_labels,
        "types": about.readstat_variable_types,
        "labels": about.variable_value_labels,
        "missing values": about.missing_user_values,
        "missing ranges": about.missing_ranges,
    }


if __name__ == "__main__":
    pickle.dump(load(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
