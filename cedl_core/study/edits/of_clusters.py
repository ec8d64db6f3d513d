"""Edits of whole clusters and their wording: rename, define, merge and ban."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Self

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import Cluster, Placement
from cedl_core.labelling.clusters import MOST_PHRASES
from cedl_core.labelling.merging import merged_label
from cedl_core.labelling.wording import parts_of
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.base import Edit, members, one_line, quoted
from cedl_core.study.edits.clustering import EditedClustering, besides
from cedl_core.study.edits.groups import Leaves, Wording, regrafted

_NOTICEABLE = 1 / 3
"""The share of a cluster that must come or go for its label to be in doubt."""


@dataclass(frozen=True, eq=False)
class Rename(Edit):
    cluster: int
    label: str

    def recorded(self, before: EditedClustering) -> Self:
        said = f"Renamed {quoted(before, self.cluster)} to “{one_line(self.label)}”"
        before.require_free(self.label, [self.cluster])
        return self.about(before, [self.cluster], said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        (subject,) = self.leaf_sets or [self.cluster]
        return before.worded(subject, name=one_line(self.label))


@dataclass(frozen=True, eq=False)
class RenameTheme(Edit):
    """The name is also that of the cluster which the theme is at a broader level."""

    theme: str
    label: str

    def recorded(self, before: EditedClustering) -> Self:
        themes, label = before.theme_labels, one_line(self.label)
        if not (numbers := [number for number in themes if themes[number] == self.theme]):
            raise CedlError(f"There is no theme “{self.theme}” at this level.")
        if label.casefold() in {each.casefold() for each in themes.values() if each != self.theme}:
            raise CedlError(f"Another theme is already called “{label}”. Choose another name.")
        before.require_free(label, numbers)
        return self.about(before, numbers, f"Renamed the theme “{self.theme}” to “{label}”")

    def changed(self, before: EditedClustering) -> EditedClustering:
        return before.worded(Leaves().union(*self.leaf_sets), name=one_line(self.label))


@dataclass(frozen=True, eq=False)
class Define(Edit):
    """A cluster's definition in the codebook. An empty one removes it."""

    cluster: int
    definition: str
    summary: str | None = None
    """Corrects an accepted draft's summary, or removes it."""

    def recorded(self, before: EditedClustering) -> Self:
        verb = (
            "Defined"
            if self.definition.strip() or self.summary is not None
            else "Removed the definition of"
        )
        said = f"{verb} {quoted(before, self.cluster)}"
        return self.about(before, [self.cluster], said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        (subject,) = self.leaf_sets or [self.cluster]
        summary = {} if self.summary is None else {"summary": self.summary.strip()}
        return before.worded(subject, definition=self.definition.strip(), **summary)


@dataclass(frozen=True, eq=False)
class Merge(Edit):
    """The largest keeps its number. Without `label`, a name that the user chose comes first.

    At a broader level, the others leave their clusters for that of the largest. At a level that
    divides one of them, they are a theme.
    """

    clusters: Sequence[int]
    label: str = ""
    found: str = field(default="", kw_only=True)
    """The label that was found for them together. Without one, the largest keeps its own."""
    beside: Mapping[Leaves, Cluster] = field(default_factory=dict, kw_only=True, repr=False)
    """The other clusters of its level, which label the broader ones that it reshapes."""

    def recorded(self, before: EditedClustering) -> Self:
        numbers = {before.cluster(each).number for each in self.clusters}
        if len(numbers) < 2:
            raise CedlError("Choose at least two clusters to merge.")
        by_size = tuple(sorted(numbers, key=lambda each: (-before.sizes[each], each)))
        *first, last = (quoted(before, each) for each in by_size)
        said = f"Merged {', '.join(first)} and {last}"
        said += f" into “{one_line(self.label)}”" if self.label.strip() else ""
        if self.label.strip():
            before.require_free(self.label, by_size)
        parts = [before.cluster(each) for each in by_size]
        found = _label_of(parts, [members(before, [each]) for each in by_size], before, by_size)
        beside = {own: before.cluster(n) for n, own in before.leaves_of.items() if n not in numbers}
        merge = replace(self, clusters=by_size, found=found, beside=beside)
        return merge.about(before, by_size, said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        if not self.leaf_sets:
            return self._merged(before, self.clusters)
        whole = Leaves().union(*self.leaf_sets)
        parts = [before.groups.get(each, Wording()) for each in self.leaf_sets]
        known = before.groups.get(whole, Wording())
        names = (one_line(self.label), known.name, *(each.name for each in parts))
        defined = known.definition or " ".join(filter(None, (each.definition for each in parts)))
        before = replace(before, groups=regrafted(before.groups, self.leaf_sets[0], whole))
        name = next(filter(None, names), "")
        joined = self._joined(before, whole)
        return joined.worded(whole, name=name, definition=defined, merged=self.found)

    def _joined(self, before: EditedClustering, whole: Leaves) -> EditedClustering:
        found = [n for n in map(before.cluster_on, self.leaf_sets) if n is not None]
        if len(found) == len(self.leaf_sets):
            left = {own: said for own, said in before.groups.items() if own not in self.leaf_sets}
            return self._merged(replace(before, groups=left), found)
        homes = [np.unique(before.owners[list(each)]) for each in self.leaf_sets]
        if any(len(each) > 1 for each in homes):
            return before
        (kept,) = homes[0]
        rows = np.flatnonzero(np.isin(before.leaves, list(whole)) & (before.assignments != kept))
        where = Placement(np.full(len(rows), kept), before.scores[rows], before.assignments[rows])
        after = before.with_placement(rows, where, before.by_hand[rows])
        for number, old in before.sizes.items():
            smaller, larger = sorted((old, after.sizes[number]))
            if 0 < smaller <= (1 - _NOTICEABLE) * larger and number not in after.named:
                after = self._relabelled(after, number, whole)
        return after

    def _relabelled(self, now: EditedClustering, number: int, whole: Leaves) -> EditedClustering:
        """After the finer clusters that it now holds, since its label was for other rows."""
        finer = {**self.beside, whole: Cluster(number, self.found)}
        inside = (own for own in finer if own <= now.leaves_of[number])
        rows = {own: np.flatnonzero(np.isin(now.leaves, list(own))) for own in inside}
        by_size = sorted(rows, key=lambda own: -len(rows[own]))
        if not (parts := [finer[own] for own in by_size]):
            return now
        label = parts[0].label
        if parts[1:]:
            label = _label_of(parts, [rows[own] for own in by_size], now, [number])
        return now.with_cluster(_together(number, label, parts))

    def _merged(self, before: EditedClustering, numbers: Sequence[int]) -> EditedClustering:
        kept, *gone = numbers
        parts = [before.cluster(each) for each in numbers]

        def redirected(numbers: Indices) -> Indices:
            return np.where(np.isin(numbers, gone), kept, numbers)

        defined = " ".join(filter(None, map(before.definitions.get, numbers)))
        rows, also_in = before.further
        merged = replace(
            before,
            assignments=redirected(before.assignments),
            runners_up=redirected(before.runners_up),
            clusters=tuple(each for each in before.clusters if each.number not in gone),
            definitions={**before.definitions, kept: defined},
            summaries={**before.summaries, kept: ""},  # It told of one part only.
            pinned=before.pinned | ({kept} if before.pinned & set(gone) else set()),
        ).with_cluster(_together(kept, self.found or parts[0].label, parts))
        merged = merged.with_further(rows, redirected(also_in))
        chosen = [
            self.label.strip(),
            *(each.label for each in parts if each.number in before.named),
        ]
        return merged.with_name(kept, next(filter(None, chosen))) if any(chosen) else merged


@dataclass(frozen=True, eq=False)
class Ban(Edit):
    """The word or phrase leaves labels and phrases, also those of clusters made later."""

    phrase: str

    def recorded(self, before: EditedClustering) -> Self:
        if not any(map(str.isalnum, self.phrase)):
            raise CedlError("Type the word or phrase to ban.")
        pairs = list(zip(before.clusters, self.applied(before).clusters, strict=True))
        rows = members(before, [old.number for old, new in pairs if old != new])
        changes = [f"“{a.label}” is now “{b.label}”" for a, b in pairs if a.label != b.label]
        outcome = ", ".join(changes) or "no label changed"
        return replace(self, rows=rows, description=f"Banned “{one_line(self.phrase)}”: {outcome}")

    def changed(self, before: EditedClustering) -> EditedClustering:
        phrases = (*before.bans.phrases, one_line(self.phrase))
        return replace(before, bans=replace(before.bans, phrases=phrases))


def _label_of(
    parts: Sequence[Cluster], rows: Sequence[Indices], now: EditedClustering, own: Sequence[int]
) -> str:
    """No cluster has it yet, other than those numbered `own`."""
    taken = {each.casefold() for number, each in now.labels.items() if number not in own}

    def is_free(label: str) -> bool:
        return label.casefold() not in taken and not now.bans.forbid(label)

    return merged_label(parts, rows, now.features, is_free)


def _together(number: int, label: str, parts: Sequence[Cluster]) -> Cluster:
    labels = [each.label for each in parts]
    phrases = [*_in_turn(list(map(parts_of, labels))), *_in_turn([p.phrases for p in parts])]
    further = besides(label, (each for each in phrases if each not in parts_of(label)))
    others = besides(label, [*labels, *_in_turn([each.runners_up for each in parts])])
    return Cluster(number, label, further[:MOST_PHRASES], others)


def _in_turn(rankings: Sequence[Sequence[str]]) -> list[str]:
    return list(filter(None, chain.from_iterable(zip_longest(*rankings))))
