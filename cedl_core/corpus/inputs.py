"""Texts as a library user passes them: a list, a column or a corpus."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from cedl_core.corpus.model import Corpus
from cedl_core.runtime.errors import CedlError


def as_texts(texts: Iterable[Any] | Corpus) -> list[str]:
    if isinstance(texts, Corpus):
        return texts.texts
    if isinstance(texts, Mapping):
        raise CedlError("Pass a list of texts, not a dict. For its values, use .values().")
    if isinstance(texts, set | frozenset):
        raise CedlError("Pass a list of texts. A set has no order for the clusters to follow.")
    is_one_thing = isinstance(texts, str | bytes) or not isinstance(texts, Iterable)
    if is_one_thing or getattr(texts, "ndim", 1) != 1:
        raise CedlError("Pass a list of texts, or one column of a table.")
    return [each if isinstance(each, str) else _blank(each) for each in texts]


def _blank(value: Any) -> str:
    if not pd.api.types.is_scalar(value) or isinstance(value, bytes):
        raise CedlError(f"Each text must be a string, not {type(value).__name__}.")
    return "" if pd.isna(value) else str(value)
