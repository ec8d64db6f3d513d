"""Edits of chosen rows. Rows are positions in the corpus, from 0."""

from collections.abc import Sized
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Cluster, Placement
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.base import Edit, one_line, quoted
from cedl_core.study.edits.clustering import (
    DUPLICATE,
    SET_ASIDE,
    EditedClustering,
    at_rows,
    memberships,
)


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
class _Placing(RowEdit):
    later_scores: np.ndarray = field(default_factory=lambda: np.zeros(0), kw_only=True, repr=False)
    """For the rows that were added later, and so were not placed by hand."""

    def joined_by(self, rows: Indices, like: Indices, scores: np.ndarray) -> Self:
        joined = super().joined_by(rows, like, scores)
        return replace(joined, later_scores=np.concatenate([self.later_scores, scores]))

    def _into(self, number: int, before: EditedClustering) -> EditedClustering:
        """The cluster that a row leaves becomes its runner-up."""
        chosen = len(self.chosen)
        left = before.assignments[self.rows]
        where = Placement(
            np.full(len(self.rows), number),
            np.concatenate([np.ones(chosen), self.later_scores]),
            np.where(np.isin(left, [number, UNPLACED]), before.runners_up[self.rows], left),
        )
        by_hand = np.arange(len(self.rows)) < chosen
        return before.with_placement(self.rows, where, by_hand).without_doubt(self.chosen)


@dataclass(frozen=True, eq=False)
class Move(_Placing):
    """Also brings back rows that were set aside."""

    cluster: int

    def recorded(self, before: EditedClustering) -> Self:
        said = f"Moved {counted(self.rows, before.noun)} to {quoted(before, self.cluster)}"
        return replace(self, description=said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        return self._into(self.cluster, before)


@dataclass(frozen=True, eq=False)
class MakeCluster(_Placing):
    """`suggest_cluster` makes one with a label and phrases taken from the rows."""

    label: str
    phrases: tuple[str, ...] = ()
    runners_up: tuple[str, ...] = ()

    def recorded(self, before: EditedClustering) -> Self:
        return replace(
            self,
            description=f"Made “{one_line(self.label)}” from {counted(self.rows, before.noun)}",
        )

    def changed(self, before: EditedClustering) -> EditedClustering:
        number = before.next_number
        made = Cluster(number, "", tuple(self.phrases), tuple(self.runners_up))
        # Tidied first, so that the name of a cluster that this one empties is free.
        return (
            self._into(number, before.with_new_clusters([made]))
            .tidied()
            .with_name(number, self.label)
        )


@dataclass(frozen=True, eq=False)
class AlsoIn(RowEdit):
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
        return replace(self, rows=rows, description=said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        rows, further = before.further
        if self.member:
            added = np.full(len(self.rows), self.cluster)
            return before.with_further(np.append(rows, self.rows), np.append(further, added))
        kept = ~(np.isin(rows, self.rows) & (further == self.cluster))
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
        return before.with_placement(self.rows, where, by_hand=True)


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
        paths = {
            n: before.subtopics[row] for n, row in enumerate(originals) if row in before.subtopics
        }
        (sharers, further), (places, theirs) = after.further, memberships(where.also_in)
        return replace(
            after, subtopics={**after.subtopics, **at_rows(paths, self.rows)}
        ).with_further(np.append(sharers, self.rows[places]), np.append(further, theirs))


DUPLICATE_EDITS = (LeaveOutDuplicates, BringBackDuplicates)
