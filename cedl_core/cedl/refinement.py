"""Moves each landmark to the cluster that the other landmarks would put it in."""

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.discriminant import Discriminant, evened

_FEWEST_MEMBERS = 3


def refine(
    discriminant: Discriminant, groups: Indices, rounds: int, fixed: Indices | None = None
) -> tuple[Indices, Matrix]:
    """The new groups, none of them lost, and their held-out scores. `fixed` landmarks stay."""
    count = int(groups.max()) + 1
    votes = discriminant.votes(groups, count)
    for remaining in range(rounds, -1, -1):
        sizes = np.bincount(groups)
        scores = evened(discriminant.held_out(groups, votes), sizes / np.float32(len(groups)))
        wanted = scores.argmax(axis=1)
        if fixed is not None:
            wanted[fixed] = groups[fixed]
        draining = np.bincount(wanted, minlength=count) < np.minimum(sizes, _FEWEST_MEMBERS)
        wanted = np.where(draining[groups], groups, wanted)
        movers = np.flatnonzero(wanted != groups)
        if not (remaining and len(movers)) or len(np.unique(wanted)) < count:
            break
        votes += discriminant.votes(wanted[movers], count, movers)
        votes -= discriminant.votes(groups[movers], count, movers)
        groups = wanted
    return groups, scores
