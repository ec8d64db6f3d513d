"""Imports NLTK's stemmers, and TextBlob's sentiment with them, at a fifth of the usual cost.

NLTK imports scipy.stats and scikit-learn if it can, for parts that we do not use.
"""

import sys
from functools import cache
from importlib.abc import MetaPathFinder
from threading import Lock, get_ident
from typing import Any, NamedTuple

_OPTIONAL_IMPORTS = ("scipy.stats", "sklearn")
_lock = Lock()


class Nltk(NamedTuple):
    stemmer: Any
    """The class `SnowballStemmer`."""
    sentiment: Any
    """Pattern's lexicon, which gives a text's polarity and subjectivity when called with it."""


class _WithoutOptionalImports(MetaPathFinder):
    """Hides them from the thread that made it, unless they are loaded already."""

    def __init__(self) -> None:
        self._thread = get_ident()

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in _OPTIONAL_IMPORTS and get_ident() == self._thread:
            raise ModuleNotFoundError(name)


@cache
def load_nltk() -> Nltk:
    with _lock:
        loaded_before, finder = set(sys.modules), _WithoutOptionalImports()
        # A new list, because another thread may be going through the old one.
        sys.meta_path = [finder, *sys.meta_path]
        try:
            from nltk.stem.snowball import SnowballStemmer
            from textblob.en import sentiment
        finally:
            sys.meta_path = [each for each in sys.meta_path if each is not finder]
            # This copy lacks some parts, so a program that imports NLTK itself gets another.
            for name in set(sys.modules) - loaded_before:
                if name.partition(".")[0] in ("nltk", "textblob"):
                    del sys.modules[name]
        return Nltk(SnowballStemmer, sentiment)
