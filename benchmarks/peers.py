"""BERTopic and EVōC, on the same encoder as ours and its usual 256 tokens."""

import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cedl_core.runtime.progress import silent
from cedl_core.text.embeddings.encoder import EnglishEncoder, encoder_folder

_TOKENS = 256


class Topics(NamedTuple):
    assignments: np.ndarray
    keywords: dict[int, list[str]]


@cache
def _encoder() -> EnglishEncoder:
    return EnglishEncoder(encoder_folder(silent), _TOKENS)


def encode(texts: Sequence[str]) -> np.ndarray:
    return _encoder().together([text[: 20 * _TOKENS] for text in texts])


def bertopic(
    texts: Sequence[str], encodings: np.ndarray, k: int | None = None, seed: int | None = None
) -> Topics:
    """Its defaults, or k-means where k is given. A seed makes UMAP use one core, so time none."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import CountVectorizer

    parts: dict[str, Any] = {"vectorizer_model": CountVectorizer(stop_words="english")}
    if seed is not None:
        parts["umap_model"] = BaseDimensionalityReduction()
        encodings = _reduced(encodings.astype(np.float32).tobytes(), encodings.shape, seed)
    if k is not None:
        parts["hdbscan_model"] = KMeans(k, n_init=10, random_state=seed)
    # With any other language it would drop every letter outside ASCII.
    model = BERTopic(language="multilingual", **parts)
    assignments, _ = model.fit_transform(list(texts), encodings)
    keywords = {topic: [word for word, _ in words] for topic, words in model.get_topics().items()}
    return Topics(np.array(assignments), keywords)


def evoc(encodings: np.ndarray, seed: int | None = None) -> np.ndarray:
    """Its defaults. It makes no labels."""
    from evoc import EVoC

    return EVoC(random_state=seed).fit_predict(encodings)


@lru_cache(maxsize=1)
def _reduced(encodings: bytes, shape: tuple[int, ...], seed: int) -> np.ndarray:
    """UMAP as BERTopic sets it up, kept so that its two variants share the work."""
    from umap import UMAP

    umap = UMAP(15, 5, "cosine", min_dist=0.0, low_memory=False, random_state=seed, n_jobs=1)
    return umap.fit_transform(np.frombuffer(encodings, np.float32).reshape(shape).copy())


if __name__ == "__main__":  # As a process of its own: a corpus file in, each row's topic out.
    table = pd.read_json(sys.argv[1], lines=True, dtype=False)
    texts = (table["title"] + "\n\n" + table["text"]).str.strip().tolist()
    np.save(sys.argv[2], bertopic(texts, encode(texts)).assignments)
