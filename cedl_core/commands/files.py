"""The files that a command reads and writes."""

import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cedl_core.errors import CedlError

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus


def read_input(arguments: Namespace) -> "Corpus":
    from cedl_core.corpus import read_corpus

    return read_corpus(
        arguments.files,
        text=arguments.text,
        truth=vars(arguments).get("truth"),
        sheet=arguments.sheet,
        header_row=arguments.header_row,
        separator=arguments.separator,
        lines=arguments.lines,
    )


def check_targets(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse now what would fail, or do harm, after the work is done."""
    for place, target in enumerate(targets):
        if fault := _fault(target, inputs, targets[:place]):
            raise CedlError(f"{target} cannot be written: {fault}")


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
    one, other = one.expanduser(), other.expanduser()
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
