"""Mends a partition that spent a cluster on a scrap, and so had to put two topics together."""

from collections.abc import Iterator

import numpy as np

from cedl_core.arrays import Indices, renumbered
from cedl_core.cedl.landscape import Landscape
from cedl_core.cedl.merit import Tally
from cedl_core.kmeans import k_means

_SPLITS, _FEWEST_TO_SPLIT = 2, 20


def exchanges(landscape: Landscape, groups: Indices, seed: int) -> Iterator[Indices]:
    """For each of the clusters best worth splitting: it split, and the smallest dissolved."""
    k = int(groups.max()) + 1
    view, sides = landscape.view(2 * k), np.zeros_like(groups)
    for group in np.flatnonzero(np.bincount(groups) >= _FEWEST_TO_SPLIT):
        sides[groups == group] = k_means(view[groups == group], 2, seed, starts=2, rounds=10)
    halves = renumbered(2 * groups + sides)
    owners = np.zeros(halves.max() + 1, np.int64)
    owners[halves] = groups
    tally, numbers = Tally.of(landscape, halves), np.arange(len(owners))
    seconds = 1 + np.flatnonzero(np.diff(owners) == 0)
    splits = [tally.merged(np.where(numbers == half, k, owners)) for half in seconds]
    for split in sorted(splits, key=lambda each: -each.merit)[:_SPLITS]:
        scrap, nearness = split.shares[:k].argmin(), split.cosines / split.shares[:, None]
        nearness[scrap] = -np.inf
        yield renumbered(np.where(split.groups == scrap, nearness.argmax(axis=0), split.groups))
