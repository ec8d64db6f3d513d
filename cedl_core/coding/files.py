"""Reads a codebook from a table, from our own workbook, or from REFI-QDA (.qdc or .qdpx)."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from cedl_core.coding.codebook import LEVEL_JOINER, Code, as_codebook, typed_codebook
from cedl_core.corpus import limits, read_list
from cedl_core.corpus.files import File, Layout
from cedl_core.corpus.formats import read_file
from cedl_core.corpus.model import quoted
from cedl_core.runtime.errors import CedlError

_HEADS = {
    "name": ("name", "code name", "label", "code label", "code", "theme", "category"),
    "description": ("description", "definition"),
    "parent": ("parent", "heading", "group", "net"),
}
_EXAMPLES = re.compile(r"examples?( ?\d+)?")
_OWN_SHEET, _REASON = "Codebook", re.compile(r"\(.*\)")


def read_codebook(path: str | Path) -> tuple[Code, ...]:
    path = Path(path).expanduser()
    try:
        limits.FILE_SIZE.check(path.stat().st_size / limits.MB)
        return codebook_from_bytes(path.name, path.read_bytes())
    except OSError as error:
        raise CedlError(f"The codebook {path} cannot be read: {error.strerror}.") from error


def codebook_from_bytes(name: str, data: bytes) -> tuple[Code, ...]:
    try:
        if not (codebook := as_codebook(_without_headings(_codes(name, data)))):
            raise CedlError("it has no codes.")
    except CedlError as error:
        raise CedlError(f"The codebook {name} cannot be used: {error}") from error
    return codebook


def _codes(name: str, data: bytes) -> Sequence[Code]:
    match Path(name).suffix.lower():
        case ".qdpx":
            return _of_xml(_project(data))
        case ".qdc" | ".qde" | ".xml":
            return _of_xml(data)
        case ".txt":
            return typed_codebook("\n".join(read_list(data)))
    parsed = read_file(File(name, data, Layout()))
    if _OWN_SHEET in parsed.layout.sheets:
        parsed = read_file(File(name, data, Layout(sheet=_OWN_SHEET, header_row=1)))
    elif not _columns(parsed.table)["name"]:  # A header of words above words is easily missed.
        parsed = read_file(File(name, data, Layout(header_row=1)))
    return _of_table(parsed.table)


def _without_headings(codes: Sequence[Code]) -> list[Code]:
    headings = {code.parent.strip().casefold() for code in codes if code.parent != code.name}
    return [code for code in codes if not code.name or code.name.strip().casefold() not in headings]


def _columns(table: pd.DataFrame) -> dict[str, list[str]]:
    heads = {name.strip().casefold().replace("_", " "): name for name in table}
    found = {role: [heads[n] for n in names if n in heads][:1] for role, names in _HEADS.items()}
    return found | {"examples": [heads[head] for head in heads if _EXAMPLES.fullmatch(head)]}


def _of_table(table: pd.DataFrame) -> list[Code]:
    columns = _columns(table)
    if not columns["name"]:
        raise CedlError(
            f"it has no column “name”. Its columns are {quoted(list(table))}. Give it the columns "
            "name and, if you like, description, examples and parent."
        )
    if {"Cluster", "Label", "Phrases"} <= set(table):  # Below our codes come totals and notes.
        table = table[table["Cluster"].str.fullmatch(r"\d+").cummin()]
        table = table.sort_values("Cluster", key=lambda numbers: numbers.astype(int))
    codes = []
    for row in table.to_dict("records"):
        name, description, parent = ("".join(row[c] for c in columns[role]) for role in _HEADS)
        cells = [row[column] for column in columns["examples"]]
        examples = split_examples(cells[0]) if len(cells) == 1 else tuple(cells)
        if any(row.values()):
            codes.append(Code(name, description, examples, parent))
    return codes


def codebook_table(codebook: Iterable[Code]) -> pd.DataFrame:
    """As `read_codebook` reads it, with an example a line."""
    rows = [(c.name, c.description, joined_examples(c.examples), c.parent) for c in codebook]
    return pd.DataFrame(rows, columns=["name", "description", "examples", "parent"], dtype="str")


def joined_examples(examples: Sequence[str]) -> str:
    joined = "\n".join(" ".join(each.split()) for each in examples)
    return joined + "\n" * (len(split_examples(joined)) > len(examples) > 0)


def split_examples(cell: str) -> tuple[str, ...]:
    """At line breaks or, if it has none, at bars or else at semicolons."""
    return tuple(cell.split(next((mark for mark in "\n|" if mark in cell), ";")))


def _project(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                if entry.filename.lower().endswith(".qde"):
                    limits.FILE_SIZE.check(entry.file_size / limits.MB)
                    return archive.read(entry)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise CedlError("it is damaged or locked. Export it again.") from error
    raise CedlError("it holds no REFI-QDA project file (.qde).")


def _of_xml(data: bytes) -> list[Code]:
    limits.ELEMENTS.check(data.count(b"</") + data.count(b"/>"))
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise CedlError(f"it is not plain, well-formed XML ({error}).") from error
    found = [code for codes in root.iterfind(".//{*}Codes") for code in _below(codes, ())]
    if root.get("origin", "").startswith("CEDL"):  # Ours also mark sentiment and rows with no code.
        return [c for c in found if c.parent != "Sentiment" and not _REASON.fullmatch(c.name)]
    return found


def _below(element: Element, path: tuple[str, ...]) -> Iterator[Code]:
    """Only the codes with none below them. Deeper headings are joined into one."""
    if len(path) > 20:
        raise CedlError("its codes are nested more than 20 deep.")
    for code in element.iterfind("{*}Code"):
        name = code.get("name", "")
        if code.find("{*}Code") is not None:
            yield from _below(code, (*path, name))
        elif code.get("isCodable") not in ("false", "0"):
            yield Code(name, code.findtext("{*}Description", ""), parent=LEVEL_JOINER.join(path))
