"""The edit that gives some rows new clusters: branches of the tree, or a run on them alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self
from zlib import crc32

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Cluster, Placement, memberships
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.study.edits.base import Edit, emptied
from cedl_core.study.edits.clustering import EditedClustering, at_rows
from cedl_core.study.edits.groups import Leaves


@dataclass(frozen=True, eq=False, kw_only=True)
class Split(Edit):
    """Made by `split` and `cluster_rows`. Every part gets a new number.

    Parts that are branches have `leaf_sets`, and show at the levels where a cluster is made up of
    some of them. Those of a run of their own are clusters at every level.
    """

    settings: Settings = field(repr=False)
    parts: tuple[Cluster, ...]
    placement: Placement = field(repr=False)
    """An entry for each of `rows`, in positions among `parts`."""
    subtopics: Mapping[int, tuple[str, ...]] = field(repr=False)
    neighbours: Indices = field(repr=False)
    """Other rows whose runner-up or further cluster is one that the parts replace."""
    nearest: Indices = field(repr=False)
    """For each neighbour, the part that takes that place."""
    basis: int = field(repr=False)
    """A checksum of where the rows were, since the run takes time and they may be edited."""
    named: tuple[int, ...] = ()
    """The parts whose label the user chose, by position."""
    definitions: Mapping[int, str] = field(default_factory=dict)
    """By position."""

    def recorded(self, before: EditedClustering) -> Self:
        if self.basis != checksum(before, self.rows):
            raise CedlError("These documents were edited while they were clustered. Try again.")
        return self

    def changed(self, before: EditedClustering) -> EditedClustering:
        if not self.leaf_sets:
            fresh = before.next_leaf + self.placement.assignments
            return self._replaced(before).with_leaves(self.rows, fresh)
        after = before.worded(Leaves().union(*self.leaf_sets), merged="")
        for leaves in before.leaves_of.values():
            places = [place for place, own in enumerate(self.leaf_sets) if own <= leaves]
            if len(places) > 1 and sum(len(self.leaf_sets[each]) for each in places) == len(leaves):
                after = self._only(places)._replaced(after)
        for place in self.named:
            after = after.worded(self.leaf_sets[place], name=self.parts[place].label)
        for place, text in self.definitions.items():
            after = after.worded(self.leaf_sets[place], definition=text)
        return after

    def _only(self, places: list[int]) -> Self:
        """The split into some of the parts, of their rows alone, and with no wording."""
        bare = replace(self, named=(), definitions={})
        if len(places) == len(self.parts):
            return bare
        among = np.full(len(self.parts) + 1, UNPLACED)
        among[places] = np.arange(len(places))
        kept = np.flatnonzero(among[self.placement.assignments] != UNPLACED)
        found, near = self.placement.take(kept), among[self.nearest] != UNPLACED
        return replace(
            bare,
            rows=self.rows[kept],
            later=int(np.count_nonzero(kept >= len(self.chosen))),
            parts=tuple(self.parts[each] for each in places),
            placement=Placement(among[found.assignments], found.scores, among[found.runners_up]),
            subtopics={},
            neighbours=self.neighbours[near],
            nearest=among[self.nearest[near]],
        )

    def _replaced(self, before: EditedClustering) -> EditedClustering:
        first, found, rows = before.next_number, self.placement, self.rows
        gone = emptied(before, rows)
        # A row is only as sure as its closer contest: with another part, or an outside cluster.
        outside = (before.scores[rows] < found.scores) | (found.runners_up == UNPLACED)
        outside &= ~np.isin(before.runners_up[rows], [UNPLACED, *gone])
        outside &= before.assignments[rows] != UNPLACED
        sibling = np.where(found.runners_up == UNPLACED, UNPLACED, found.runners_up + first)
        where = Placement(
            found.assignments + first,
            np.where(outside, before.scores[rows], found.scores),
            np.where(outside, before.runners_up[rows], sibling),
        )
        after = (
            before.with_new_clusters(self.parts)
            .with_placement(rows, where, by_hand=False)
            .without_doubt(self.chosen)
        )

        heirs = np.full(len(before.scores), UNPLACED)
        heirs[self.neighbours] = self.nearest + first
        sharers, further = before.further
        further = np.where(np.isin(further, gone), heirs[sharers], further)
        inner, siblings = memberships(found.also_in)
        defined = {first + place: text for place, text in self.definitions.items()}
        return replace(
            after,
            runners_up=np.where(np.isin(after.runners_up, gone), heirs, after.runners_up),
            subtopics={**after.subtopics, **at_rows(self.subtopics, rows)},
            named=after.named | {first + place for place in self.named},
            definitions={**after.definitions, **defined},
        ).with_further(np.append(sharers, rows[inner]), np.append(further, siblings + first))

    def joined_by(self, rows: Indices, like: Indices, scores: np.ndarray) -> Self:
        joined = super().joined_by(rows, like, scores)
        followers = replace(self.placement.take(like), scores=scores, also_in={})
        paths = {
            place: self.subtopics[each]
            for place, each in enumerate(like.tolist(), len(self.rows))
            if each in self.subtopics
        }
        placement = self.placement.followed_by(followers)
        return replace(joined, placement=placement, subtopics={**self.subtopics, **paths})


@dataclass(frozen=True, eq=False, kw_only=True)
class Refit(Split):
    """Made by `refit`, from all but the pinned clusters. Its seeds hold for the next one."""

    def changed(self, before: EditedClustering) -> EditedClustering:
        return replace(super().changed(before), pinned=frozenset(before.labels))


def neighbours_of(before: EditedClustering, rows: Indices) -> Indices:
    gone, (sharers, further) = emptied(before, rows), before.further
    contenders = np.flatnonzero(np.isin(before.runners_up, gone))
    return np.setdiff1d(np.union1d(contenders, sharers[np.isin(further, gone)]), rows)


def checksum(before: EditedClustering, rows: Indices) -> int:
    return crc32(before.assignments[rows].astype("<i8").tobytes())
