"""What a language model drafted for a cluster, and the edit that accepts it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self
from zlib import crc32

from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.base import Edit, members, one_line, quoted
from cedl_core.study.edits.clustering import EditedClustering
from cedl_core.study.edits.groups import Leaves
from cedl_core.study.edits.of_rows import counted

PARTS = ("name", "definition", "summary")


@dataclass(frozen=True)
class Draft:
    """No part of the study until it is accepted. A blank part leaves the cluster's as it is."""

    cluster: int
    name: str
    definition: str
    summary: str
    model: str
    checksum: int
    """Of the rows that the cluster had, since the wording is true of those at best."""

    @property
    def parts(self) -> list[str]:
        return [part for part in PARTS if getattr(self, part).strip()]

    def fits(self, clustering: EditedClustering) -> bool:
        exists = self.cluster in clustering.labels
        return exists and self.checksum == checksum_of(clustering, self.cluster)


def checksum_of(clustering: EditedClustering, number: int) -> int:
    return crc32(members(clustering, [number]).astype("<i8").tobytes())


@dataclass(frozen=True, eq=False)
class AcceptDrafts(Edit):
    drafts: Sequence[Draft]

    def recorded(self, before: EditedClustering) -> Self:
        drafts = tuple(each for each in self.drafts if each.parts)
        if not drafts:
            raise CedlError("There is no name, definition or summary to accept.")
        numbers = [each.cluster for each in drafts]
        for draft in drafts:
            if numbers.count(draft.cluster) > 1:
                raise CedlError(f"Cluster {draft.cluster} has several drafts. Keep one of them.")
            if not draft.fits(before):
                raise CedlError(
                    f"The draft for cluster {draft.cluster} was written for other {before.noun}s "
                    "than it has now. Draft it again."
                )
        said = f"Accepted a language model’s drafts for {counted(drafts, 'cluster')}"
        if len(drafts) == 1:
            said = f"Accepted a language model’s draft for {quoted(before, numbers[0])}"
            said += f", as “{one_line(drafts[0].name)}”" * ("name" in drafts[0].parts)
        after = before
        for draft in (each for each in drafts if "name" in each.parts):
            after.require_free(draft.name, [draft.cluster])
            after = after.with_name(draft.cluster, draft.name)
        return replace(self, drafts=drafts).about(before, numbers, said)

    def changed(self, before: EditedClustering) -> EditedClustering:
        subjects: Sequence[int | Leaves] = self.leaf_sets or [each.cluster for each in self.drafts]
        for subject, draft in zip(subjects, self.drafts, strict=True):
            wording = {part: getattr(draft, part).strip() for part in draft.parts}
            before = before.worded(subject, **wording)
        return before
