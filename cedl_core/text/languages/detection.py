"""Finds the language of a corpus, or its mix of languages, from a sample of its texts.

English is told by its words, which is quick and holds for jargon and one-word answers. Only when
many texts are in doubt is a model of character n-grams loaded, to name their language.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from zlib import crc32

import numpy as np
import regex
import stopwordsiso

from cedl_core.text.languages import english, lexicons, segmentation
from cedl_core.text.languages.language import Language
from cedl_core.text.languages.lexicons import LANGUAGES, UNKNOWN

_SAMPLED_TEXTS = 300
_SAMPLED_CHARACTERS = 75_000
NATIVE_SHARE = 0.6
"""A text is in the language that has this share of its words."""
_LEAST_SHARE = 0.1
"""Of a second language. Beside English any share will do, as it changes no English word."""
_A_FEW_TEXTS = 3
_MARGIN = 12.0
"""A text is taken to be in a language whose log-likelihood is this near the best."""
_PROSE_WORDS = 8

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+|\p{Lo}")
_CODE = regex.compile(r"(?<![!-~])[!-~]*?(?:[_/\\=@]|\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z])[!-~]*")
_NOT_LATIN = regex.compile(r"\P{Latin}")
_UNSPACED_WORD = regex.compile(f"{segmentation.LETTER}{{1,3}}")


def detect_language(texts: Sequence[str]) -> Language:
    """The same for any order of the texts. With no evidence either way, English."""
    sample = [words for words in map(_words, _sample(texts)) if words]
    in_english = [words for words in sample if _looks_english(words)]
    doubtful = [words for words in sample if not _looks_english(words)]
    is_mainly_english = len(in_english) > len(doubtful)
    least = _fewest_texts(len(sample), 0 if is_mainly_english else _LEAST_SHARE)
    if is_mainly_english:
        # Among English texts, unknown words alone are jargon.
        doubtful = [words for words in doubtful if any(map(_looks_foreign, words))]
    counts: Counter[str] = Counter()
    for code, members in _groups(doubtful, least):
        counts[_confirmed(code, members, len(members) >= len(in_english))] += len(members)
    counts["en"] += len(sample) - len(in_english) - len(doubtful)
    main = min(counts, key=lambda code: (-counts[code], code))
    for words in in_english:
        # "Service" and "prix" are no sign of English among French answers.
        is_shared = main != "en" and all(lexicons.knows(word, main) for word in words)
        counts[main if is_shared else "en"] += 1
    first, *rest = sorted(counts, key=lambda code: (-counts[code], code))
    return Language("+".join([first, *(c for c in rest if counts[c] >= least)]))


def _sample(texts: Sequence[str]) -> list[str]:
    """Stretches from the middle, since titles and front matter are often in another language."""
    width = _SAMPLED_CHARACTERS // int(np.clip(len(texts), 20, _SAMPLED_TEXTS))
    starts = (max(len(text) - width, 0) // 2 for text in texts)
    middles = {text[start : start + width] for text, start in zip(texts, starts, strict=True)}
    return heapq.nsmallest(
        _SAMPLED_TEXTS, middles, key=lambda text: (crc32(text.encode(errors="ignore")), text)
    )


def _words(text: str) -> list[str]:
    """Without identifiers and acronyms, which belong to no language."""
    words = _WORD.findall(_UNSPACED_WORD.sub(r" \g<0> ", _CODE.sub(" ", text)))
    return words if text.isupper() else [word for word in words if not word.isupper()]


def _looks_english(words: list[str]) -> bool:
    return sum(map(english.is_native, words)) >= NATIVE_SHARE * len(words)


def _looks_foreign(word: str) -> bool:
    return not word.isascii() or (word.lower() in _any_stop_word() and not english.is_native(word))


def _fewest_texts(total: int, share: float) -> float:
    """That make a language: more than a few, unless the corpus itself has only a few."""
    return max(share * total, min(_A_FEW_TEXTS + 1, total / 3), 1)


def _groups(texts: list[list[str]], least: float) -> Iterator[tuple[str, list[list[str]]]]:
    """The fewest languages that explain the texts, so that a close relative adds none."""
    if len(texts) < least:
        return
    import py3langid

    ranks = [dict(py3langid.rank(" ".join(words).lower())) for words in texts]
    codes = sorted(LANGUAGES.keys() - {UNKNOWN})
    scores = np.array([[rank[code] for code in codes] for rank in ranks])
    losses = np.minimum(scores.max(axis=1, keepdims=True) - scores, _MARGIN)
    left = np.arange(len(texts))
    while len(left) >= least:
        best = int(losses[left].sum(axis=0).argmin())
        fits = losses[left, best] < _MARGIN
        yield codes[best], [texts[each] for each in left[fits]]
        left = left[~fits]


def _confirmed(code: str, texts: list[list[str]], prevails: bool) -> str:
    """The model names some language even for brands and misspellings. The words must agree."""
    words = [word for text in texts for word in text]
    foreign = [word.lower() for word in words if not english.is_native(word)]
    if code == "en" or sum(bool(_NOT_LATIN.search(word)) for word in foreign) > len(foreign) / 2:
        return code
    stop_words = lexicons.published_stop_words(code)
    if sum(word in stop_words or not word.isascii() for word in foreign) >= 0.2 * len(words):
        return code
    if prevails and sum(lexicons.knows(word, code) for word in foreign) >= 0.6 * len(foreign):
        return code
    is_prose = len(words) >= _PROSE_WORDS * len(texts) and len(foreign) >= 0.6 * len(words)
    if not is_prose:
        return "en"
    return UNKNOWN if stop_words or lexicons.has_dictionary(code) else code


@cache
def _any_stop_word() -> set[str]:
    return stopwordsiso.stopwords(LANGUAGES.keys() - {"en"})
