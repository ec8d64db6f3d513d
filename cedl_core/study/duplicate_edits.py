"""Leaving out duplicates, and bringing them back. The table keeps every row."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.study.edited import DUPLICATE, Edited, at_rows, memberships
from cedl_core.study.row_edits import RowEdit, SetAside, counted


@dataclass(frozen=True, eq=False)
class LeaveOutDuplicates(SetAside):
    reason: ClassVar[str] = DUPLICATE

    def recorded(self, before: Edited) -> Self:
        return replace(
            super().recorded(before), description=f"Left out {counted(self.rows, 'duplicate')}"
        )


@dataclass(frozen=True, eq=False)
class BringBackDuplicates(RowEdit):
    """Each goes where the copy that stayed is now, whatever was edited meanwhile."""

    originals: Indices = field(repr=False)

    def recorded(self, before: Edited) -> Self:
        return replace(self, description=f"Brought back {counted(self.rows, 'duplicate')}")

    def changed(self, before: Edited) -> Edited:
        where, originals = before.take(self.originals), self.originals.tolist()
        after = before.placing(self.rows, where, before.by_hand[self.originals])
        paths = {
            n: before.subtopics[row] for n, row in enumerate(originals) if row in before.subtopics
        }
        (sharers, further), (places, theirs) = after.further, memberships(where.also_in)
        return replace(after, subtopics={**after.subtopics, **at_rows(paths, self.rows)}).sharing(
            np.append(sharers, self.rows[places]), np.append(further, theirs)
        )


DUPLICATE_EDITS = (LeaveOutDuplicates, BringBackDuplicates)
