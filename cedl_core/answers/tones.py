"""How likely a statement is to be a complaint, neutral or praise.

A logistic regression reads its embedding, two lexicons' scores, and its words and word pairs.
`python -m scripts.train_sentiment` fits it on model-written statements, in which a request is a
complaint and a denial of faults is praise.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import regex
from scipy.sparse import csr_array, hstack

from cedl_core.arrays import Matrix
from cedl_core.runtime.progress import Progress, silent
from cedl_core.text.languages.english import is_comparative
from cedl_core.text.languages.nltk_import import load_nltk
from cedl_core.workers import spread

HEAD_FILE = Path(__file__).with_name("tones.json")
_WORD = regex.compile(r"\w+|[?,\p{Extended_Pictographic}]")
_DENIES = re.compile(
    r"no|not|never|nothing|nobody|none|hardly|without|cannot"
    r"|(ca|could|did|do|does|had|has|have|is|are|was|were|wo|would|should)nt"
)
_WISHES = frozenset({"could", "should", "would", "need", "needs", "wish", "please", "expected"})
_TURNS = frozenset({",", "but", "and"})
_LONGEST = 400
"""Characters that are read. VADER takes quadratic time."""
_TEXTS_A_PART = 2000


@dataclass(frozen=True, eq=False)
class Head:
    terms: Mapping[str, int]
    centre: Matrix
    """The mean embedding of the training statements."""
    weights: Matrix
    """Features × tones."""
    intercepts: Matrix


def read_tones(
    texts: Sequence[str], embeddings: Matrix | None, progress: Progress = silent
) -> Matrix:
    """Statements × (complaint, neutral, praise). `embeddings` are the English encoder's, if any."""
    if embeddings is None:
        embeddings = np.zeros((len(texts), len(_head().centre)), np.float32)
    starts = range(0, len(texts), _TEXTS_A_PART)
    parts = [(texts[a : a + _TEXTS_A_PART], embeddings[a : a + _TEXTS_A_PART]) for a in starts]
    return np.concatenate(spread(_read_part, parts, progress, "Reading the sentiment"))


def tone_features(
    texts: Sequence[str], embeddings: Matrix, terms: Mapping[str, int], centre: Matrix
) -> csr_array:
    """An embedding of zeros, which stands for none, stays so."""
    used = [[terms[term] for term in terms_of(text) if term in terms] for text in texts]
    columns = np.array([column for each in used for column in each], int)
    pointers = np.cumsum([0, *map(len, used)])
    words = csr_array((np.ones(len(columns)), columns, pointers), (len(texts), len(terms)))
    centred = (embeddings - centre) * embeddings.any(axis=1, keepdims=True)
    return hstack([centred, np.array(list(map(_lexicon_scores, texts))), words], format="csr")


def terms_of(text: str) -> list[str]:
    """Its distinct words and pairs of words, and the kinds of word after a denial or a wish.

    "^" stands before the first word. "Could not be kinder" gives "denied:comparative", which
    carries over to comparatives that the training never saw.
    """
    words = _WORD.findall(re.sub("['’]", "", text[:_LONGEST].lower()))
    terms, mood = [*words, *map(" ".join, pairwise(["^", *words]))], "said"
    for word in words:
        if _DENIES.fullmatch(word):
            mood = "denied"
        elif word in _WISHES and mood == "said":
            mood = "wished"
        elif word in _TURNS:
            mood = "said"
        elif kind := _kind(word):
            terms.append(f"{mood}:{kind}")
    return list(dict.fromkeys(terms))


@lru_cache(maxsize=100_000)
def _kind(word: str) -> str:
    if is_comparative(word) and word != "worse":
        return "comparative"
    valence = _vader().lexicon.get(word, 0)
    return "good" if valence > 0 else "bad" if valence < 0 else ""


def _read_part(part: tuple[Sequence[str], Matrix]) -> Matrix:
    from scipy.special import softmax

    head = _head()
    logits = tone_features(*part, head.terms, head.centre) @ head.weights + head.intercepts
    return softmax(logits, axis=1).astype(np.float32)


def _lexicon_scores(text: str) -> list[float]:
    """VADER's (Hutto and Gilbert 2014) and Pattern's (De Smedt and Daelemans 2012)."""
    text = text[:_LONGEST].replace("’", "'")
    vader, pattern = _vader().polarity_scores(text), load_nltk().sentiment(text)[0]
    return [vader["pos"], vader["neg"], vader["compound"], max(pattern, 0), max(-pattern, 0)]


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@cache
def _head() -> Head:
    saved = json.loads(HEAD_FILE.read_bytes())
    terms = {term: column for column, term in enumerate(saved["terms"])}
    arrays = (np.array(saved[name], np.float32) for name in ("centre", "weights", "intercepts"))
    return Head(terms, *arrays)
