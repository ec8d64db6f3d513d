"""Fetches the English sentence encoder, once."""

from pathlib import Path
from typing import Any

from cedl_core.errors import EncoderUnavailableError
from cedl_core.progress import Cancelled, Progress, Step

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
_STAGE = "Downloading the sentence encoder (23 MB, once)"


def encoder_folder(progress: Progress) -> Path:
    """The folder that holds both files. Once it does, the network is not touched."""
    if folder := downloaded_folder():
        return folder
    _download(MODEL_FILE, progress)
    return _download(TOKENIZER_FILE, progress).parent


def downloaded_folder() -> Path | None:
    # This is the hub's documented layout. Its own look-up would import a whole HTTP client.
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)
    is_whole = all((folder / name).is_file() for name in (TOKENIZER_FILE, MODEL_FILE))
    return folder if is_whole else None


def _download(name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(Step(_STAGE, self.n / (self.total or self.n or 1)))

    progress(Step(_STAGE))
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=Reporter))
    except Cancelled:
        raise
    except Exception as error:  # The hub's client raises many unrelated kinds.
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise EncoderUnavailableError(
            f"The sentence encoder could not be downloaded from huggingface.co ({cause}). "
            f"Connect and try again, point the encoder setting at a copy of {REPOSITORY}, "
            "or cluster on words only."
        ) from error
