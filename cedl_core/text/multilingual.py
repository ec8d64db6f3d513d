"""Any sentence-transformers model as the sentence encoder. It needs the `multilingual` extra."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from cedl_core.arrays import Matrix, unit_rows
from cedl_core.runtime.errors import EncoderUnavailableError

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""The value of the `encoder` setting to offer for other languages than English."""
INSTALL_COMMAND = 'pip install ".[multilingual]"'

_TEXTS_PER_CALL = 64


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


class TransformerEncoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        # Visitors share the model, and its tokenizer is not safe in two threads.
        self._lock = Lock()

    def separately(self, texts: Sequence[str]) -> Matrix:
        if not len(texts):
            return self._encode([""])[:0]
        # Padding is masked, so it changes no vector. Texts of like length just need less of it.
        order = np.argsort([len(text) for text in texts], kind="stable")
        vectors = []
        for start in range(0, len(texts), _TEXTS_PER_CALL):
            batch = order[start : start + _TEXTS_PER_CALL]
            vectors.append(self._encode([texts[each] for each in batch]))
        return np.concatenate(vectors)[np.argsort(order)]

    def together(self, texts: Sequence[str]) -> Matrix:
        return self.separately(texts)

    def _encode(self, texts: list[str]) -> Matrix:
        with self._lock:
            vectors = self._model.encode(texts, batch_size=len(texts), show_progress_bar=False)
        return unit_rows(np.asarray(vectors, np.float32))


@lru_cache(maxsize=1)
def transformer_encoder(source: str) -> TransformerEncoder:
    """`source` is a folder, or a name on Hugging Face, which is asked only if no copy is cached."""
    if not is_installed():
        absent = "" if Path(source).is_dir() else f"There is no folder {source} here. "
        raise EncoderUnavailableError(
            f"{absent}As a sentence-transformers model, {source} needs the multilingual extra. Run "
            f"{INSTALL_COMMAND} in CEDL's folder, or cluster on words only."
        )
    try:
        return TransformerEncoder(_load(source))
    except Exception as error:  # The hub's client and the model classes raise unrelated kinds.
        cause = str(error).strip().partition("\n")[0]
        raise EncoderUnavailableError(
            f"The encoder {source} could not be loaded ({cause}). Check the encoder setting and "
            "the connection to huggingface.co, or cluster on words only. A model that brings code "
            "of its own is never run."
        ) from error


def _load(source: str) -> Any:
    from sentence_transformers import SentenceTransformer

    def load(local: bool) -> Any:
        return SentenceTransformer(source, trust_remote_code=False, local_files_only=local)

    try:
        return load(local=True)
    except OSError:
        if Path(source).is_dir():
            raise
        return load(local=False)
