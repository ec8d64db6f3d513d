"""Edits of whole clusters and their wording: rename, define, merge and ban."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Self

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import Cluster
from cedl_core.labelling.clusters import MOST_PHRASES
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.base import Edit, members, one_line, quoted
from cedl_core.study.edits.clustering import EditedClustering, besides


@dataclass(frozen=True, eq=False)
class Rename(Edit):
    cluster: int
    label: str

    def recorded(self, before: EditedClustering) -> Self:
        said = f"Renamed {quoted(before, self.cluster)} to “{one_line(self.label)}”"
        return replace(self, rows=members(before, [self.cluster]), description=said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        return before.with_name(int(self.cluster), self.label)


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
        return replace(self, rows=members(before, [self.cluster]), description=said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        definitions = {**before.definitions, int(self.cluster): self.definition.strip()}
        summary = {} if self.summary is None else {int(self.cluster): self.summary.strip()}
        return replace(before, definitions=definitions, summaries={**before.summaries, **summary})


@dataclass(frozen=True, eq=False)
class Merge(Edit):
    """The largest keeps its number. Without `label`, a name that the user chose comes first."""

    clusters: Sequence[int]
    label: str = ""

    def recorded(self, before: EditedClustering) -> Self:
        numbers = {before.cluster(each).number for each in self.clusters}
        if len(numbers) < 2:
            raise CedlError("Choose at least two clusters to merge.")
        by_size = tuple(sorted(numbers, key=lambda each: (-before.sizes[each], each)))
        *first, last = (quoted(before, each) for each in by_size)
        said = f"Merged {', '.join(first)} and {last}"
        said += f" into “{one_line(self.label)}”" if self.label.strip() else ""
        return replace(self, clusters=by_size, rows=members(before, by_size), description=said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        kept, *gone = self.clusters
        parts = [before.cluster(each) for each in self.clusters]

        def redirected(numbers: Indices) -> Indices:
            return np.where(np.isin(numbers, gone), kept, numbers)

        labels = [each.label for each in parts]
        phrases = besides(labels[0], [*labels, *_in_turn([each.phrases for each in parts])])
        others = besides(labels[0], [*labels, *_in_turn([each.runners_up for each in parts])])
        defined = " ".join(filter(None, map(before.definitions.get, self.clusters)))
        rows, further = before.further
        merged = replace(
            before,
            assignments=redirected(before.assignments),
            runners_up=redirected(before.runners_up),
            clusters=tuple(each for each in before.clusters if each.number not in gone),
            definitions={**before.definitions, kept: defined},
            summaries={**before.summaries, kept: ""},  # It told of one part only.
            pinned=before.pinned | ({kept} if before.pinned & set(gone) else set()),
        ).with_cluster(Cluster(kept, labels[0], phrases[:MOST_PHRASES], others))
        merged = merged.with_further(rows, redirected(further))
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


def _in_turn(rankings: Sequence[Sequence[str]]) -> list[str]:
    return list(filter(None, chain.from_iterable(zip_longest(*rankings))))
