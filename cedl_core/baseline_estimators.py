"""The baselines as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cedl_core.estimators import DEFAULTS, TextClusterer


@dataclass(eq=False, repr=False)
class _Baseline(TextClusterer):
    k: int | None = DEFAULTS.k
    preset: str = DEFAULTS.preset
    m: int | None = DEFAULTS.m
    phrases: Sequence[str] = DEFAULTS.phrases
    synonyms: Sequence[str] = DEFAULTS.synonyms
    stop_words: Sequence[str] = DEFAULTS.stop_words
    language: str | None = DEFAULTS.language
    landmarks: int | None = DEFAULTS.landmarks
    random_state: int | np.random.RandomState | None = DEFAULTS.seed


@dataclass(eq=False, repr=False)
class DKM(_Baseline):
    """Descriptive k-means: k-means finds the labels, and the labels find the members."""

    method: ClassVar[str] = "dkm"

    top_words: int = DEFAULTS.top_words
    label_length: int | None = DEFAULTS.label_length


@dataclass(eq=False, repr=False)
class Lingo(_Baseline):
    """Latent topics choose the labels, and the labels find the members."""

    method: ClassVar[str] = "lingo"

    snippet_threshold: float = DEFAULTS.snippet_threshold
