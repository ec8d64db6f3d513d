"""The choice of k, and of the other good values."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cedl_core import fitted
from cedl_core.arrays import Indices, Matrix
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.cedl.partition.proposals import Ballot, Ballots
from cedl_core.runtime.threads import side_by_side

_STEP_BETWEEN_LEVELS = 1.5
_JUDGED, _COMPARED = 5, 12


class Levels(NamedTuple):
    chosen: int
    good: tuple[int, ...]
    """Rising, with the chosen one."""


def voted_levels(
    ballots: Ballots, ridge: KernelRidge, reach: float, by_words: bool, most: float = np.inf
) -> Levels:
    """At a good level, the proposals agree, few landmarks are in doubt, and a group says much.

    `reach` is h over its automatic value. With fewer neighbours, finer levels are wanted.
    Levels beyond `most` are offered, but not chosen.
    """
    judged = side_by_side(lambda k: _judged(k, ballots[k], ridge), ballots)
    doubts, entropies = np.array(judged).T
    # LSA gives each small group an axis, so that fine levels look better than they are.
    worth = fitted.WORTH_OF_ENTROPY_BY_WORDS if by_words else fitted.WORTH_OF_ENTROPY
    cost = fitted.COST_OF_FEW_BY_WORDS if by_words else fitted.COST_OF_FEW
    worth -= fitted.EFFECT_OF_REACH * np.log(reach)
    merits = worth * entropies - cost * np.exp(-entropies) - doubts

    def mean_of_best(values: Matrix, tolerance: float) -> float:
        return float(np.average(values, weights=np.exp((merits - merits.max()) / tolerance)))

    # Taking the best would jump between levels that are nearly tied. But the merits of clear
    # levels are no luck, and beside them the others count less.
    haze = np.clip(mean_of_best(doubts, fitted.LEVEL_TOLERANCE) / fitted.USUAL_DOUBT, 0.01, 1)
    chosen = np.exp(mean_of_best(np.log(list(ballots)), fitted.LEVEL_TOLERANCE * haze**0.5))
    return levels_around(round(min(chosen, most)), dict(zip(ballots, merits, strict=True)))


def _judged(count: int, ballot: Ballot, ridge: KernelRidge) -> Matrix:
    """The doubt, of the classifier and among the proposals, and the entropy."""
    others = ballot.groups[:: -(-len(ballot.groups) // _COMPARED)].astype(np.int64)
    # Drawn evenly from the whole vote, since the few heaviest may all be one lucky partition.
    drawn = np.searchsorted(ballot.weights.cumsum(), (np.arange(_JUDGED) + 0.5) / _JUDGED)
    (judged, counts), figures = np.unique(drawn, return_counts=True), []
    partitions = ballot.groups[judged].astype(np.int64)
    for groups, votes in zip(partitions, ridge.votes_of_each(partitions, count), strict=True):
        disagreement = 1 - np.mean([_adjusted_rand(groups, other) for other in others])
        doubt = _share_in_doubt(groups, votes, ridge) + fitted.WORTH_OF_AGREEMENT * disagreement
        figures.append((doubt, _entropy(groups)))
    return np.average(figures, axis=0, weights=counts)


def _entropy(groups: Indices) -> float:
    """How much it says to know a landmark's group."""
    shares = np.bincount(groups) / len(groups)
    return float(-shares @ np.log(shares))


def _share_in_doubt(groups: Indices, votes: Matrix, ridge: KernelRidge) -> float:
    memberships, own = ridge.held_out_memberships(groups, votes), (np.arange(len(groups)), groups)
    for_own, memberships[own] = memberships[own], -np.inf
    return float(np.mean(for_own - memberships.max(axis=1) < fitted.DOUBTFUL_LEAD))


def _adjusted_rand(one: Indices, other: Indices) -> float:
    """Importing scikit-learn's would take longer than all of these."""
    tables = map(np.bincount, (one, other, one * (other.max() + 1) + other))
    first, second, both = (each @ each / len(one) ** 2 for each in tables)
    return (both - first * second) / ((first + second) / 2 - first * second)


def levels_around(chosen: int, merits: Mapping[int, float]) -> Levels:
    """With the best of those that are far enough from any already taken."""
    good = [chosen]
    for k in sorted(merits, key=lambda k: -merits[k]):
        if all(max(k, other) >= _STEP_BETWEEN_LEVELS * min(k, other) for other in good):
            good.append(k)
    return Levels(chosen, tuple(sorted(good)))
