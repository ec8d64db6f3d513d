"""The sentence encoders: the built-in English one, and any sentence-transformers model.

The English one is downloaded once, and checked against its published hash.
"""

import hashlib
import math
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.runtime.progress import Cancelled, Progress, Step, silent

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
MOST_TOKENS = 38
_TOKENS_PER_CALL = 280
"""More would not fit the processor's cache."""

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""The value of the `encoder` setting to offer for other languages than English."""
INSTALL_COMMAND = 'pip install ".[multilingual]"'
_MODEL_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?")
_TRANSFORMER_FILES = ("modules.json", "*.safetensors", "pytorch_model.bin")


def load_encoder(source: str | None, progress: Progress = silent) -> "Encoder":
    """`source` is None for the English encoder from Hugging Face, a folder that holds a copy of
    it, or the name or folder of a sentence-transformers model."""
    if not source or source == REPOSITORY:
        return _english_encoder(encoder_folder(progress))
    folder = Path(source).expanduser()
    if is_english_encoder(source):
        return _english_encoder(folder)
    if not folder.is_dir() and not _MODEL_NAME.fullmatch(source):
        raise EncoderUnavailableError(
            f"The encoder folder {source} does not exist. Put it back, correct the encoder "
            "setting, or cluster on words only."
        )
    progress(Step("Loading the sentence encoder (downloaded once)"))
    return transformer_encoder(str(folder) if folder.is_dir() else source)


@contextmanager
def loading_meanwhile(wanted: bool) -> Iterator[None]:
    """A thread loads the English encoder if it is downloaded. `load_encoder` reports failures."""
    with ThreadPoolExecutor(1) as pool:
        if wanted:
            pool.submit(lambda: all(map(_is_intact, _SHA256)) and _english_encoder(_cache_folder()))
        yield


def is_english_encoder(source: str | None) -> bool:
    """Whether the `encoder` setting means the built-in encoder, which reads only English."""
    if not source or source == REPOSITORY:
        return True
    folder = Path(source).expanduser()
    return folder.is_dir() and not any(any(folder.glob(name)) for name in _TRANSFORMER_FILES)


class EnglishEncoder:
    """MiniLM, quantised, through ONNX Runtime."""

    def __init__(self, folder: Path, most_tokens: int = MOST_TOKENS) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        from cedl_core.text.embeddings.encoder_graph import with_separate_parts

        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
        else:  # The multilingual extra holds tokenizers below 1.0.
            older: Any = tokenizer
            older.no_padding()
            older.no_truncation()
            self._tokenizer = older
        self._most_tokens = most_tokens
        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            with_separate_parts(folder / MODEL_FILE), options, providers=["CPUExecutionProvider"]
        )

    def separately(self, texts: Sequence[str]) -> Matrix:
        """A text's vector does not depend on the others."""
        return self._encode(texts, alone=True)

    def together(self, texts: Sequence[str]) -> Matrix:
        """Faster, but texts are quantised in batches, so a vector depends a little on the list."""
        return self._encode(texts, alone=False)

    def _encode(self, texts: Sequence[str], alone: bool) -> Matrix:
        ids = self._token_ids(texts)
        order = sorted(range(len(ids)), key=lambda each: (-len(ids[each]), ids[each]))
        batches = []
        for _, alike in groupby((ids[each] for each in order), len):
            rows = np.array(list(alike), np.int64)
            batches += np.array_split(rows, min(math.ceil(rows.size / _TOKENS_PER_CALL), len(rows)))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            vectors = list(pool.map(partial(self._run, alone), batches))
        none = np.zeros((0, self._session.get_outputs()[0].shape[-1]), np.float32)
        return unit_rows(np.concatenate([none, *vectors]))[np.argsort(order)]

    def _token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        encoded = (self._tokenizer.encode(text).ids for text in texts)
        return [ids[:-1][: self._most_tokens - 1] + ids[-1:] for ids in encoded]

    def _run(self, alone: bool, ids: Indices) -> Matrix:
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs["parts"] = np.array([len(ids) if alone else 1], np.int64)
        return self._session.run(None, inputs)[0].mean(axis=1)


@lru_cache(maxsize=2)
def _english_encoder(folder: Path) -> EnglishEncoder:
    for name in (TOKENIZER_FILE, MODEL_FILE):
        if not (folder / name).is_file():
            raise EncoderUnavailableError(
                f"The encoder folder {folder} has no {name}. Copy it there, or cluster on words "
                "only."
            )
    try:
        return EnglishEncoder(folder)
    except Exception as error:  # Both libraries raise a bare Exception.
        cause = str(error).partition("\n")[0]
        raise EncoderUnavailableError(
            f"The encoder in {folder} could not be loaded ({cause}). Copy {MODEL_FILE} and "
            f"{TOKENIZER_FILE} there again, or cluster on words only."
        ) from error


def encoder_folder(progress: Progress) -> Path:
    """The folder that holds both files. While they are intact, the network is not touched."""
    for name in _SHA256:
        if not _is_intact(name):
            _download(name, progress)
        if not _is_intact(name):
            raise EncoderUnavailableError(
                f"The download of {_cache_folder() / name} is not the published file. A proxy may "
                f"have changed it. {_REMEDIES}"
            )
    return _cache_folder()


def _cache_folder() -> Path:
    # This is the hub's documented layout. Its own look-up would import a whole HTTP client.
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)


def _is_intact(name: str) -> bool:
    """A model with damaged weights still loads, and gives wrong vectors."""
    path = _cache_folder() / name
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
    path = _cache_folder() / name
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


def has_multilingual_extra() -> bool:
    return find_spec("sentence_transformers") is not None


class TransformerEncoder:
    def __init__(self, source: str) -> None:
        from sentence_transformers import SentenceTransformer

        load = partial(SentenceTransformer, source, trust_remote_code=False)
        try:
            self._model = load(local_files_only=True)
        except OSError:
            if Path(source).is_dir():
                raise
            self._model = load(local_files_only=False)
        # Visitors share the model, and its tokenizer is not safe in two threads.
        self._lock = Lock()

    def separately(self, texts: Sequence[str]) -> Matrix:
        """Padding is masked, so a text's vector does not depend on its batch."""
        with self._lock:
            # With no texts, an empty one gives the vectors' width.
            vectors = self._model.encode([*texts] or [""], batch_size=64, show_progress_bar=False)
        return unit_rows(np.asarray(vectors, np.float32))[: len(texts)]

    together = separately


Encoder = EnglishEncoder | TransformerEncoder
"""Both give rows of unit length."""


@lru_cache(maxsize=1)
def transformer_encoder(source: str) -> TransformerEncoder:
    """`source` is a folder, or a name on Hugging Face, which is asked only if no copy is cached."""
    if not has_multilingual_extra():
        absent = "" if Path(source).is_dir() else f"There is no folder {source} here. "
        raise EncoderUnavailableError(
            f"{absent}As a sentence-transformers model, {source} needs the multilingual extra. Run "
            f"{INSTALL_COMMAND} in CEDL's folder, or cluster on words only."
        )
    try:
        return TransformerEncoder(source)
    except Exception as error:  # The hub's client and the model classes raise unrelated kinds.
        cause = str(error).strip().partition("\n")[0]
        raise EncoderUnavailableError(
            f"The encoder {source} could not be loaded ({cause}). Check the encoder setting and "
            "the connection to huggingface.co, or cluster on words only. A model that brings code "
            "of its own is never run."
        ) from error
