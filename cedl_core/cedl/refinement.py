"""Moves each landmark to the cluster that the other landmarks would put it in."""

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.discriminant import Discriminant, evened

_FEWEST_MEMBERS = 3


def refine(
    discriminant: Discriminant, groups: Indices, rounds: int, fixed: Indices | None = None
) -> Indices:
    """The new groups, none of them lost. `fixed` landmarks stay."""
    count = int(groups.max()) + 1
    votes = discriminant.votes(groups, count)
    for _ in range(rounds):
        wanted = fair_scores(discriminant, groups, votes).argmax(axis=1)
        if fixed is not None:
            wanted[fixed] = groups[fixed]
        fewest = np.minimum(np.bincount(groups), _FEWEST_MEMBERS)
        draining = np.bincount(wanted, minlength=count) < fewest
        wanted = np.where(draining[groups], groups, wanted)
        movers = np.flatnonzero(wanted != groups)
        if not len(movers) or len(np.unique(wanted)) < count:
            break
        votes += discriminant.votes(wanted[movers], count, movers)
        votes -= discriminant.votes(groups[movers], count, movers)
        groups = wanted
    return groups


def fair_scores(discriminant: Discriminant, groups: Indices, votes: Matrix | None = None) -> Matrix:
    """Landmarks × clusters: held out, and comparable between large and small clusters."""
    shares = np.bincount(groups) / np.float32(len(groups))
    return evened(discriminant.held_out(groups, votes), shares)
