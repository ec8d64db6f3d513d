"""The corpora that can be picked without an upload: the bundled ones and a teacher's own."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cedl_core.app_folder import APP_FOLDER
from cedl_core.runtime.errors import CedlError

_CATALOGUE = "samples.json"
_FIELD_TYPES = {"title": str, "description": str, "model_written": bool}
_NOT_CORPORA = {_CATALOGUE, "readme", "readme.md", "readme.txt", "thumbs.db", "desktop.ini"}
_HIDDEN_PREFIXES = (".", "~$")  # "~$" is the lock file of an open workbook.


@dataclass(frozen=True)
class Sample:
    """A corpus on offer. Read it with `read_corpus(sample.path)`."""

    key: str
    path: Path
    title: str
    description: str = ""
    model_written: bool = False


def list_samples(extra_folder: Path | None = None) -> list[Sample]:
    """One sample for each file in `extra_folder`, then the bundled ones. Keys are unique."""
    folder = APP_FOLDER / "sample_corpora"
    catalogue = _read_catalogue(folder / _CATALOGUE)
    bundled = [_sample(name.split(".")[0], folder / name, catalogue[name]) for name in catalogue]
    return bundled if extra_folder is None else _extra_samples(extra_folder) + bundled


def _extra_samples(folder: Path) -> list[Sample]:
    try:
        paths = sorted(filter(_is_corpus, folder.iterdir()), key=lambda path: path.name.casefold())
    except OSError as error:
        raise CedlError(
            f"The samples folder {folder} cannot be opened ({error.strerror}). "
            "Name a folder that holds one file for each corpus."
        ) from error
    catalogue = _read_catalogue(folder / _CATALOGUE) if (folder / _CATALOGUE).exists() else {}
    return [_sample(f"extra/{path.name}", path, catalogue.get(path.name, {})) for path in paths]


def _is_corpus(path: Path) -> bool:
    name = path.name.casefold()
    return path.is_file() and name not in _NOT_CORPORA and not name.startswith(_HIDDEN_PREFIXES)


def _sample(key: str, path: Path, entry: dict[str, Any]) -> Sample:
    return Sample(key, path, **{"title": path.name, **entry})


def _read_catalogue(path: Path) -> dict[str, dict[str, Any]]:
    advice = (
        'Write it as {"notes.csv": {"title": "…", "description": "…", "model_written": false}}, '
        "or remove it."
    )
    try:
        catalogue = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CedlError(f"{path} cannot be read as JSON ({error}). {advice}") from error
    if not isinstance(catalogue, dict) or not all(map(_is_entry, catalogue.values())):
        raise CedlError(f"{path} does not describe samples by file name. {advice}")
    return catalogue


def _is_entry(entry: object) -> bool:
    return isinstance(entry, dict) and all(
        type(value) is _FIELD_TYPES.get(field) for field, value in entry.items()
    )
