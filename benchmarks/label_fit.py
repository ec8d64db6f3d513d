"""Whether labels alone can sort the documents, judged by a model that the product never uses."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from benchmarks.corpora import Labelled
from cedl_core.arrays import centred, unit_rows
from cedl_core.evaluation.measures import f_measure


@cache
def _judge() -> tuple[Any, np.ndarray]:
    """WordLlama's tokenizer and token vectors. Its own loader needs an older `tokenizers`."""
    folder = Path(str(distribution("wordllama").locate_file("wordllama")))
    tokenizer = Tokenizer.from_file(
        str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json")
    )
    weights = load_file(folder / "weights" / "l2_supercat_256.safetensors")
    return tokenizer.compile(), weights["embedding.weight"].astype(np.float32)


def _embed(texts: Sequence[str]) -> np.ndarray:
    tokenizer, vectors = _judge()
    pieces = (tokenizer.encode(text, add_special_tokens=False).ids for text in texts)
    return centred(unit_rows(np.array([vectors[ids].sum(axis=0) for ids in pieces])))


class LabelFit:
    """F against the true topics when each document goes to its nearest label."""

    def __init__(self, corpus: Labelled) -> None:
        self._documents, self._topics = _embed(corpus.texts), corpus.topics

    def __call__(self, labels: Sequence[str]) -> float:
        return f_measure(self._topics, (self._documents @ _embed(labels).T).argmax(axis=1))
