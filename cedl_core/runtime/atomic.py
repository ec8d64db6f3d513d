"""Writes a file so that it is either whole or as it was."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from cedl_core.runtime.errors import CedlError


@contextmanager
def written(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A draft beside `path` that takes its place at the end. Only its owner reads a private one."""
    target = path.resolve()
    stem = f".{sha256(os.fsencode(target.name)).hexdigest()[:16]}-"
    draft = target.with_name(f"{stem}{uuid.uuid4().hex}.part")

    def create(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600 if private else 0o666)

    try:
        for abandoned in target.parent.glob(f"{stem}*.part"):  # By a process that was killed.
            abandoned.unlink(missing_ok=True)
        with open(draft, "xb", opener=create) as file:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise CedlError(
            f"{path} cannot be written: {error.strerror or error}. Close it if another program "
            "has it open, or choose another place."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()
