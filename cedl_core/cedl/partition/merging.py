"""Merges fine clusters, two at a time, into broader ones."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership, renumbered

_WEIGHT_OF_SPACE = 1.25


class SizeCost(NamedTuple):
    """What a merge pays for the logarithms of its two sizes."""

    smaller: float
    larger: float


EVEN = SizeCost(0.8, 0.3)
"""Tends to clusters of like size."""
MIDDLING = SizeCost(0.5, 0.05)
UNEVEN = SizeCost(0.25, -0.15)
"""Lets a large topic gather its parts while a small, distinct one stays apart."""


def merged_to(
    k: int, fine: Indices, embeddings: Matrix, places: Matrix, cost: SizeCost, apart: int = 0
) -> Indices:
    """Each row's group, once at most k are left."""
    path = list(islice(merges(fine, embeddings, places, cost, apart), max(fine.max() + 1 - k, 0)))
    return path[-1][fine] if path else fine


def merges(
    fine: Indices, embeddings: Matrix, places: Matrix, cost: SizeCost, apart: int = 0
) -> Iterator[Indices]:
    """After each merge, the group of each fine cluster. The first `apart` clusters take no part."""
    members = membership(fine)
    sizes = np.bincount(fine).astype(float)
    products = np.array([(sums := members @ rows) @ sums.T for rows in (embeddings, places)], float)
    owners = np.arange(len(sizes))
    is_free = owners >= apart
    # Only the upper triangle counts, and a merge changes only one row and column of it.
    appeal = _appeal(products, sizes, cost, owners)
    appeal[np.tri(len(sizes), dtype=bool)] = appeal[:apart] = -np.inf
    for _ in range(len(sizes) - apart - 1):
        kept, gone = divmod(int(appeal.argmax()), len(sizes))
        products[:, kept] += products[:, gone]
        products[:, :, kept] += products[:, :, gone]
        sizes[kept] += sizes[gone]
        is_free[gone] = False
        appeal[gone] = appeal[:, gone] = -np.inf
        fresh = np.where(is_free, _appeal(products, sizes, cost, np.array([kept]))[0], -np.inf)
        appeal[:kept, kept], appeal[kept, kept + 1 :] = fresh[:kept], fresh[kept + 1 :]
        owners[owners == gone] = kept
        yield renumbered(owners)


def _appeal(products: Matrix, sizes: Matrix, cost: SizeCost, rows: Indices) -> Matrix:
    """Of merging each of these clusters with each other one."""
    lengths = np.sqrt(np.maximum(products.diagonal(0, 1, 2), 1e-9))
    by_meaning, by_place = products[:, rows] / lengths[:, None] / lengths[:, rows, None]
    logs = np.log(sizes)
    return (
        _WEIGHT_OF_SPACE * by_place
        - np.log(1.001 - by_meaning)
        - cost.smaller * np.minimum.outer(logs[rows], logs)
        - cost.larger * np.maximum.outer(logs[rows], logs)
    )
