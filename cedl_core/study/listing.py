"""The lists of documents that can be read, and the part of each text that is worth showing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cedl_core.answers.base import Respondents
from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED
from cedl_core.corpus.non_answers import BLANK, DONT_KNOW, NON_ANSWERS, NOT_APPLICABLE, NOTHING
from cedl_core.study.edits.clustering import DUPLICATE, NEW, SET_ASIDE, EditedClustering
from cedl_core.study.edits.quotes import with_title_once
from cedl_core.study.explanation import UNCERTAIN_BELOW
from cedl_core.study.finder import Hits, matched_spans
from cedl_core.text.phrases.variants import Variants, highlight

ALL, UNCERTAIN, DOUBTFUL = "all", "uncertain", "doubtful"
ListId = int | str
"""A cluster's number, a `theme_id`, one of those three, or the reason why rows are unplaced."""
_THEME = "theme-"

_UNCERTAIN_SHARE, _UNCERTAIN_LIMITS = 0.05, (10, 200)
"""As many as someone would check, however many scores are low."""
_WORDING = {
    ALL: ("All {noun}s", ""),
    UNCERTAIN: ("Uncertain", "The closest calls between two clusters, worth a check"),
    DOUBTFUL: ("Doubtful", "Added later, and a poor fit: perhaps a new topic"),
    DUPLICATE: ("Duplicates", "Left out, and kept in the table"),
    NEW: ("New", "Added later, and like no cluster"),
    SET_ASIDE: ("Set aside", "Kept in the table, in no cluster"),
    NOTHING: ("“Nothing”", ""),
    DONT_KNOW: ("“Don’t know”", ""),
    NOT_APPLICABLE: ("“Not applicable”", ""),
    BLANK: ("Blank", ""),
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
    """Respondents, and so not the rows if those are statements."""
    share: float
    """Of the base. 0 if all of the list is outside it."""
    hits: int | None = None
    subthemes: "tuple[Entry, ...]" = ()
    """The clusters of a theme, in their order."""


def theme_id(number: int) -> str:
    """The list of the theme above this cluster."""
    return f"{_THEME}{number}"


def clusters_on(clustering: EditedClustering, list_id: ListId) -> list[int]:
    """The cluster, or those of the theme, the largest first. Other lists have none."""
    if isinstance(list_id, int):
        return [list_id]
    themes = clustering.theme_labels
    label = next((themes[number] for number in themes if theme_id(number) == list_id), None)
    numbers = (number for number in themes if themes[number] == label)
    return sorted(numbers, key=lambda number: (-clustering.sizes[number], number))


def entries(
    respondents: Respondents[EditedClustering],
    hits: Hits | None = None,
    parts: Collection[int] = (),
) -> list[Entry]:
    """`ALL`, the themes and lone clusters by falling hits and size, and the others that have rows.

    The `parts` of a split stay together, where the whole stood.
    """
    clustering = respondents.placed
    is_hit = np.zeros(len(respondents.source), bool)
    is_hit[hits.rows if hits else []] = True

    def entry(list_id: ListId, title: str, detail: str, rows: Indices) -> Entry:
        who = respondents.behind(rows)
        found = None if hits is None else len(respondents.behind(rows[is_hit[rows]]))
        return Entry(list_id, title, detail, len(who), respondents.share_of(who), found)

    def theme_entry(label: str, own: list[Entry]) -> Entry:
        numbers = [int(each.list_id) for each in own]
        largest = min(numbers, key=lambda number: (-clustering.sizes[number], number))
        rows = np.concatenate(list(map(respondents.rows_counted_in, numbers)))
        whole = entry(theme_id(largest), label, " · ".join(each.title for each in own), rows)
        return replace(whole, subthemes=tuple(own))

    def other_entry(list_id: str) -> Entry:
        title, detail = _WORDING.get(list_id, ("Not placed", list_id.strip("()").capitalize()))
        rows = _rows_on(clustering, list_id)
        return entry(list_id, title.format(noun=respondents.noun), detail, rows)

    by_theme: dict[str | None, list[Entry]] = {None: []}
    for each in clustering.clusters:
        rows = respondents.rows_counted_in(each.number)
        own = entry(each.number, each.label, " · ".join(each.phrases), rows)
        by_theme.setdefault(clustering.theme_labels.get(each.number), []).append(own)
    lone = by_theme.pop(None)
    themes = [theme_entry(str(label), _ordered(own, parts)) for label, own in by_theme.items()]
    reasons = sorted(set(clustering.reasons.values()) - set(NON_ANSWERS))
    lists = (ALL, UNCERTAIN, DOUBTFUL, *reasons, *NON_ANSWERS)
    everything, *others = map(other_entry, lists)
    return [everything, *_ordered(themes + lone, parts), *(each for each in others if each.size)]


def by_id(entries: Sequence[Entry]) -> dict[ListId, Entry]:
    return {each.list_id: each for entry in entries for each in (entry, *entry.subthemes)}


def _ordered(entries: list[Entry], parts: Collection[int]) -> list[Entry]:
    whole = sum(each.size for each in entries if each.list_id in parts)
    entries.sort(key=lambda each: (each.list_id not in parts, -each.size))
    entries.sort(
        key=lambda each: (-(each.hits or 0), -whole if each.list_id in parts else -each.size)
    )
    return entries


def listed(clustering: EditedClustering, list_id: ListId, hits: Hits | None = None) -> Indices:
    """In reading order: the best hits, the most typical, or the least certain first."""
    if list_id == ALL:
        unplaced = np.flatnonzero(clustering.assignments == UNPLACED)
        rows = np.append(_in_turn(clustering, sorted(clustering.labels)), unplaced)
    elif numbers := clusters_on(clustering, list_id):
        rows = _in_turn(clustering, numbers)
    else:
        rows = _rows_on(clustering, str(list_id))
    if hits is None:
        return rows
    order, others = (hits.rows, rows) if hits.ranked else (rows, hits.rows)
    return order[np.isin(order, others)]


def also_members(clustering: EditedClustering, number: int) -> Indices:
    """The rows that have this as a further cluster."""
    rows, further = clustering.further
    return rows[further == number]


def _rows_on(clustering: EditedClustering, list_id: str) -> Indices:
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


def _in_turn(clustering: EditedClustering, numbers: Sequence[int]) -> Indices:
    """Each cluster's most typical document, then each one's second, and so on."""
    members = [clustering.rows_of(number) for number in numbers]
    turns = np.concatenate([np.arange(len(rows)) for rows in members])
    return np.concatenate(members)[np.argsort(turns, kind="stable")]


def marked(
    text: str, phrases: Sequence[str], variants: Variants, patterns: Sequence[str] = ()
) -> Pieces:
    """The whole text, with the phrases and what a search's `patterns` match highlighted.

    In a very long text, only the first part is highlighted.
    """
    text = with_title_once(text)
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
