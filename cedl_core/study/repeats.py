"""Repeated answers: texts that differ only in case, spacing, punctuation or accents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd
import regex

from cedl_core.arrays import Indices

_LONGEST_ANSWER = 300
"""Characters. Longer texts are copied, not retyped, so they must match exactly."""
# Marks on other scripts' letters make other letters.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
# What changes the meaning stays: "1.5" and "15", "-5" and "5", "C#" and "C", "5%" and "5".
_FIGURES = r"(?<=\d)[\s\p{P}]+(?=\d)|(?<!\w)[-.](?=\d)|[#%]"
# So do faces and stars: ":)" and ":(", "-_-", a bracket without its partner, "*****" and "*".
_FACES = (
    r"[:;=]['-]?[()\[\]/\\|*dpo]+(?!\w)|(?<!\w)[()]['-]?[:;]|(?<!\w)[-;]_+[-;]"
    r"|\)(?<!\([^)]*\))|\((?![^(]*\))|\*"
)
_SPACING = regex.compile(
    rf"(?:{_FIGURES}|{_FACES})(*SKIP)(*FAIL)|[\s\p{{P}}\p{{Cf}}\p{{Variation_Selector}}`]"
)


@dataclass(frozen=True, eq=False)
class Repeats:
    of_row: Indices
    """Each row's answer. Answers are numbered in order of first appearance."""

    @cached_property
    def first_rows(self) -> Indices:
        """For each answer."""
        return np.unique(self.of_row, return_index=True)[1]

    def including(self, rows: Indices) -> Indices:
        """These rows and every row that repeats one of them, rising."""
        return np.flatnonzero(np.isin(self.of_row, self.of_row[rows]))

    def once(self, rows: Indices) -> tuple[Indices, Indices]:
        """The first row of each answer, in the order given, and how many of `rows` give it."""
        _, firsts, counts = np.unique(self.of_row[rows], return_index=True, return_counts=True)
        order = np.argsort(firsts)
        return np.asarray(rows)[firsts[order]], counts[order]


def find_repeats(texts: Sequence[str]) -> Repeats:
    spelling_of_row, spellings = pd.factorize(np.array(texts, dtype=object))
    answers, _ = pd.factorize(np.array([_answer(each) for each in spellings], dtype=object))
    return Repeats(answers[spelling_of_row])


def _answer(text: str) -> str:
    if len(text) > _LONGEST_ANSWER:
        return text
    plain = _ACCENTS.sub("", normalize("NFKD", text).casefold())
    return _SPACING.sub("", plain) or text.strip()
