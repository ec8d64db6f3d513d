"""Read a corpus from paths, uploads, pasted lines or a list of texts."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cedl_core.corpus.archives import Unpacker
from cedl_core.corpus.assembly import assemble, some_of
from cedl_core.corpus.files import File, Layout, ParsedFile, decode, documents, filled_lines
from cedl_core.corpus.formats import read_file
from cedl_core.corpus.limits import ROWS, LimitError
from cedl_core.corpus.model import Corpus
from cedl_core.corpus.tables.cells import cell_text
from cedl_core.runtime.errors import CedlError
from cedl_core.workers import each_result

PathLike = str | os.PathLike[str]


def read_corpus(
    *paths: PathLike | Iterable[PathLike],
    text: str | Sequence[str] | None = None,
    truth: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    lines: bool | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read files and folders into one corpus. Whatever is left at None is detected.

    `header_row` counts from 1, and 0 means that there is no header. `lines` says whether each
    line of a text file is a document.
    """
    listed = [
        Path(path).expanduser()
        for given in paths
        for path in ([given] if isinstance(given, str | os.PathLike) else given)
    ]
    unpacker = Unpacker()
    files = (file for path in listed for file in unpacker.path(path))
    layout = Layout(sheet, header_row, separator, lines, encoding=encoding)
    return _read([path.resolve().name for path in listed], files, unpacker, layout, text, truth)


def read_uploads(
    files: Sequence[tuple[str, bytes]],
    text: str | Sequence[str] | None = None,
    truth: str | None = None,
    **layout: Any,
) -> Corpus:
    """As `read_corpus`, for pairs of a file's name and its content."""
    unpacker = Unpacker()
    unpacked = (file for name, data in files for file in unpacker.upload(name, data))
    return _read([name for name, _ in files], unpacked, unpacker, Layout(**layout), text, truth)


def corpus_from_texts(texts: Iterable[str], name: str = "texts") -> Corpus:
    parsed = documents([cell_text(text) for text in texts])
    if parsed.table.empty:
        raise CedlError("There is no text. Give at least one document.")
    return assemble(name, [parsed])


def corpus_from_lines(text: str) -> Corpus:
    """One document for each line that is not blank."""
    return corpus_from_texts(filled_lines(text), "pasted lines")


def read_list(data: bytes) -> tuple[str, ...]:
    """A stop list or phrase list: one entry a line, each once."""
    try:
        return tuple(dict.fromkeys(filled_lines(decode(data).text)))
    except CedlError as error:
        raise CedlError("The list is not a text file. Save it with one entry a line.") from error


def _read(
    names: Sequence[str],
    files: Iterator[File],
    unpacker: Unpacker,
    layout: Layout,
    text: str | Sequence[str] | None,
    truth: str | None,
) -> Corpus:
    if not names:
        raise CedlError("No file was given. Choose at least one file or folder.")
    name = some_of(names)
    try:
        # Everything is unpacked first, so that too much of it is refused before any is parsed.
        unpacked = deque(files)
    except LimitError as error:
        raise LimitError(f"{unpacker.current} cannot be read: {error}") from None
    if layout.lines is None and len(unpacked) > 1:
        layout = replace(layout, lines=False)
    faults = unpacker.faults
    parsed = list(_parse_all(unpacked, layout, faults))
    if not parsed:
        causes = [f"{file} cannot be read: {fault}" for file, fault in faults[:5]]
        raise CedlError(" ".join(causes) or f"{name} holds no files.")
    notes = [f"{file} was left out: {fault}" for file, fault in faults]
    with _naming(name):
        corpus = assemble(name, parsed, text, truth, notes)
    return replace(corpus, format="zip") if unpacker.zipped.issuperset(names) else corpus


def _parse_all(
    files: deque[File], layout: Layout, faults: list[tuple[str, str]]
) -> Iterator[ParsedFile]:
    rows = 0
    # Each file leaves the queue as it is read, so that its bytes are freed.
    taken = (files.popleft() for _ in range(len(files)))
    for name, outcome in each_result(partial(_attempt, layout), taken):
        if isinstance(outcome, str):
            faults.append((name, outcome))
            continue
        rows += len(outcome.table)
        with _naming(name):
            ROWS.check(rows)
        yield outcome


def _attempt(layout: Layout, file: File) -> tuple[str, ParsedFile | str]:
    """The file's name, and its content or its fault. Only a limit stops the other files."""
    try:
        with _naming(file.name):
            return file.name, read_file(file, layout)
    except LimitError:
        raise
    except CedlError as error:
        return file.name, str(error)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        raise LimitError(f"{name} cannot be read: {error}") from None
