"""Whether labels alone can sort the documents, judged by a model that the product never uses."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import Labelled
from cedl_core.arrays import centred
from cedl_core.evaluation.measures import f_measure

_CHARACTERS_READ = 5000


@cache
def _judge() -> Any:
    import wordllama

    folder = Path(wordllama.__file__).parent
    return wordllama.WordLlama.load(cache_dir=folder, disable_download=True)


def _embed(texts: Sequence[str]) -> np.ndarray:
    return centred(_judge().embed([text[:_CHARACTERS_READ] for text in texts], norm=True))


class LabelFit:
    """F against the true topics when each document goes to its nearest label."""

    def __init__(self, corpus: Labelled) -> None:
        self._documents, self._topics = _embed(corpus.texts), corpus.topics

    def __call__(self, labels: Sequence[str]) -> float:
        return f_measure(self._topics, (self._documents @ _embed(labels).T).argmax(axis=1))
