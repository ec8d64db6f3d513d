"""Sorts rows into groups by the values of a column."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.corpus.categories import plainly_spaced

BLANK = "(blank)"
MOST_GROUPS = 20
SEPARATORS = {";": "semicolons", "|": "vertical bars", ",": "commas"}
_RARE = 5
"""A value in fewer rows is pooled."""
_ALWAYS_NAMED = 8
"""A column with this few values is shown whole, however rare some are."""
_RANGES = 6
_SURVEYED_CELLS = 5_000


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    names: tuple[str, ...]
    members: csr_array
    """Rows × groups, 1 where the row is in the group. Every row is in at least one."""
    known: int
    """The groups after this many hold the rows whose value is missing."""
    notes: tuple[str, ...] = ()
    starts: np.ndarray | None = None
    """For periods of time, the day on which each begins."""


def marks_at(places: Indices, groups: Indices, shape: tuple[int, int]) -> csr_array:
    marks = csr_array((np.ones(len(places), np.int64), (places, groups)), shape=shape)
    return marks.minimum(1)


def groups_of(cells: pd.Series, separator: str | None = None, most: int = MOST_GROUPS) -> Groups:
    """`separator` stands between a cell's values: "" if there is none, None to find out."""
    of_row, distinct = cells.factorize(sort=True)
    copies = np.bincount(of_row)
    separator = guess_separator(cells) if separator is None else separator
    values = _values(distinct.tolist(), copies, separator)
    counts = _counted(values, copies)
    names, group_of, notes = _ranges(counts, most) or _pooled(counts, most)
    known = len(names)
    pairs = [
        (at, group_of.get(each, known)) for at, own in enumerate(values) for each in own or [""]
    ]
    names += [BLANK] * (not all(values))
    places, groups = np.array(pairs).T
    members = marks_at(places, groups, (len(values), len(names)))[of_row]
    if any(len(own) > 1 for own in values):
        notes.append(f"Cells are split at {SEPARATORS[separator]}; a row counts under each value.")
    return Groups(str(cells.name), tuple(names), members, known, tuple(notes))


def guess_separator(cells: pd.Series) -> str:
    """The mark whose parts recur from cell to cell, as keywords do and “Lyon, France” does not."""
    distinct = cells.drop_duplicates().sort_values().tolist()
    distinct = distinct[:: len(distinct) // _SURVEYED_CELLS + 1]
    for mark in SEPARATORS:
        split = [set(_parts(cell.casefold(), mark)) for cell in distinct]
        seen = Counter(part for parts in split for part in parts)
        listed = {part for parts in split if len(parts) > 1 for part in parts}
        if mark != "," and any(seen[part] > 1 for part in listed):
            return mark
        # Commas are also punctuation, so most of their parts must be answers on their own.
        alone = {part for parts in split if len(parts) == 1 for part in parts}
        if len(listed & alone) > len(listed) / 2 and any(map(str.isalpha, "".join(listed))):
            return mark
    return ""


def _parts(cell: str, separator: str) -> list[str]:
    return list(filter(None, map(plainly_spaced, cell.split(separator) if separator else [cell])))


def _values(cells: list[str], copies: Indices, separator: str) -> list[list[str]]:
    values = [_parts(cell, separator) for cell in cells]
    if not separator:
        return values
    # Authors capitalise the same keyword in many ways. The commonest stands for them all.
    commonest_last = reversed(_counted(values, copies).most_common())
    spelling = {value.casefold(): value for value, _ in commonest_last}
    return [list(dict.fromkeys(spelling[value.casefold()] for value in own)) for own in values]


def _counted(values: list[list[str]], copies: Indices) -> Counter[str]:
    counts: Counter[str] = Counter()
    for own, rows in zip(values, copies.tolist(), strict=True):
        for value in own:
            counts[value] += rows
    return counts


_Naming = tuple[list[str], dict[str, int], list[str]]


def _pooled(counts: Counter[str], most: int) -> _Naming:
    names = [value for value, _ in counts.most_common()]
    if len(names) > min(_ALWAYS_NAMED, most):
        common = [value for value in names[:most] if counts[value] >= _RARE]
        common = common or names[: min(_ALWAYS_NAMED, most)]
        names = common if len(common) < len(names) - 1 else names
    numbers = _numbers(names)
    if numbers is not None:
        names = [names[place] for place in np.argsort(numbers, kind="stable")]
    group_of = dict.fromkeys(counts, len(names)) | {name: at for at, name in enumerate(names)}
    if pooled := len(counts) - len(names):
        note = f"The {pooled:,} rarest of {len(counts):,} values are pooled."
        return [*names, f"({pooled:,} other values)"], group_of, [note]
    return names, group_of, []


def _ranges(counts: Counter[str], most: int) -> _Naming | None:
    """Ages and amounts fall into ranges of about equal size, named by their ends."""
    values = list(counts)
    if len(values) <= max(most, MOST_GROUPS) or (numbers := _numbers(values)) is None:
        return None
    values = [values[place] for place in np.argsort(numbers, kind="stable")]
    rows = np.array([counts[value] for value in values])
    bins = (np.cumsum(rows) - rows) * min(_RANGES, most) // rows.sum()
    _, firsts, groups = np.unique(bins, return_index=True, return_inverse=True)
    ends = zip(firsts, [*firsts[1:] - 1, len(values) - 1], strict=True)
    names = [values[a] if a == b else f"{values[a]} to {values[b]}" for a, b in ends]
    note = "The numbers are put into ranges of about equal size."
    return names, dict(zip(values, groups.tolist(), strict=True)), [note]


def _numbers(values: list[str]) -> np.ndarray | None:
    cells = pd.Series(values, dtype="str")
    is_number = cells.str.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
    return cells.astype(float).to_numpy() if is_number.all() else None
