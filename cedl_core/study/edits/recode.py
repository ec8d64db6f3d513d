"""The edit that coding makes: a person's decisions, and the rows that moved because of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from cedl_core.arrays import Flags
from cedl_core.clustering import Cluster, Placement, memberships
from cedl_core.coding.codebook import Code, Decisions
from cedl_core.coding.record import Coding
from cedl_core.study.edits.base import Edit
from cedl_core.study.edits.clustering import EditedClustering


@dataclass(frozen=True, eq=False)
class NewCodebook:
    codes: Mapping[int, Code]
    phrases: Mapping[int, tuple[str, ...]]
    coded_column: str
    checked_column: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Recode(Edit):
    """Made by `Review`. It holds its outcome, so replaying it learns nothing again."""

    placement: Placement = field(repr=False)
    by_hand: Flags = field(repr=False)
    """Like `placement`, with an entry for each of `rows`."""
    codebook: NewCodebook | None = field(default=None, repr=False)
    checked: Decisions = field(default_factory=dict, repr=False)
    sampled: int = 0
    weak: frozenset[int] = frozenset()
    is_review: bool = False
    followers: int = 0
    """How many rows that nobody decided on changed their main code."""

    def recorded(self, before: EditedClustering) -> Self:
        return self

    def changed(self, before: EditedClustering) -> EditedClustering:
        after = _with_codebook(before, self.codebook) if self.codebook else before
        after = after.with_placement(self.rows, self.placement, self.by_hand)
        (sharers, further), (places, own) = before.further, memberships(self.placement.also_in)
        kept = ~np.isin(sharers, self.rows)
        sharers, further = (
            np.append(sharers[kept], self.rows[places]),
            np.append(further[kept], own),
        )
        empty = frozenset(number for number, size in after.sizes.items() if not size)
        coding = replace(
            after.coding or Coding(), checked=self.checked, sampled=self.sampled, weak=self.weak
        )
        return replace(after, coding=replace(coding, empty=empty)).with_further(sharers, further)


def _with_codebook(before: EditedClustering, new: NewCodebook) -> EditedClustering:
    codes = new.codes
    return replace(
        before,
        clusters=tuple(Cluster(n, codes[n].name, new.phrases.get(n, ())) for n in codes),
        definitions={number: code.description for number, code in codes.items()},
        named=frozenset(codes),
        next_number=max(before.next_number, max(codes) + 1),
        coding=Coding(codes, new.coded_column, new.checked_column),
    )
