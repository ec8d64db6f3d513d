"""SPSS and Stata. A cell holds its value's label, and a variable's label is its question."""

import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, ParsedFile
from cedl_core.corpus.tables.cells import cell_text, fresh_names, table_from_columns
from cedl_core.runtime.errors import CedlError

_PROCESS = Path(__file__).with_name("readstat_process.py")
_MOST_SECONDS = 600


def read_spss(file: File) -> ParsedFile:
    return _as_table(_load(file, "read_sav", "SPSS"))


def read_stata(file: File) -> ParsedFile:
    return _as_table(_load(file, "read_dta", "Stata"))


def _load(file: File, reader: str, program: str) -> dict[str, Any]:
    most = limits.ROWS.most, limits.CELLS.most, limits.UNPACKED_SIZE.most * limits.MB
    request = pickle.dumps((reader, file.data, file.layout.encoding, *most))
    try:
        done = subprocess.run(
            [sys.executable, "-P", _PROCESS],
            input=request,
            capture_output=True,
            check=True,
            timeout=_MOST_SECONDS,
        )
    except subprocess.SubprocessError as error:
        raise CedlError(
            f"it is a damaged {program} file, or in another encoding than it says. "
            "Save it again, or set the encoding."
        ) from error
    loaded = pickle.loads(done.stdout)
    limits.check_shape(loaded["rows"], len(loaded["values"]))
    limits.UNPACKED_SIZE.check(loaded["size"] / limits.MB)
    return loaded


def _as_table(loaded: dict[str, Any]) -> ParsedFile:
    columns, labelled = {}, []
    for name, cells in loaded["values"].items():
        labels = loaded["labels"].get(name, {})
        missing = {value for value in set(cells) if _is_missing(loaded, name, value)}
        shown = _single_precision if loaded["types"].get(name) == "float" else cell_text
        plain = ["" if value in missing else shown(value) for value in cells]
        columns[name] = [labels.get(v) or text for v, text in zip(cells, plain, strict=True)]
        answers = set(cells) - missing
        if answers and answers <= labels.keys():
            labelled.append(name)
        elif answers & labels.keys() and not any(isinstance(v, str) for v in answers):
            # A scale with labels only at its ends is of no use without its numbers.
            (numbers,) = fresh_names([f"{name} (number)"], loaded["values"]).values()
            columns[numbers] = plain
    if len(set(map(len, columns.values()))) > 1 or not all(map(bool, columns)):
        raise CedlError("it is damaged: a variable has no name of its own. Save it again.")
    return ParsedFile(
        table_from_columns(columns),
        questions={
            name: each for name, each in loaded["questions"].items() if each and each != name
        },
        closed_questions=tuple(labelled),
    )


def _single_precision(value: Any) -> str:
    """Stata's usual number type holds 5.1 as 5.099999904632568."""
    return cell_text(float(str(np.float32(value))) if isinstance(value, float) else value)


def _is_missing(loaded: dict[str, Any], name: str, value: Any) -> bool:
    if value is None or value != value or value in loaded["missing values"].get(name, ()):
        return True
    ranges = loaded["missing ranges"].get(name, ())
    return any(type(r["lo"]) is type(value) and r["lo"] <= value <= r["hi"] for r in ranges)
