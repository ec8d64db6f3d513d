"""Edits of chosen rows. Rows are positions in the corpus, from 0."""

from collections.abc import Sized
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Cluster, Placement, memberships
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.base import Edit, emptied, members, no_rows, one_line, quoted
from cedl_core.study.edits.clustering import (
    DUPLICATE,
    SET_ASIDE,
    EditedClustering,
    at_rows,
)
from cedl_core.study.edits.leaves import nearest_leaves


def checked_rows(rows: ArrayLike, count: int) -> Indices:
    """Rising and distinct, from positions or from a mask."""
    given = np.ravel(np.asarray(rows))
    if given.dtype == bool and len(given) == count:
        given = np.flatnonzero(given)
    if not len(given):
        raise CedlError("No documents are chosen. Choose at least one.")
    if given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= count:
        raise CedlError(f"Rows must be whole numbers from 0 to {count - 1:,}.")
    return np.unique(given).astype(np.int64)


def counted(rows: Sized | int, noun: str = "document") -> str:
    count = len(rows) if isinstance(rows, Sized) else rows
    return f"{count:,} {noun}{'s' * (count != 1)}"


@dataclass(frozen=True, eq=False)
class RowEdit(Edit):
    """`Study.apply` adds the repeats of the rows."""

    rows: Indices = field(repr=False)


@dataclass(frozen=True, eq=False)
class _Joining(RowEdit):
    """Rows join a cluster. With a tree each joins one of its leaves, which holds at any level."""

    leaves: Indices = field(default_factory=no_rows, kw_only=True, repr=False)

    def joined_by(self, rows: Indices, like: Indices, scores: np.ndarray) -> Self:
        joined = super().joined_by(rows, like, scores)
        more = self.leaves[like] if len(self.leaves) else self.leaves
        return replace(joined, leaves=np.concatenate([self.leaves, more]))

    def _with_leaves_in(self, number: int, before: EditedClustering) -> Self:
        """A row takes the leaf that it has or once had there, or else the nearest."""
        if not before.tree:
            return self
        hosts = members(before, [number])
        leaves = nearest_leaves(before.features, self.rows, hosts, before.leaves[hosts])
        for own in (before.tree.leaves[self.rows], before.leaves[self.rows]):
            leaves = np.where(before.owners[own] == number, own, leaves)
        return replace(self, leaves=leaves)

    def _targets(self, number: int, before: EditedClustering) -> Indices:
        return before.owners[self.leaves] if before.tree else np.full(len(self.rows), number)


@dataclass(frozen=True, eq=False)
class _Placing(RowEdit):
    later_scores: np.ndarray = field(default_factory=lambda: np.zeros(0), kw_only=True, repr=False)
    """For the rows that were added later, and so were not placed by hand."""

    def joined_by(self, rows: Indices, like: Indices, scores: np.ndarray) -> Self:
        joined = super().joined_by(rows, like, scores)
        return replace(joined, later_scores=np.concatenate([self.later_scores, scores]))

    def _into(self, numbers: Indices, before: EditedClustering) -> EditedClustering:
        """The cluster that a row leaves becomes its runner-up."""
        chosen = len(self.chosen)
        left = before.assignments[self.rows]
        where = Placement(
            numbers,
            np.concatenate([np.ones(chosen), self.later_scores]),
            np.where((left == numbers) | (left == UNPLACED), before.runners_up[self.rows], left),
        )
        by_hand = np.arange(len(self.rows)) < chosen
        return before.with_placement(self.rows, where, by_hand).without_doubt(self.chosen)


@dataclass(frozen=True, eq=False)
class Move(_Placing, _Joining):
    """Also brings back rows that were set aside."""

    cluster: int

    def recorded(self, before: EditedClustering) -> Self:
        said = f"Moved {counted(self.rows, before.noun)} to {quoted(before, self.cluster)}"
        return replace(self, description=said)._with_leaves_in(self.cluster, before)

    def changed(self, before: EditedClustering) -> EditedClustering:
        moved = self._into(self._targets(self.cluster, before), before)
        return moved.with_leaves(self.rows, self.leaves)


@dataclass(frozen=True, eq=False)
class MakeCluster(_Placing):
    """`suggest_cluster` makes one with a label and phrases taken from the rows."""

    label: str
    phrases: tuple[str, ...] = ()
    runners_up: tuple[str, ...] = ()

    def recorded(self, before: EditedClustering) -> Self:
        before.require_free(self.label, emptied(before, self.rows).tolist())
        return replace(
            self,
            description=f"Made “{one_line(self.label)}” from {counted(self.rows, before.noun)}",
        )

    def changed(self, before: EditedClustering) -> EditedClustering:
        number = before.next_number
        made = Cluster(number, "", tuple(self.phrases), tuple(self.runners_up))
        after = self._into(np.full(len(self.rows), number), before.with_new_clusters([made]))
        return after.with_leaves(self.rows, before.next_leaf).with_name(number, self.label)


@dataclass(frozen=True, eq=False)
class AlsoIn(_Joining):
    """Gives rows a further cluster or, with `member=False`, takes it away."""

    cluster: int
    member: bool = True

    def recorded(self, before: EditedClustering) -> Self:
        name = quoted(before, self.cluster)
        if self.member:
            rows = self.rows[~np.isin(before.assignments[self.rows], [self.cluster, UNPLACED])]
            said = f"Put {counted(rows, before.noun)} in {name} as well"
            problem = f"These documents are already in {name}, or in no cluster. Move them instead."
        else:
            sharers, further = before.further
            rows = np.intersect1d(self.rows, sharers[further == self.cluster])
            said = f"Took the further cluster {name} from {counted(rows, before.noun)}"
            problem = f"None of these documents has {name} as a further cluster."
        if not len(rows):
            raise CedlError(problem)
        edit = replace(self, rows=rows, description=said)
        if self.member:
            return edit._with_leaves_in(self.cluster, before)
        return replace(edit, leaf_sets=before.leaf_sets([self.cluster]))

    def changed(self, before: EditedClustering) -> EditedClustering:
        rows, further = before.further
        if self.member:
            added = self._targets(self.cluster, before)
            return before.with_further(np.append(rows, self.rows), np.append(further, added))
        taken = before.owners[list(self.leaf_sets[0])] if self.leaf_sets else self.cluster
        kept = ~(np.isin(rows, self.rows) & np.isin(further, taken))
        return before.with_further(rows[kept], further[kept])


@dataclass(frozen=True, eq=False)
class SetAside(RowEdit):
    """Junk stays in the corpus and in exports, in no cluster."""

    reason: ClassVar[str] = SET_ASIDE

    def recorded(self, before: EditedClustering) -> Self:
        if np.isin(np.flatnonzero(before.assignments != UNPLACED), self.rows).all():
            raise CedlError("That would set aside every document. Leave at least one.")
        return replace(self, description=f"Set aside {counted(self.rows, before.noun)}")

    def changed(self, before: EditedClustering) -> EditedClustering:
        nowhere = np.full(len(self.rows), UNPLACED)
        reasons = dict.fromkeys(range(len(self.rows)), self.reason)
        where = Placement(nowhere, np.zeros(len(self.rows)), nowhere, reasons=reasons)
        return before.with_placement(self.rows, where, by_hand=True).with_leaves(self.rows, -1)


@dataclass(frozen=True, eq=False)
class LeaveOutDuplicates(SetAside):
    reason: ClassVar[str] = DUPLICATE

    def recorded(self, before: EditedClustering) -> Self:
        return replace(
            super().recorded(before), description=f"Left out {counted(self.rows, 'duplicate')}"
        )


@dataclass(frozen=True, eq=False)
class BringBackDuplicates(RowEdit):
    """Each goes where the copy that stayed is now, whatever was edited meanwhile."""

    originals: Indices = field(repr=False)

    def recorded(self, before: EditedClustering) -> Self:
        return replace(self, description=f"Brought back {counted(self.rows, 'duplicate')}")

    def changed(self, before: EditedClustering) -> EditedClustering:
        where, originals = before.take(self.originals), self.originals.tolist()
        after = before.with_placement(self.rows, where, before.by_hand[self.originals])
        after = after.with_leaves(self.rows, before.leaves[self.originals])
        paths = {
            n: before.subtopics[row] for n, row in enumerate(originals) if row in before.subtopics
        }
        (sharers, further), (places, theirs) = after.further, memberships(where.also_in)
        return replace(
            after, subtopics={**after.subtopics, **at_rows(paths, self.rows)}
        ).with_further(np.append(sharers, self.rows[places]), np.append(further, theirs))


DUPLICATE_EDITS = (LeaveOutDuplicates, BringBackDuplicates)
