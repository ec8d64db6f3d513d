"""Fetches the English sentence encoder, once."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.runtime.progress import Cancelled, Progress, Step

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
_SHA256 = {
    MODEL_FILE: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_STAGE = "Downloading the sentence encoder (23 MB, once)"
_REMEDIES = (
    f"Connect and try again, point the encoder setting at a copy of {REPOSITORY}, or cluster on "
    "words only."
)


def encoder_folder(progress: Progress) -> Path:
    """The folder that holds both files. While they are intact, the network is not touched."""
    for name in _SHA256:
        if not _is_intact(name):
            _download(name, progress)
        if not _is_intact(name):
            raise EncoderUnavailableError(
                f"The download of {_folder() / name} is not the published file. A proxy may have "
                f"changed it. {_REMEDIES}"
            )
    return _folder()


def downloaded_folder() -> Path | None:
    return _folder() if all(map(_is_intact, _SHA256)) else None


def _folder() -> Path:
    # This is the hub's documented layout. Its own look-up would import a whole HTTP client.
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)


def _is_intact(name: str) -> bool:
    """A model with damaged weights still loads, and gives wrong vectors."""
    path = _folder() / name
    try:
        return _digest(path, path.stat().st_mtime_ns) == _SHA256[name]
    except OSError:
        return False


@lru_cache(maxsize=len(_SHA256))
def _digest(path: Path, changed: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(name: str, progress: Progress) -> None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(Step(_STAGE, self.n / (self.total or self.n or 1)))

    progress(Step(_STAGE))
    path = _folder() / name
    is_damaged = path.exists()
    try:
        hf_hub_download(
            REPOSITORY, name, revision=REVISION, force_download=is_damaged, tqdm_class=Reporter
        )
    except Cancelled:
        raise
    except Exception as error:  # The hub's client raises many unrelated kinds.
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise EncoderUnavailableError(
            f"{path} is damaged. " * is_damaged
            + f"The sentence encoder could not be downloaded from huggingface.co ({cause}). "
            + _REMEDIES
        ) from error
