"""The lists of documents that can be read, and the part of each text that is worth showing."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.study.edits.clustering import DUPLICATE, NEW, SET_ASIDE, EditedClustering
from cedl_core.study.explanation import UNCERTAIN_BELOW
from cedl_core.study.finder import Hits, matched_spans
from cedl_core.text.phrases.variants import Variants, highlight

ALL, UNCERTAIN, DOUBTFUL = "all", "uncertain", "doubtful"
ListId = int | str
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
Pieces = list[tuple[str, bool]]
"""A text in pieces, each with whether it is highlighted."""

_SEARCHED = 30_000
_LENGTH = 340
_OPENING, _LEAD_IN = 90, 70


@dataclass(frozen=True)
class Entry:
    list_id: ListId
    title: str
    detail: str
    size: int
    hits: int | None = None


def entries(
    clustering: EditedClustering, hits: Hits | None = None, parts: Collection[int] = ()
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
    whole = sum(each.size for each in clusters if each.list_id in parts)
    clusters.sort(key=lambda each: (each.list_id not in parts, -each.size))
    clusters.sort(
        key=lambda each: (-(each.hits or 0), -whole if each.list_id in parts else -each.size)
    )
    lists = (ALL, UNCERTAIN, DOUBTFUL, *sorted(set(clustering.reasons.values())))
    everything, *others = (_other_entry(clustering, list_id, hits) for list_id in lists)
    return [everything, *clusters, *(each for each in others if each.size)]


def listed(clustering: EditedClustering, list_id: ListId, hits: Hits | None = None) -> Indices:
    """In reading order: the best hits, the most typical, or the least certain first."""
    rows = _in_turn(clustering) if list_id == ALL else _rows_on(clustering, list_id)
    if hits is None:
        return rows
    order, others = (hits.rows, rows) if hits.ranked else (rows, hits.rows)
    return order[np.isin(order, others)]


def also_members(clustering: EditedClustering, number: int) -> Indices:
    """The rows that have this as a further cluster."""
    rows, further = clustering.further
    return rows[further == number]


def _other_entry(clustering: EditedClustering, list_id: str, hits: Hits | None) -> Entry:
    rows = _rows_on(clustering, list_id)
    title, detail = _WORDING.get(list_id, ("Not placed", list_id.strip("()").capitalize()))
    found = None if hits is None else int(np.isin(hits.rows, rows).sum())
    return Entry(list_id, title.format(noun=clustering.noun), detail, len(rows), found)


def _rows_on(clustering: EditedClustering, list_id: ListId) -> Indices:
    if isinstance(list_id, int):
        return clustering.rows_of(list_id)
    if list_id == ALL:
        return np.arange(len(clustering.scores))
    if list_id == DOUBTFUL:
        return np.flatnonzero(clustering.doubtful)
    if list_id != UNCERTAIN:
        return clustering.rows_marked(list_id)
    contested = (clustering.assignments != UNPLACED) & (len(clustering.clusters) > 1)
    rows = np.flatnonzero(contested & (clustering.scores < UNCERTAIN_BELOW))
    most = int(np.clip(_UNCERTAIN_SHARE * len(contested), *_UNCERTAIN_LIMITS))
    return rows[np.argsort(clustering.scores[rows], kind="stable")[:most]]


def _in_turn(clustering: EditedClustering) -> Indices:
    """Each cluster's most typical document, then each one's second, and so on."""
    members = [clustering.rows_of(number) for number in sorted(clustering.labels)]
    turns = np.concatenate([np.arange(len(rows)) for rows in members])
    placed = np.concatenate(members)[np.argsort(turns, kind="stable")]
    return np.append(placed, np.flatnonzero(clustering.assignments == UNPLACED))


def marked(
    text: str, phrases: Sequence[str], variants: Variants, patterns: Sequence[str] = ()
) -> Pieces:
    """The whole text, with the phrases and what a search's `patterns` match highlighted.

    In a very long text, only the first part is highlighted.
    """
    searched, lit = text[:_SEARCHED], np.zeros(len(text), bool)
    if searched and phrases:
        parts, marks = zip(*highlight(searched, phrases, variants), strict=True)
        lit[: len(searched)] = np.repeat(marks, [len(each) for each in parts])
    for start, end in matched_spans(searched, patterns) if patterns else ():
        lit[start:end] = True
    cuts = sorted({0, *(np.flatnonzero(np.diff(lit)) + 1).tolist(), len(text)})
    return [(text[a:b], bool(lit[a])) for a, b in pairwise(cuts)]


def excerpt(pieces: Pieces) -> Pieces:
    """The opening, and the first highlight even if that comes much later."""
    pieces = [(re.sub(r"\s+", " ", re.sub(r"\n\s*\n", " – ", text)), lit) for text, lit in pieces]
    if (
        len(pieces) > 1
        and not pieces[0][1]
        and pieces[1][1]
        and len(before := pieces[0][0]) > _LENGTH - _LEAD_IN
    ):
        pieces[0] = f"{_cut(before, _OPENING)} {before[-_LEAD_IN:].split(' ', 1)[-1]}", False
    kept: Pieces = []
    room = _LENGTH
    for text, lit in pieces:
        if len(text) > room and not lit:
            return [*kept, (_cut(text, max(room, 0)), False)]
        kept.append((text, lit))
        room -= len(text)
    return kept


def _cut(text: str, length: int) -> str:
    return f"{text[:length].rsplit(' ', 1)[0]} …"
