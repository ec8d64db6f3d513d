"""Tell a file's format, by its content first and then by its name, and hand it to its reader."""

from importlib import import_module

from cedl_core.corpus.part import File, Layout, Part
from cedl_core.errors import CedlError

# Each module in readers/ has `read(file, layout)`, and is imported when it is first needed.
_READERS = {
    "csv": "delimited",
    "tsv": "delimited",
    "xlsx": "workbook",
    "json": "json_records",
    "jsonl": "json_records",
    "txt": "plain_text",
}
_SUFFIXES = {name: name for name in _READERS} | {"ndjson": "jsonl"}

FILE_TYPES = (*_SUFFIXES, "zip", "gz")


def read_file(file: File, layout: Layout) -> tuple[str, Part]:
    if not file.data.strip():
        raise CedlError("it is empty.")
    format = _SUFFIXES.get(file.suffix, "txt")
    reader = import_module(f"cedl_core.corpus.readers.{_READERS[format]}")
    return format, reader.read(file, layout)
