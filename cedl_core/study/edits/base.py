"""The base of every edit. An edit holds all that is needed to do it again."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.study.edits.clustering import EditedClustering
from cedl_core.study.edits.groups import Leaves


def no_rows() -> Indices:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class Edit(ABC):
    """`Study.apply` fills in `description`, and `rows` where the edit is about whole clusters."""

    rows: Indices = field(default_factory=no_rows, kw_only=True, repr=False)
    description: str = field(default="", kw_only=True)
    later: int = field(default=0, kw_only=True, repr=False)
    """How many of `rows`, at their end, were added to the study after the edit was made."""
    leaf_sets: tuple[Leaves, ...] = field(default=(), kw_only=True, repr=False)
    """In a run with a tree, the leaves of the clusters that the edit names by number.

    They stand for those numbers when the edit is replayed, since that may be at another level.
    """

    @property
    def chosen(self) -> Indices:
        """The rows that were there when the edit was made."""
        return self.rows[: len(self.rows) - self.later]

    @abstractmethod
    def recorded(self, before: EditedClustering) -> Self:
        """Checked against the clustering, with its rows and its description."""

    @abstractmethod
    def changed(self, before: EditedClustering) -> EditedClustering:
        """The result, which may still hold empty clusters and banned words."""

    def applied(self, before: EditedClustering) -> EditedClustering:
        return self.changed(before).with_groups_matched().tidied().with_theme_labels()

    def about(self, before: EditedClustering, numbers: Sequence[int], description: str) -> Self:
        """As recorded, for an edit of whole clusters."""
        rows, leaf_sets = members(before, numbers), before.leaf_sets(numbers)
        return replace(self, rows=rows, leaf_sets=leaf_sets, description=description)

    def joined_by(self, rows: Indices, like: Indices, scores: np.ndarray) -> Self:
        """With rows added later, each treated like the one at a position in `self.rows`."""
        return replace(self, rows=np.concatenate([self.rows, rows]), later=self.later + len(rows))


def quoted(clustering: EditedClustering, number: int) -> str:
    return f"“{clustering.cluster(number).label}”"


def one_line(text: str) -> str:
    return " ".join(text.split())


def members(clustering: EditedClustering, numbers: Sequence[int]) -> Indices:
    return np.flatnonzero(np.isin(clustering.assignments, numbers))


def emptied(before: EditedClustering, rows: Indices) -> Indices:
    """The clusters that have no other rows."""
    return np.setdiff1d(list(before.labels), np.delete(before.assignments, rows))
