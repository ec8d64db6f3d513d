"""The private folder in which a user's studies are saved as they change."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from cedl_core.app_folder import HOME_VARIABLE, home_folder
from cedl_core.runtime.errors import CedlError
from cedl_core.study.model import Study
from cedl_core.study.storage.database import Head, transaction
from cedl_core.study.storage.file import SUFFIX, StudyFile, text_columns

_ID = re.compile(r"[0-9a-f]{32}")
_ABANDONED_AFTER = 3600
"""Seconds without a write, after which a draft must be that of a killed process."""


@dataclass(frozen=True)
class StudyInfo:
    id: str
    name: str
    rows: int
    runs: int
    edits: int
    saved: datetime
    size: int
    """Bytes."""
    text_columns: tuple[str, ...] = ()
    problem: str | None = None
    """Why it cannot be opened. It can still be deleted."""


class StudyStore:
    """`visitor` is a secret that one visitor holds. Each has a store that no other can reach."""

    def __init__(self, visitor: str | None = None, home: Path | None = None) -> None:
        self._home = home.expanduser() if home else home_folder()
        self.folder = self._home / "studies"
        if visitor is not None:
            if not visitor:
                raise ValueError("A visitor's secret cannot be empty.")
            self.folder = self._home / "visitors" / sha256(visitor.encode()).hexdigest()

    def list(self) -> list[StudyInfo]:
        """The last saved first."""
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            with suppress(FileNotFoundError):  # Deleted in another tab just now.
                found += [_info(path)] if _ID.fullmatch(path.stem) else []
        return sorted(found, key=lambda each: each.saved, reverse=True)

    def keep(self, study: Study) -> None:
        """Save the study now, and at every change from now on."""
        path = self._path(study.id)
        if isinstance(study.storage, StudyFile) and study.storage.path == path and path.exists():
            return
        self._prepare()
        study.save_in(StudyFile(path))

    def open(self, id: str) -> Study:
        file = StudyFile(self._path(id))
        if not file.path.exists():
            raise _unknown()
        study = Study.of(file.read())
        study.id, study.storage = id, file
        return study

    def delete(self, id: str) -> None:
        path = self._path(id)
        try:
            for each in (path, path.with_name(f"{path.name}-journal")):
                each.unlink(missing_ok=True)
            self._sweep()
        except OSError as error:
            raise CedlError(f"{path} cannot be deleted: {error.strerror}. Try again.") from error

    def _path(self, id: str) -> Path:
        if not _ID.fullmatch(id):
            raise _unknown()
        return self.folder / f"{id}{SUFFIX}"

    def _prepare(self) -> None:
        try:
            for folder in (self._home, self.folder.parent, self.folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            self._sweep()
        except OSError as error:
            raise CedlError(
                f"Studies cannot be saved in {self.folder}: {error.strerror}. Set {HOME_VARIABLE} "
                "to a folder that you can write to."
            ) from error

    def _sweep(self) -> None:
        for draft in self.folder.glob(".*.part*"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                    draft.unlink()


def _info(path: Path) -> StudyInfo:
    status, problem = path.stat(), None
    try:
        with transaction(path) as database:
            head, text = database.head(), text_columns(database)
    except CedlError as error:
        head, text, problem = Head("", path.name, 0, 0, 0), (), str(error)
    saved = datetime.fromtimestamp(status.st_mtime)
    counts = head.rows, head.runs, head.edits
    return StudyInfo(path.stem, head.name, *counts, saved, status.st_size, text, problem)


def _unknown() -> CedlError:
    return CedlError("That study is not among yours. It may have been deleted.")
