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
    k: int, fine: Indices, meanings: Matrix, places: Matrix, cost: SizeCost, apart: int = 0
) -> Indices:
    """Each row's group, once at most k are left."""
    path = list(islice(merges(fine, meanings, places, cost, apart), max(fine.max() + 1 - k, 0)))
    return path[-1][fine] if path else fine


def merges(
    fine: Indices, meanings: Matrix, places: Matrix, cost: SizeCost, apart: int = 0
) -> Iterator[Indices]:
    """After each merge, the group of each fine cluster. The first `apart` clusters take no part."""
    members = membership(fine)
    sizes = np.bincount(fine).astype(float)
    products = np.array([(sums := members @ rows) @ sums.T for rows in (meanings, places)], float)
    owners = np.arange(len(sizes))
    while len(sizes) > apart + 1:
        appeal = _appeal(products, sizes, cost)
        appeal[np.tri(len(sizes), dtype=bool)] = appeal[:apart] = -np.inf
        kept, gone = np.unravel_index(appeal.argmax(), appeal.shape)
        products[:, kept] += products[:, gone]
        products[:, :, kept] += products[:, :, gone]
        sizes[kept] += sizes[gone]
        others = np.arange(len(sizes)) != gone
        products, sizes = products[:, others][:, :, others], sizes[others]
        owners = renumbered(np.where(owners == gone, kept, owners))
        yield owners


def _appeal(products: Matrix, sizes: Matrix, cost: SizeCost) -> Matrix:
    lengths = np.sqrt(np.maximum(np.einsum("aii->ai", products), 1e-9))
    by_meaning, by_place = products / lengths[:, None] / lengths[:, :, None]
    logs = np.log(sizes)
    return (
        _WEIGHT_OF_SPACE * by_place
        - np.log(1.001 - by_meaning)
        - cost.smaller * np.minimum.outer(logs, logs)
        - cost.larger * np.maximum.outer(logs, logs)
    )
