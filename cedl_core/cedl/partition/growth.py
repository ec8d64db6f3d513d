"""The tree of the landmarks, grown both ways from the chosen level.

Merging up from the leaves would carry every early mistake to the level that most users read.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cedl_core import fitted
from cedl_core.arrays import Flags, Indices, Matrix, centred, renumbered
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import FEWEST_MEMBERS
from cedl_core.cedl.partition.consensus import Votes
from cedl_core.cedl.partition.levels import Levels, levels_around
from cedl_core.cedl.partition.merging import Merge, merged
from cedl_core.cedl.partition.proposals import MOST_CLUSTERS, Ballots
from cedl_core.kmeans import silhouettes
from cedl_core.tree import Tree

_MOST_COPIES_COUNTED = 3
"""An answer given many times can be a cluster by itself, but outweighs no topic."""


def voted_tree(ballots: Ballots, levels: Levels, ridge: KernelRidge, apart: Indices) -> Tree:
    """Each of the landmarks `apart` is a branch of its own, from the root."""
    chosen, good = levels
    roots = np.zeros(len(ridge.kernel), np.int64)
    roots[apart] = 1 + np.arange(len(apart))
    votes = Votes.near(chosen, ballots)
    leader = votes.voters[0]
    # Those that the proposals set apart themselves are in the chosen number already.
    counted = int((np.bincount(leader)[leader[apart]] < FEWEST_MEMBERS).sum())
    anchor = votes.partition(max(chosen - counted, 1) + len(apart), roots, ridge, 0)

    joins = _joins(anchor, roots, ballots, len(apart))
    joins += [(int(roots.argmin()), int(each)) for each in apart[::-1]]

    groups, finer = anchor, [scale for scale in ballots if scale > chosen]
    for k in sorted({*finer[1::2], *finer[-1:]}):
        votes, parents = Votes.near(k, ballots), groups
        groups = votes.partition(k + len(apart), parents, ridge, fitted.NESTING_SIZE_COST)
        joins[:0] = _joins(groups, parents, ballots, len(apart))

    leaves, opens = _in_order(*_continued(groups, joins, ridge.kernel))
    found = int(anchor.max()) + 1
    others = {k + len(apart) for k in good if k != chosen and k + len(apart) <= groups.max() + 1}
    return Tree(leaves, opens, tuple(sorted({found, *others})), found)


def linked_tree(ridge: KernelRidge, copies: Indices) -> Tree:
    """For landmarks that are too few to vote on. The silhouette chooses k."""
    leaves, opens = _in_order(*_continued(np.zeros(len(copies), np.int64), [], ridge.kernel))
    tree, weights = Tree(leaves, opens), np.minimum(copies, _MOST_COPIES_COUNTED)
    points = centred(ridge.vectors.embeddings)
    merits = {
        k: float(weights @ silhouettes(points, tree.cut(k), weights))
        for k in range(2, tree.finest + 1)
    }
    chosen, good = levels_around(max(merits, key=merits.__getitem__, default=1), merits)
    return Tree(leaves, opens, good, chosen)


def _joins(groups: Indices, parents: Indices, ballots: Ballots, apart: int) -> list[Merge]:
    """The merges from the groups up to their parents, each by the votes for what it leaves.

    A member stands for each group, so that the merges of all levels can be joined up.
    """
    joins, fewest = [], parents.max() + 1 - apart
    between = (scale for scale in ballots if fewest < scale < groups.max() + 1 - apart)
    for k in [*sorted(between, reverse=True), fewest]:
        path = Votes.near(k, ballots).merges(groups, parents, fitted.NESTING_SIZE_COST)
        steps = list(islice(path, groups.max() + 1 - k - apart))
        first = np.unique(groups, return_index=True)[1].tolist()
        joins += [(first[kept], first[gone]) for kept, gone in steps]
        groups = merged(groups, steps)
    return joins


def _continued(groups: Indices, joins: list[Merge], kernel: Matrix) -> tuple[Indices, list[Merge]]:
    """Below the last vote, Ward's method goes on, so that any k can be asked for."""
    if groups.max() + 1 >= min(MOST_CLUSTERS, len(groups)):
        return groups, joins
    inside = sorted(
        step for each in range(groups.max() + 1) for step in _ward(groups == each, kernel)
    )
    different = sum(cost > 0 for cost, _ in inside)
    cut = len(inside) - min(different, MOST_CLUSTERS - groups.max() - 1)
    owners = np.arange(len(groups))
    for _, (one, other) in inside[:cut]:
        owners[owners == owners[other]] = owners[one]
    return renumbered(owners), [step for _, step in inside[cut:]] + joins


def _ward(chosen: Flags, kernel: Matrix) -> Iterator[tuple[float, Merge]]:
    from scipy.cluster.hierarchy import ward

    members = np.flatnonzero(chosen)
    if len(members) < 2:
        return
    products, first = kernel[np.ix_(members, members)].astype(float), members.tolist()
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    for one, other, cost, _ in ward(
        squares[np.triu_indices(len(members), 1)].clip(0).round(4) ** 0.5
    ):
        first.append(first[int(one)])
        yield cost, (first[int(one)], first[int(other)])


def _in_order(groups: Indices, joins: list[Merge]) -> tuple[Indices, Indices]:
    """A tree's `leaves` and `opens`, from its merges. The larger branch goes to the left."""
    owners, sizes = np.arange(groups.max() + 1), np.bincount(groups)
    runs: dict[int, list[int]] = {leaf: [leaf] for leaf in owners.tolist()}
    opens_after = np.zeros_like(owners)
    for done, pair in enumerate(joins):
        left, right = sorted(owners[groups[list(pair)]].tolist(), key=lambda each: -sizes[each])
        opens_after[runs[left][-1]] = len(owners) - done
        owners[runs[right]], sizes[left] = left, sizes[left] + sizes[right]
        runs[left] += runs.pop(right)
    (order,) = runs.values()
    return np.argsort(order)[groups], opens_after[order[:-1]]
