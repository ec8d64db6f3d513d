"""The lists of documents that can be read: all, a cluster's, the uncertain, the unplaced."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.study.edited import DUPLICATE, NEW, SET_ASIDE, Edited
from cedl_core.study.explanation import UNCERTAIN_BELOW
from cedl_core.study.search import Hits

ALL, UNCERTAIN, DOUBTFUL = "all", "uncertain", "doubtful"
Shelf = int | str
"""A cluster's number, `ALL`, `UNCERTAIN`, `DOUBTFUL`, or the reason why some rows are unplaced."""

_UNCERTAIN_SHARE, _UNCERTAIN_LIMITS = 0.05, (10, 200)
"""As many as someone would check, however many scores are low."""
_WORDING = {
    ALL: ("All {noun}s", ""),
    UNCERTAIN: ("Uncertain", "The closest calls between two clusters, worth a check"),
    DOUBTFUL: ("Doubtful", "Added later, and a poor fit: perhaps a new topic"),
    DUPLICATE: ("Duplicates", "Left out, and kept in the table"),
    NEW: ("New", "Added later, and like no cluster"),
    SET_ASIDE: ("Set aside", "Kept in the table, in no cluster"),
}


@dataclass(frozen=True)
class Entry:
    shelf: Shelf
    title: str
    detail: str
    size: int
    hits: int | None = None


def entries(
    clustering: Edited, hits: Hits | None = None, parts: Collection[int] = ()
) -> list[Entry]:
    """`ALL`, the clusters by falling hits and size, and then the others that have rows.

    The `parts` of a split stay together, where the whole stood.
    """
    numbers = Counter(() if hits is None else clustering.assignments[hits.rows].tolist())
    clusters = [
        Entry(
            each.number,
            each.label,
            " · ".join(each.phrases),
            clustering.sizes[each.number],
            None if hits is None else numbers[each.number],
        )
        for each in clustering.clusters
    ]
    whole = sum(each.size for each in clusters if each.shelf in parts)
    clusters.sort(key=lambda each: (each.shelf not in parts, -each.size))
    clusters.sort(
        key=lambda each: (-(each.hits or 0), -whole if each.shelf in parts else -each.size)
    )
    shelves = (ALL, UNCERTAIN, DOUBTFUL, *sorted(set(clustering.reasons.values())))
    everything, *others = (_other_entry(clustering, shelf, hits) for shelf in shelves)
    return [everything, *clusters, *(each for each in others if each.size)]


def listed(clustering: Edited, shelf: Shelf, hits: Hits | None = None) -> Indices:
    """In reading order: the best hits, the most typical, or the least certain first."""
    rows = _in_turn(clustering) if shelf == ALL else _rows_on(clustering, shelf)
    if hits is None:
        return rows
    order, others = (hits.rows, rows) if hits.ranked else (rows, hits.rows)
    return order[np.isin(order, others)]


def also_members(clustering: Edited, number: int) -> Indices:
    """The rows that have this as a further cluster."""
    rows, further = clustering.further
    return rows[further == number]


def _other_entry(clustering: Edited, shelf: str, hits: Hits | None) -> Entry:
    rows = _rows_on(clustering, shelf)
    title, detail = _WORDING.get(shelf, ("Not placed", shelf.strip("()").capitalize()))
    found = None if hits is None else int(np.isin(hits.rows, rows).sum())
    return Entry(shelf, title.format(noun=clustering.noun), detail, len(rows), found)


def _rows_on(clustering: Edited, shelf: Shelf) -> Indices:
    if isinstance(shelf, int):
        return clustering.rows_of(shelf)
    if shelf == ALL:
        return np.arange(len(clustering.scores))
    if shelf == DOUBTFUL:
        return np.flatnonzero(clustering.doubtful)
    if shelf != UNCERTAIN:
        return clustering.rows_marked(shelf)
    contested = (clustering.assignments != UNPLACED) & (len(clustering.clusters) > 1)
    rows = np.flatnonzero(contested & (clustering.scores < UNCERTAIN_BELOW))
    most = int(np.clip(_UNCERTAIN_SHARE * len(contested), *_UNCERTAIN_LIMITS))
    return rows[np.argsort(clustering.scores[rows], kind="stable")[:most]]


def _in_turn(clustering: Edited) -> Indices:
    """Each cluster's most typical document, then each one's second, and so on."""
    members = [clustering.rows_of(number) for number in sorted(clustering.labels)]
    turns = np.concatenate([np.arange(len(rows)) for rows in members])
    placed = np.concatenate(members)[np.argsort(turns, kind="stable")]
    return np.append(placed, np.flatnonzero(clustering.assignments == UNPLACED))
