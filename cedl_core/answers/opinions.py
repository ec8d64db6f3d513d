"""Every statement with its place in the answer, its theme and its sentiment."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.answers.base import Respondents
from cedl_core.answers.sentiment import TAKES_A_SIDE
from cedl_core.answers.statements import Spans
from cedl_core.arrays import Indices

PRAISE, COMPLAINT, MENTION = "praise", "complaint", "mention"
SENTIMENTS = {COMPLAINT: -1.0, "neutral": 0.0, PRAISE: 1.0}
"""What the user can say that a statement is."""


@dataclass(frozen=True)
class Balance:
    """The respondents who praise a theme, and those who complain of it. Some do both."""

    praise: int
    complaints: int
    praise_share: float
    """Of the base."""
    complaint_share: float

    def of(self, side: str) -> tuple[int, float]:
        """The count and the share."""
        praise = self.praise, self.praise_share
        return praise if side == PRAISE else (self.complaints, self.complaint_share)


@dataclass(frozen=True, eq=False)
class Opinions(Spans):
    """One entry a statement, which is `respondents.corpus.texts[row][start:end]`."""

    respondents: Respondents
    sentiment: np.ndarray
    """From -1 to 1, with the user's corrections. NaN where there is none."""
    corrections: Mapping[int, float]
    asked_for: str
    why_absent: str = ""
    """Why no statement has a sentiment, if none has."""

    @property
    def themes(self) -> Indices:
        return self.respondents.placed.assignments

    @property
    def has_sentiment(self) -> bool:
        return not self.why_absent

    @cached_property
    def of_answers(self) -> np.ndarray:
        """For each respondent, the mean sentiment of their statements."""
        known, count = np.isfinite(self.sentiment), len(self.respondents.corpus)
        sums = np.bincount(self.rows[known], self.sentiment[known], count)
        statements = np.bincount(self.rows[known], minlength=count)
        return (sums / np.where(statements, statements, np.nan)).round(3) + 0

    @cached_property
    def sides(self) -> np.ndarray:
        """For each statement, a key of `SENTIMENTS`, or "" where it has no sentiment."""
        scores = self.sentiment
        cases = [scores >= TAKES_A_SIDE, scores <= -TAKES_A_SIDE, np.isfinite(scores)]
        return np.select(cases, [PRAISE, COMPLAINT, "neutral"], "")

    def members(self, side: str) -> csr_array:
        """Respondents × cluster numbers: who says something of this side in which theme."""
        rows, numbers = self.respondents.row_members(further=True)
        taken = self.sides[rows] == side
        places = self.rows[rows[taken]], numbers[taken]
        shape = len(self.respondents.corpus), max(self.respondents.placed.labels, default=0) + 1
        return csr_array((np.ones(taken.sum(), np.int64), places), shape=shape).minimum(1)

    @cached_property
    def balances(self) -> dict[int, Balance]:
        """By cluster number. Empty where there is no sentiment."""
        respondents, sides = self.respondents, [self.members(s) for s in (PRAISE, COMPLAINT)]
        weights = respondents.weights
        counts = [each.sum(axis=0).tolist() for each in sides]
        shares = [(weights @ each / (weights.sum() or 1)).tolist() for each in sides]
        numbers = respondents.placed.labels if self.has_sentiment else ()
        return {n: Balance(*(each[n] for each in (*counts, *shares))) for n in numbers}

    def rows_on(self, cluster: int, side: str) -> Indices:
        """A theme's statements of one side, the most typical first."""
        rows = self.respondents.rows_counted_in(cluster)
        return rows[self.sides[rows] == side]

    def of_respondent(self, respondent: int) -> range:
        """The study's rows that hold this answer's statements."""
        return range(*np.searchsorted(self.rows, [respondent, respondent + 1]))

    @cached_property
    def unread(self) -> int:
        """How many answers have no sentiment because they are not in English."""
        clustered = self.respondents.clustering.assignments >= 0
        return int((np.isnan(self.of_answers) & clustered).sum())
