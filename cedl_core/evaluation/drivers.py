"""What goes with a high or a low rating: each theme's mean rating, and its effect."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from cedl_core.answers.base import Respondents
from cedl_core.answers.opinions import COMPLAINT, MENTION, PRAISE, Opinions
from cedl_core.arrays import Indices
from cedl_core.evaluation.ratings import read_ratings
from cedl_core.evaluation.regression import regress

FEWEST = 10
"""Rated respondents who say a thing, and who do not, for its effect to be estimated."""
_WORDING = {COMPLAINT: "{}: complaints", PRAISE: "{}: praise", MENTION: "{}"}


@dataclass(frozen=True, eq=False)
class Driver:
    """A theme, or the praise or the complaints in it."""

    cluster: int
    label: str
    kind: str
    """`COMPLAINT`, `PRAISE` or, where there is no sentiment, `MENTION`."""
    respondents: Indices
    """Those who say it and gave a rating."""
    share: float
    mean: float
    mean_of_others: float
    effect: float
    """How many points higher someone rates who says it."""
    low: float
    high: float
    p: float
    """Not corrected for the number of drivers."""

    @property
    def name(self) -> str:
        return _WORDING[self.kind].format(self.label)

    @property
    def impact(self) -> float:
        """The points that it adds to everyone's mean rating."""
        return self.effect * self.share


@dataclass(frozen=True, eq=False)
class Drivers:
    column: str
    rated: int
    """How many in the base gave a rating."""
    mean: float
    theme_means: dict[int, float]
    """The mean rating of those who mention each theme. NaN if none of them gave one."""
    drivers: tuple[Driver, ...]
    """By impact, from what harms the rating most to what helps it most."""
    adjusted: bool
    """Whether an effect allows for whatever else a respondent says."""
    lowest_is_best: bool = False
    """Whether the sentiment shows that the scale runs that way, as in "1 = very good"."""


def find_drivers(respondents: Respondents, column: str, opinions: Opinions | None) -> Drivers:
    """One regression of the rating on everything that is said.

    Where each respondent has one theme, or the themes cannot be told apart, each is compared with
    everyone else instead.
    """
    ratings, weights = read_ratings(respondents.corpus, column), respondents.weights
    rated = np.flatnonzero(np.isfinite(ratings) & (weights > 0))
    ratings, weights, labels = ratings[rated], weights[rated], respondents.placed.labels
    mentions = respondents.members()[rated]
    sides = {MENTION: mentions}
    if opinions is not None and opinions.has_sentiment:
        sides = {kind: opinions.members(kind)[rated] for kind in (COMPLAINT, PRAISE)}
    names = [(kind, number) for kind in sides for number in range(mentions.shape[1])]
    terms = hstack(list(sides.values()), format="csc")
    counts = terms.sum(axis=0)
    kept = np.flatnonzero((counts >= FEWEST) & (counts <= len(rated) - FEWEST))

    together = None
    if respondents.by_statement and len(kept):
        together = regress(csr_array(terms[:, kept]), ratings, weights)
    drivers = []
    for place, term in enumerate(kept.tolist()):
        says = terms[:, [term]].toarray().ravel() > 0
        fit = together or regress(csr_array(terms[:, [term]]), ratings, weights)
        if fit is None:
            continue
        kind, number = names[term]
        share = float(np.average(says, weights=weights))
        means = (_mean(ratings[side], weights[side]) for side in (says, ~says))
        figures = (float(each[place if together else 0]) for each in vars(fit).values())
        drivers.append(Driver(number, labels[number], kind, rated[says], share, *means, *figures))
    inverse = opinions is not None and _are_opposed(ratings, opinions.of_answers[rated])
    drivers.sort(key=lambda each: -each.impact if inverse else each.impact)
    sums, totals = (weights * ratings) @ mentions, weights @ mentions
    theme_means = {n: float(sums[n] / totals[n]) if totals[n] else np.nan for n in labels}
    mean = _mean(ratings, weights)
    adjusted = together is not None
    return Drivers(column, len(rated), mean, theme_means, tuple(drivers), adjusted, inverse)


def _are_opposed(ratings: np.ndarray, sentiment: np.ndarray) -> bool:
    known = np.isfinite(sentiment)
    fit = regress(csr_array(sentiment[known, None]), ratings[known], np.ones(known.sum()))
    return fit is not None and bool(fit.highs[0] < 0)


def _mean(values: np.ndarray, weights: np.ndarray) -> float:
    return float(np.average(values, weights=weights)) if len(values) else np.nan
