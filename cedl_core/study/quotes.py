"""The texts that exports quote for each cluster, and the user's say in them."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.errors import CedlError
from cedl_core.study.edited import Edited
from cedl_core.study.edits import Edit
from cedl_core.study.row_edits import checked_rows

SWAP, DROP, RESTORE = "swap", "drop", "restore"
_DONE = {SWAP: "Swapped", DROP: "Dropped", RESTORE: "Restored"}


@dataclass(frozen=True, eq=False)
class ChangeQuotes(Edit):
    """A swapped quote gives way to the next most typical text. A dropped one leaves a gap."""

    rows: Indices = field(repr=False)
    action: str

    def recorded(self, before: Edited) -> Self:
        if self.action not in _DONE:
            raise CedlError(f"“{self.action}” cannot be done to a quote. Use {', '.join(_DONE)}.")
        rows = checked_rows(self.rows, len(before.assignments))
        quotes = "1 quote" if len(rows) == 1 else f"{len(rows):,} quotes"
        return replace(self, rows=rows, description=f"{_DONE[self.action]} {quotes}")

    def changed(self, before: Edited) -> Edited:
        chosen = dict.fromkeys(self.rows.tolist(), self.action)
        return replace(before, quote_choices={**before.quote_choices, **chosen})

    def joined_by(self, rows: Indices, like: Indices, scores: np.ndarray) -> Self:
        """The choice is about these very texts, so a similar one added later has no part in it."""
        return self
