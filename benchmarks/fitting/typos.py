"""When an unknown word is a typo. Slips are planted in edited texts, whose own unknown words are
nearly all jargon and names."""

import random
import re
from functools import cache
from string import ascii_lowercase

import numpy as np

from benchmarks.corpora import load
from cedl_core.text.languages import Language
from cedl_core.text.spelling import learn_speller
from cedl_core.text.tokens import Tokens, read

GRIDS = {"ODDS_FOR_A_SLIP_INSIDE": (3, 1, 10), "ODDS_FOR_ANOTHER_SLIP": (30, 10, 100)}
CORPORA = ("agnews_2k", "biomedical", "congress", "ct2", "ohsumed")
MARGIN = 0.02

_WORDS = 20_000
_SHARE_MISTYPED = 0.01
_COST_OF_A_WRONG_CORRECTION = 5
"""A typo that stays only loses a word, but a wrong correction puts one in the writer's mouth."""


def _mistyped(word: str, draw: random.Random) -> str:
    """With a letter lost, added or replaced, or with two swapped."""
    at, letter = draw.randrange(1, len(word)), draw.choice(ascii_lowercase)
    before, own = word[at - 1], word[at]
    slip = draw.choice([before, before + letter + own, before + letter, own + before])
    return word[: at - 1] + slip + word[at + 1 :]


@cache
def planted(corpus: str) -> tuple[Tokens, dict[str, str]]:
    """The texts with typos, and what each typo stands for."""
    draw, language, meant = random.Random(0), Language("en"), {}

    def typed(found: re.Match[str]) -> str:
        if draw.random() > _SHARE_MISTYPED or language.knows(typo := _mistyped(found[0], draw)):
            return found[0]
        meant[typo] = found[0]
        return typo

    texts = load(corpus).texts
    draw.shuffle(texts)
    count = np.searchsorted(np.cumsum([len(text.split()) for text in texts]), _WORDS)
    return read([re.sub(r"\b[a-z]{4,}\b", typed, text) for text in texts[:count]], language), meant


def score(corpus: str) -> float:
    tokens, meant = planted(corpus)
    learnt = learn_speller(tokens, np.ones(len(tokens), np.int64)).learnt
    wrong = len(learnt.keys() - meant.keys())
    right = sum(meant.get(typo) == word for typo, word in learnt.items())
    return (right - _COST_OF_A_WRONG_CORRECTION * wrong) / len(meant)
