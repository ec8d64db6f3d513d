"""SPSS and Stata. A cell holds its value's label, and a variable's label is its question."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import pyreadstat

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, ParsedFile
from cedl_core.corpus.tables.cells import cell_text, fresh_names, table_from_columns
from cedl_core.runtime.errors import CedlError


def read_spss(file: File) -> ParsedFile:
    return _read(file, pyreadstat.read_sav, "SPSS")


def read_stata(file: File) -> ParsedFile:
    return _read(file, pyreadstat.read_dta, "Stata")


def _read(file: File, reader: Callable[..., Any], program: str) -> ParsedFile:
    def load(**options: Any) -> Any:
        stream, encoding = io.BytesIO(file.data), file.layout.encoding
        return reader(stream, output_format="dict", encoding=encoding, user_missing=True, **options)

    try:
        about = load(metadataonly=True)[1]
        values = _values(load, about)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as e:
        raise CedlError(
            f"it is a damaged {program} file, or in another encoding ({e}). "
            "Save it again, or set the encoding."
        ) from e
    columns, labelled = {}, []
    for name, cells in values.items():
        labels = about.variable_value_labels.get(name, {})
        missing = set(filter(partial(_is_missing, about, name), set(cells)))
        columns[name] = [labels.get(v) or ("" if v in missing else cell_text(v)) for v in cells]
        answers = set(cells) - missing
        if answers and answers <= labels.keys():
            labelled.append(name)
        elif answers & labels.keys() and not any(isinstance(v, str) for v in answers):
            # A scale with labels only at its ends is of no use without its numbers.
            (numbers,) = fresh_names([f"{name} (number)"], values).values()
            columns[numbers] = ["" if v in missing else cell_text(v) for v in cells]
    return ParsedFile(
        table_from_columns(columns),
        questions={n: q for n, q in about.column_names_to_labels.items() if q and q != n},
        closed_questions=tuple(labelled),
    )


def _values(load: Callable[..., Any], about: Any) -> dict[str, list[Any]]:
    """Compressed rows show their size only as they are read, so a large file is read in parts."""
    limits.check_shape(about.number_rows or 0, about.number_columns)
    width = sum(about.variable_storage_width.values()) or 1
    most = min(limits.ROWS.most + 1, limits.CELLS.most // max(about.number_columns, 1) + 1)
    step = max(1, min(most, limits.UNPACKED_SIZE.most * limits.MB // width))
    values: dict[str, list[Any]] = {name: [] for name in about.column_names}
    rows = size = 0
    while True:
        part = load(row_offset=rows, row_limit=step)[0]
        count = max(map(len, part.values()), default=0)
        for name, cells in part.items():
            size += sum(len(cell) for cell in cells if isinstance(cell, str))
            values[name].extend(cells)
        rows += count
        limits.check_shape(rows, len(values))
        limits.UNPACKED_SIZE.check(size / limits.MB)
        if count < step or rows == about.number_rows:
            return values


def _is_missing(about: Any, name: str, value: Any) -> bool:
    if value is None or value != value or value in about.missing_user_values.get(name, ()):
        return True
    ranges = about.missing_ranges.get(name, ())
    return any(type(r["lo"]) is type(value) and r["lo"] <= value <= r["hi"] for r in ranges)
