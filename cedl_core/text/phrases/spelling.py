"""Writes each phrase as the corpus usually does."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from cedl_core.text.phrases.matching import Spans
from cedl_core.text.phrases.variants import Keys
from cedl_core.text.tokens import Tokens

_USES_COMPARED = 40
_LEAST_IN_CAPITALS, _LEAST_IN_LOWER_CASE = 0.25, 0.34


class _Use(NamedTuple):
    words: list[str]
    in_prose: bool
    """It follows a word in lower case, so it neither opens a sentence nor stands in a title."""


def usual_spellings(tokens: Tokens, spans: Spans, keys: Keys) -> tuple[str, ...]:
    table = pd.DataFrame(spans._asdict()).sort_values("starts", kind="stable")
    table = table[table["keys"].isin(keys)].groupby("keys").head(_USES_COMPARED)
    uses: dict[int, list[_Use]] = {key: [] for key in keys.tolist()}
    for start, end, key in zip(*(table[name].tolist() for name in Spans._fields), strict=True):
        before = tokens.spellings[tokens.ids[start - 1]]
        uses[key].append(_Use(tokens.spell(slice(start, end)), before.islower()))
    language = tokens.language
    known = Counter(dict(zip(tokens.spellings, np.bincount(tokens.ids).tolist(), strict=False)))
    return tuple(
        language.join(_cased(_usual_wording(each, language.is_english), known, language.is_english))
        for each in uses.values()
    )


def _usual_wording(uses: list[_Use], is_english: bool) -> list[_Use]:
    """The uses that have the commonest wording, or a shorter one that is nearly as common."""
    wordings = [tuple(map(str.lower, use.words)) for use in uses]
    counts = Counter(wordings)

    def appeal(words: tuple[str, ...]) -> float:
        if is_english and words[-1].endswith("'s"):
            return 0
        # A topic is "cars", even where "car" is written somewhat more often.
        return counts[words] * (1 + (is_english and words[-1].endswith("s"))) / len(words)

    best = max(counts, key=appeal)
    return [use for use, wording in zip(uses, wordings, strict=True) if wording == best]


def _cased(uses: list[_Use], known: Counter[str], is_english: bool) -> list[str]:
    """Capitals stay only if they are not just titles and sentence starts."""
    prose = [use.words for use in uses if use.in_prose]
    spelled = []
    for forms in zip(*(prose or [use.words for use in uses]), strict=True):
        cases, lower = Counter(forms), forms[0].lower()
        usual = cases.most_common(1)[0][0]
        # Cleaning has calmed shouted titles, so capitals that remain are an acronym.
        if cases[lower.upper()] >= _LEAST_IN_CAPITALS * len(forms) or (
            known[lower.upper()] > known[lower] + known[lower.title()]
        ):
            usual = lower.upper()
        elif cases[lower] >= _LEAST_IN_LOWER_CASE * len(forms) or (
            is_english and not prose and known[lower]
        ):
            usual = lower
        spelled.append(usual)
    return [*spelled[:-1], spelled[-1].removesuffix("'s") if is_english else spelled[-1]]
