"""A clustering under edits, and the few moves that every edit is made of."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.clustering import UNPLACED, Cluster, Clustering, Placement, memberships
from cedl_core.coding.record import Coding
from cedl_core.methods import Run
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.bans import Bans
from cedl_core.study.edits.groups import Groups, Leaves, Wording, are_nested
from cedl_core.text.features import Features
from cedl_core.themes import shared, themes_above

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
    leaves: Indices = field(repr=False)
    """Each row's leaf of the tree, or -1. All the rows of a leaf are in one cluster.

    A moved row takes a leaf of its new cluster, and a cluster made by hand is a new leaf.
    """
    next_leaf: int
    groups: Groups = field(default_factory=dict)
    """Wording by leaves, whether or not they are a cluster at this level."""
    coding: Coding | None = None
    """If the clusters are the codes of a codebook."""

    @classmethod
    def of(cls, run: Run, doubtful: Indices, noun: str) -> Self:
        fit = run.clustering
        return cls(
            **{each.name: getattr(fit, each.name) for each in fields(Clustering)},
            by_hand=np.zeros(len(fit.assignments), bool),
            doubtful=np.isin(np.arange(len(fit.assignments)), doubtful),
            origins=fit.assignments,
            leaves=fit.tree.leaves if fit.tree else np.full(len(fit.assignments), UNPLACED),
            next_leaf=fit.tree.finest if fit.tree else 0,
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

    @cached_property
    def owners(self) -> Indices:
        """Each leaf's cluster, or `UNPLACED`. One more entry answers for the leaf -1."""
        owners = np.full(self.next_leaf + 1, UNPLACED)
        owners[self.leaves] = self.assignments
        owners[-1] = UNPLACED
        return owners

    @cached_property
    def leaves_of(self) -> dict[int, Leaves]:
        """By cluster number. Empty where there is no tree."""
        found: dict[int, list[int]] = {}
        for leaf in np.flatnonzero(self.owners != UNPLACED).tolist():
            found.setdefault(int(self.owners[leaf]), []).append(leaf)
        return {number: frozenset(leaves) for number, leaves in found.items()}

    def leaf_sets(self, numbers: Iterable[int]) -> tuple[Leaves, ...]:
        return tuple(self.leaves_of[each] for each in numbers) if self.tree else ()

    def cluster_on(self, leaves: Leaves) -> int | None:
        """The cluster that has just these leaves, if this level has one."""
        number = int(self.owners[min(leaves)])
        return number if self.leaves_of.get(number) == leaves else None

    @property
    def kind(self) -> str:
        return "code" if self.coding else super().kind

    def with_theme_labels(self) -> Self:
        """A group that the user named or merged comes before the tree's theme."""
        if self.coding:
            codes = self.coding.codes
            parents = {n: codes[n].parent for n in self.labels if n in codes and codes[n].parent}
            return replace(self, theme_labels=parents)
        if self.tree is None:
            return self
        allowed = self.bans.reworded(self.themes, ())
        # Clusters fitted afresh stay under the theme of their rows; those made by hand have none.
        refitted = (self.leaves >= self.tree.finest) & ~self.by_hand
        leaves = np.where(refitted, self.tree.leaves, self.leaves)
        themes = themes_above(self.assignments, leaves, self.tree, allowed)
        for group in sorted(self.groups, key=len, reverse=True):
            wording = self.groups[group]
            found = "" if self.bans.forbid(wording.merged) else wording.merged
            inside = [number for number, own in self.leaves_of.items() if own < group]
            if len(inside) > 1 and (label := wording.name or found):
                themes |= dict.fromkeys(inside, label)
        return replace(self, theme_labels=shared(themes))

    def with_leaves(self, rows: Indices, leaves: Indices | int) -> Self:
        if not self.tree:
            return self
        following = max(self.next_leaf, int(np.max(leaves, initial=0)) + 1)
        return replace(self, leaves=_with(self.leaves, rows, leaves), next_leaf=following)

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

    def require_free(self, label: str, numbers: Sequence[int] = ()) -> None:
        """Raises unless the name can be given to what takes the place of these clusters."""
        label = " ".join(label.split())
        if not label:
            raise CedlError("A cluster's name cannot be empty.")
        others = (each for number, each in self.labels.items() if number not in numbers)
        if label.casefold() in map(str.casefold, others):
            raise CedlError(
                f"Another cluster is already called “{label}”. Choose another name, or merge them."
            )
        own = Leaves().union(*self.leaf_sets(numbers))
        for group, wording in self.groups.items():
            if wording.name.casefold() == label.casefold() and not (own and are_nested(own, group)):
                raise CedlError(
                    f"You called other {self.noun}s “{label}” at another level. Choose another."
                )

    def worded(self, subject: int | Leaves, **wording: Any) -> Self:
        """With parts of a `Wording` for a cluster, or for leaves that may be one at this level."""
        if not isinstance(subject, frozenset):
            return self._with_wording(int(subject), **wording)
        said = replace(self.groups.get(subject, Wording()), **wording)
        after = replace(self, groups={**self.groups, subject: said})
        number = self.cluster_on(subject)
        return after if number is None else after._with_wording(number, **wording)

    def _with_wording(self, number: int, name: str = "", **texts: Any) -> Self:
        after = self.with_name(number, name) if name else self
        if "definition" in texts:
            after = replace(after, definitions={**after.definitions, number: texts["definition"]})
        if "summary" in texts:
            after = replace(after, summaries={**after.summaries, number: texts["summary"]})
        return after

    def with_name(self, number: int, label: str) -> Self:
        """An automatic label that is the same gives way in `tidied`."""
        label = " ".join(label.split())
        old = self.cluster(number)
        phrases = besides(label, old.phrases)
        new = Cluster(
            number, label, phrases, besides(label, filter(None, (old.label, *old.runners_up)))
        )
        return replace(self.with_cluster(new), named=self.named | {number})

    def with_cluster(self, cluster: Cluster) -> Self:
        kept = (cluster if each.number == cluster.number else each for each in self.clusters)
        return replace(self, clusters=tuple(kept))

    def with_groups_matched(self) -> Self:
        """The clusters' wording is noted for other levels, and they take what was noted there."""
        if not (self.tree and (self.groups or self.named or self.definitions or self.summaries)):
            return self
        filled = Leaves().union(*self.leaves_of.values())
        groups = {left: said for group, said in self.groups.items() if (left := group & filled)}
        after = self
        for number, leaves in self.leaves_of.items():
            noted = groups.get(leaves, Wording())
            own = {
                "name": self.labels[number] if number in self.named else "",
                "definition": self.definitions.get(number, ""),
                "summary": self.summaries.get(number, ""),
            }
            lacking = {part: getattr(noted, part) for part in own if not own[part]}
            if any(lacking.values()):
                after = after._with_wording(number, **lacking)
            if any(own.values()):
                groups[leaves] = Wording(**(own | lacking), merged=noted.merged)
        return replace(after, groups=groups)

    def tidied(self) -> Self:
        """Without empty clusters, what points at them, and banned or repeated labels."""
        spared = self.coding.empty if self.coding else ()
        left = [each for each in self.clusters if self.sizes[each.number] or each.number in spared]
        numbers = [each.number for each in left]
        sound = np.isin(self.runners_up, numbers) & (self.runners_up != self.assignments)
        clusters = self.bans.reworded(left, self.named)
        kept = {each.number for each in clusters if each.label == self.labels[each.number]}
        return replace(
            self,
            clusters=clusters,
            subtopics=self.bans.pruned(self.subtopics),
            runners_up=np.where(sound, self.runners_up, UNPLACED),
            doubtful=self.doubtful & (self.assignments != UNPLACED),
            named=self.named & kept,
            pinned=self.pinned & set(numbers),
            definitions={n: self.definitions[n] for n in numbers if self.definitions.get(n)},
            summaries={n: self.summaries[n] for n in numbers if self.summaries.get(n)},
        ).with_further(*self.further)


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
