"""A clustering under edits, and the few moves that every edit is made of."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.clustering import UNPLACED, Cluster, Clustering, Placement
from cedl_core.methods import Run
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.bans import Bans
from cedl_core.text.features import Features

SET_ASIDE = "(set aside)"
DUPLICATE = "(duplicate)"
NEW = "(new: fits no cluster)"

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False, kw_only=True)
class EditedClustering(Clustering):
    """Numbers may have gaps: a cluster keeps its number, and none is used twice.

    `model`, `trace` and `resolved` still describe the fit.
    """

    by_hand: NDArray[np.bool_]
    """The rows that the user placed. Their score is 1."""
    doubtful: NDArray[np.bool_]
    """Added rows that fit their cluster far worse than its own, until the user places them."""
    origins: Indices
    """The cluster that each row was given its score in. A merge leaves it as it was."""
    features: Features = field(repr=False)
    noun: str
    """What the user calls a row."""
    next_number: int
    bans: Bans
    named: frozenset[int] = frozenset()
    """The clusters whose label the user chose."""
    pinned: frozenset[int] = frozenset()
    """The clusters that the last refit kept."""
    definitions: Mapping[int, str] = field(default_factory=dict)
    summaries: Mapping[int, str] = field(default_factory=dict)
    """Drafted by a language model, and accepted by the user."""
    quote_choices: Mapping[int, str] = field(default_factory=dict)
    """By row: whether the user swapped, dropped or restored it as a quote."""

    @classmethod
    def of(cls, run: Run, doubtful: Indices, noun: str) -> Self:
        fit = run.clustering
        return cls(
            **{each.name: getattr(fit, each.name) for each in fields(Clustering)},
            by_hand=np.zeros(len(fit.assignments), bool),
            doubtful=np.isin(np.arange(len(fit.assignments)), doubtful),
            origins=fit.assignments,
            features=run.features,
            noun=noun,
            next_number=max(fit.labels, default=-1) + 1,
            bans=Bans(run.features.vectoriser.language),
        )

    def cluster(self, number: int) -> Cluster:
        if number not in self.labels:
            raise CedlError(f"There is no cluster {number}. It may have been merged or split.")
        return super().cluster(number)

    def rows_of(self, number: int) -> Indices:
        """Most typical of the whole first. Rows placed by hand have no score to go by."""
        rows = np.flatnonzero(self.assignments == number)
        typicality, by_hand = self.scores[rows], self.by_hand[rows]
        if by_hand.any():
            typicality[by_hand] = centrality(self.features, rows[by_hand])
        return rows[in_proportion(self.parts_of(rows), typicality)]

    def parts_of(self, rows: Indices) -> Indices:
        """The same number for rows whose scores can be compared."""
        return self.origins[rows] + self.next_number * self.by_hand[rows]

    def rows_marked(self, reason: str) -> Indices:
        """The rows that are unplaced for this reason, such as `NEW` or `SET_ASIDE`."""
        return np.array(sorted(row for row, why in self.reasons.items() if why == reason), int)

    @cached_property
    def further(self) -> tuple[Indices, Indices]:
        return memberships(self.also_in)

    def with_placement(
        self, rows: Indices, where: Placement, by_hand: NDArray[np.bool_] | bool
    ) -> Self:
        """`where` has an entry for each of the rows. Their further clusters are kept."""
        moved = rows[self.assignments[rows] != where.assignments]
        return replace(
            self,
            assignments=_with(self.assignments, rows, where.assignments),
            scores=_with(self.scores, rows, where.scores),
            runners_up=_with(self.runners_up, rows, where.runners_up),
            by_hand=_with(self.by_hand, rows, by_hand),
            origins=_with(self.origins, rows, where.assignments),
            reasons=without(self.reasons, rows) | at_rows(where.reasons, rows),
            subtopics=without(self.subtopics, moved),
        )

    def without_doubt(self, rows: Indices) -> Self:
        return replace(self, doubtful=_with(self.doubtful, rows, False))

    def with_further(self, rows: Indices, clusters: Indices) -> Self:
        """With these as all the further memberships, less those that make no sense."""
        main = self.assignments[rows]
        sound = (main != UNPLACED) & (main != clusters) & np.isin(clusters, list(self.labels))
        pairs = np.unique(rows[sound] * self.next_number + clusters[sound])
        rows, clusters = np.divmod(pairs, self.next_number)
        owners, starts, counts = np.unique(rows, return_index=True, return_counts=True)
        also_in: dict[int, tuple[int, ...]] = {}
        for count in np.unique(counts).tolist():
            alike = counts == count
            columns = clusters[starts[alike] + np.arange(count)[:, None]].tolist()
            also_in.update(zip(owners[alike].tolist(), zip(*columns, strict=True), strict=True))
        return replace(self, also_in=also_in)

    def with_new_clusters(self, clusters: Sequence[Cluster]) -> Self:
        """With further clusters, numbered from `next_number`."""
        added = [replace(each, number=n) for n, each in enumerate(clusters, self.next_number)]
        following = self.next_number + len(added)
        return replace(self, clusters=(*self.clusters, *added), next_number=following)

    def with_name(self, number: int, label: str) -> Self:
        label = " ".join(label.split())
        if not label:
            raise CedlError("A cluster's name cannot be empty.")
        if any(
            n != number and each.casefold() == label.casefold() for n, each in self.labels.items()
        ):
            raise CedlError(
                f"Another cluster is already called “{label}”. Choose another name, or merge them."
            )
        old = self.cluster(number)
        phrases = besides(label, old.phrases)
        new = Cluster(
            number, label, phrases, besides(label, filter(None, (old.label, *old.runners_up)))
        )
        return replace(self.with_cluster(new), named=self.named | {number})

    def with_cluster(self, cluster: Cluster) -> Self:
        kept = (cluster if each.number == cluster.number else each for each in self.clusters)
        return replace(self, clusters=tuple(kept))

    def tidied(self) -> Self:
        """Without empty clusters, what points at them, and banned or repeated labels."""
        left = [each for each in self.clusters if self.sizes[each.number]]
        numbers = [each.number for each in left]
        sound = np.isin(self.runners_up, numbers) & (self.runners_up != self.assignments)
        return replace(
            self,
            clusters=self.bans.reworded(left, self.named),
            subtopics=self.bans.pruned(self.subtopics),
            runners_up=np.where(sound, self.runners_up, UNPLACED),
            doubtful=self.doubtful & (self.assignments != UNPLACED),
            named=self.named & set(numbers),
            pinned=self.pinned & set(numbers),
            definitions={n: self.definitions[n] for n in numbers if self.definitions.get(n)},
            summaries={n: self.summaries[n] for n in numbers if self.summaries.get(n)},
        ).with_further(*self.further)


def memberships(also_in: Mapping[int, tuple[int, ...]]) -> tuple[Indices, Indices]:
    """Further clusters as rows and clusters, one entry a membership."""
    counts = np.fromiter(map(len, also_in.values()), int)
    rows = np.repeat(np.fromiter(also_in, int), counts)
    return rows, np.fromiter(chain.from_iterable(also_in.values()), int)


def besides(label: str, phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(each for each in dict.fromkeys(phrases) if each.casefold() != label.casefold())


def without(by_row: Mapping[int, Value], rows: Indices) -> dict[int, Value]:
    kept = dict(by_row)
    for row in rows[np.isin(rows, np.fromiter(by_row, int))].tolist():
        del kept[row]
    return kept


def at_rows(by_position: Mapping[int, Value], rows: Indices) -> dict[int, Value]:
    """From positions among `rows` to rows of the corpus."""
    places = rows[np.fromiter(by_position, int)].tolist()
    return dict(zip(places, by_position.values(), strict=True))


def _with(array: np.ndarray, rows: Indices, values: object) -> np.ndarray:
    changed = array.copy()
    changed[rows] = values
    return changed


def in_proportion(parts: Indices, typicality: np.ndarray) -> Indices:
    """Positions, each part's most typical first, with the parts taking turns by their size.

    A score says how far a row is from rival clusters, so those of two clusters cannot be
    compared: a small, distinct one would lead the whole. This is D'Hondt's apportionment.
    """
    order = np.lexsort((-typicality, parts))
    _, starts, sizes = np.unique(parts[order], return_index=True, return_counts=True)
    starts, sizes = np.repeat(starts, sizes), np.repeat(sizes, sizes)
    turns = (np.arange(len(order)) - starts + 1) / sizes
    return order[np.lexsort((-sizes, turns))]


def centrality(features: Features, rows: Indices) -> Matrix:
    """How close each row lies to the centroid of these rows."""
    embeddings = features.vectors.embeddings[features.documents.of_row[rows]]
    return embeddings @ embeddings.mean(axis=0)
