"""Agglomeration of groups, by any measure of the inner products of their sums."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from cedl_core.arrays import Indices, Matrix, renumbered

Merge = tuple[int, int]
"""The group that is kept, and the one that joins it."""
Affinity = Callable[[Matrix, Matrix, slice], Matrix]
"""From the products, the sizes and some groups: how well each would merge with every group."""


def merges(
    products: Matrix, counts: Matrix | Indices, affinity: Affinity, parents: Indices | None = None
) -> Iterator[Merge]:
    """The best pair each time. `products` is spaces × groups × groups.

    Only groups with the same parent merge.
    """
    products, sizes = products.astype(np.float32), np.array(counts, np.float32)
    parents = np.zeros(len(sizes), np.int64) if parents is None else parents
    barred = np.where(parents == parents[:, None], np.float32(0), np.float32(-np.inf))
    np.fill_diagonal(barred, -np.inf)
    table = affinity(products, sizes, slice(None)) + barred
    for _ in range(len(sizes) - len(np.unique(parents))):
        kept, gone = sorted(divmod(int(table.argmax()), len(sizes)))
        yield kept, gone
        products[:, kept] += products[:, gone]
        products[:, :, kept] += products[:, :, gone]
        sizes[kept] += sizes[gone]
        table[gone] = table[:, gone] = barred[:, gone] = -np.inf
        row = affinity(products, sizes, slice(kept, kept + 1))[0] + barred[kept]
        table[kept] = table[:, kept] = row


def merged(groups: Indices, steps: Iterable[Merge]) -> Indices:
    owners = np.arange(groups.max() + 1)
    for kept, gone in steps:
        owners[owners == gone] = kept
    return renumbered(owners)[groups]


def cosines(products: Matrix, rows: slice) -> Matrix:
    """Spaces × these groups × all groups."""
    scales = (products.diagonal(0, 1, 2) + 1e-9) ** -0.5
    return products[:, rows] * scales[:, None] * scales[:, rows, None]
