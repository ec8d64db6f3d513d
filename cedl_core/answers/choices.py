"""What a study keeps about its answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cedl_core.answers.base import ANSWERED
from cedl_core.arrays import Matrix


@dataclass(frozen=True, eq=False)
class AnswerChoices:
    base: str = ANSWERED
    rating: str | None = None
    """The column of ratings: None to guess it, and "" for none."""
    asked_for: str | None = None
    """What the question asks for, one of `sentiment.ASKED_FOR`. None to tell from its wording."""
    corrections: Mapping[int, float] = field(default_factory=dict)
    """By row, the sentiment that the user gave a statement."""
    tones: Matrix = field(default_factory=lambda: np.zeros((0, 3), np.float32), repr=False)
    """`read_tones` of the first so many rows, kept so that no statement is encoded again."""

    @property
    def holds_work(self) -> bool:
        return bool(self.corrections)
