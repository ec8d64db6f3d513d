"""The files that a command reads and writes."""

import tempfile
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cedl_core.export.formats import format_of
from cedl_core.runtime.errors import CedlError

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus


def read_input(arguments: Namespace, usual_text: Sequence[str] = ()) -> "Corpus":
    from cedl_core.corpus import read_corpus

    names = ("truth", "sheet", "header_row", "separator", "lines", "encoding")
    read = partial(read_corpus, arguments.files, **{n: vars(arguments).get(n) for n in names})
    if usual_text and not arguments.text:
        with suppress(CedlError):  # Any other fault comes up again below.
            return read(text=usual_text)
    return read(text=arguments.text)


def check_outputs(arguments: Namespace, inputs: Sequence[Path]) -> None:
    """Refuse now what would fail, or do harm, after the work is done."""
    for path in arguments.out:
        format_of(path)
    targets = [*arguments.out, *filter(None, [arguments.save])]
    for place, target in enumerate(targets):
        if fault := _fault(target, inputs, targets[:place]):
            raise CedlError(f"{target} cannot be written: {fault}")


def check_replaceable(path: Path | None, corpus: "Corpus") -> None:
    """--save replaces only what the same command would make again."""
    from cedl_core.study import open_study

    if path is None or not path.exists() or not path.stat().st_size:
        return
    try:
        old = open_study(path)
    except CedlError:
        fault = "it is not a study that this CEDL can open"
    else:
        same = old.corpus.text_columns == corpus.text_columns and old.corpus.table.equals(
            corpus.table
        )
        if same and not old.holds_work:
            return
        fault = "it holds work that would be lost" if same else "it is a study of other documents"
    raise CedlError(f"{path} cannot be written: {fault}. Choose another name, or delete it first.")


def _fault(target: Path, inputs: Sequence[Path], earlier: Sequence[Path]) -> str | None:
    try:
        if any(_same(target, given) for given in inputs):
            return "it is one of the inputs. Choose another name."
        for folder in inputs:
            if any(_same(parent, folder) for parent in target.resolve().parents):
                return f"it lies in {folder}, which is read as input. Choose a place outside it."
        if any(_same(target, other) for other in earlier):
            return "it is named for two outputs. Give each its own name."
        if target.exists() and not target.is_file():
            return "it is not a file. Give a file's name."
        if not target.parent.is_dir():
            return f"there is no folder {target.parent}. Make it, or choose another."
        tempfile.TemporaryFile(dir=target.resolve().parent).close()
        if target.exists():
            target.open("r+b").close()  # On Windows, Excel locks a file that it has open.
    except OSError as error:
        return f"{error.strerror}. Close it if it is open, or choose another place."
    return None


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
