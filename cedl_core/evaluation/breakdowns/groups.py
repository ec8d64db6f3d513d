"""Sort rows into groups by the values of a column, and put the groups in order."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.corpus.dates import MONTHS, folded
from cedl_core.corpus.numbers import numbers_in
from cedl_core.corpus.tables.cells import plainly_spaced

BLANK = "(blank)"
MOST_GROUPS = 20
SEPARATORS = {";": "semicolons", "|": "vertical bars", ",": "commas"}
_RARE = 5
"""A value in fewer rows is pooled."""
_ALWAYS_NAMED = 8
"""A column with this few values is shown whole, however rare some are."""
_RANGES = 6
_POOL = re.compile(r"\([0-9,]+ other values\)")
_SAMPLE_CELLS = 5_000
_DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_BELOW = r"<|≤|under|below|less than|fewer than|up to"
_ABOVE = r">|≥|over|above|more than"
_BAND = re.compile(rf"(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))?[\s$€£¥(\[=]*(?P<minus>-)?[0-9]")
_WEEKDAYS = (
    "monday mon, tuesday tue tues, wednesday wed, thursday thu thur thurs, friday fri, "
    "saturday sat, sunday sun"
)
_RATINGS = (
    "strongly disagree, disagree, somewhat disagree, neither agree nor disagree, neutral, "
    "somewhat agree, agree, strongly agree",
    "very dissatisfied, dissatisfied, somewhat dissatisfied, neither satisfied nor dissatisfied, "
    "neutral, somewhat satisfied, satisfied, very satisfied",
    "very poor, poor, neither good nor poor, fair, average, good, very good, excellent",
    "never, rarely, sometimes, often, usually, always",
    "very low, low, medium, high, very high",
)
_SCALES = (
    MONTHS,
    {name: day for day, names in enumerate(_WEEKDAYS.split(", ")) for name in names.split()},
    *({name: step for step, name in enumerate(scale.split(", "))} for scale in _RATINGS),
)

Rank = tuple[float, ...]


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
    unit: str | None = None
    """For periods of time, their length, unless some were joined."""
    pooled: bool = False
    """Whether the last of the known groups holds the rare values."""
    overlap: bool = False
    """Whether a row can be in several groups."""

    @property
    def named(self) -> int:
        return self.known - self.pooled


def indicator_matrix(places: Indices, groups: Indices, shape: tuple[int, int]) -> csr_array:
    marks = csr_array((np.ones(len(places), np.int64), (places, groups)), shape=shape)
    return marks.minimum(1)


def groups_of(cells: pd.Series, separator: str | None = None, most: int = MOST_GROUPS) -> Groups:
    """`separator` stands between a cell's values: "" if there is none, None to find out."""
    of_row, distinct = cells.factorize(sort=True)
    copies = np.bincount(of_row)
    separator = guess_separator(pd.Series(distinct)) if separator is None else separator
    values = _values(distinct.tolist(), copies, separator)
    counts = _counted(values, copies)
    names, group_of, notes = _ranges(counts, most) or _pooled(counts, most)
    known = len(names)
    pairs = [
        (at, group_of.get(each, known)) for at, own in enumerate(values) for each in own or [""]
    ]
    names += [BLANK] * (not all(values))
    places, groups = np.array(pairs).T
    members = indicator_matrix(places, groups, (len(values), len(names)))[of_row]
    pooled = known > 0 and bool(_POOL.fullmatch(names[known - 1]))
    if overlap := any(len(own) > 1 for own in values):
        notes.append(f"Cells are split at {SEPARATORS[separator]}; a row counts under each value.")
    column = str(cells.name)
    return Groups(
        column, tuple(names), members, known, tuple(notes), pooled=pooled, overlap=overlap
    )


def guess_separator(cells: pd.Series) -> str:
    """The mark whose parts recur from cell to cell, as keywords do and “Lyon, France” does not."""
    distinct = cells.drop_duplicates().sort_values().tolist()
    distinct = distinct[:: len(distinct) // _SAMPLE_CELLS + 1]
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
    counts = _counted(values, copies)
    of_spelling, usual = one_spelling(list(counts), np.fromiter(counts.values(), int))
    spelling = {each: usual[at] for each, at in zip(counts, of_spelling.tolist(), strict=True)}
    return [list(dict.fromkeys(map(spelling.__getitem__, own))) for own in values]


def _counted(values: list[list[str]], copies: Indices) -> Counter[str]:
    counts: Counter[str] = Counter()
    for own, rows in zip(values, copies.tolist(), strict=True):
        for value in own:
            counts[value] += rows
    return counts


_Naming = tuple[list[str], dict[str, int], list[str]]


def _pooled(counts: Counter[str], most: int) -> _Naming:
    """The commonest first, unless the values have an order. A scale keeps its rare steps."""
    names = [value for value, _ in counts.most_common()]
    is_scale = len(names) <= most and natural_order(names)
    if len(names) > min(_ALWAYS_NAMED, most) and not is_scale:
        common = [value for value in names[:most] if counts[value] >= _RARE]
        common = common or names[: min(_ALWAYS_NAMED, most)]
        names = common if len(common) < len(names) - 1 else names
    names = list(dict.fromkeys([*natural_order(names), *names]))
    group_of = dict.fromkeys(counts, len(names)) | {name: at for at, name in enumerate(names)}
    if pooled := len(counts) - len(names):
        note = f"The {pooled:,} rarest of {len(counts):,} values are pooled."
        return [*names, f"({pooled:,} other values)"], group_of, [note]
    return names, group_of, []


def _ranges(counts: Counter[str], most: int) -> _Naming | None:
    """Ages and amounts fall into ranges of about equal size. Answers in words follow them."""
    numbers = numbers_in(list(counts))
    known = np.flatnonzero(np.isfinite(numbers))
    if len(known) <= max(most, MOST_GROUPS, len(counts) / 2):
        return None
    known = known[np.argsort(numbers[known], kind="stable")]
    values = np.array(list(counts), object)[known].tolist()
    rows = np.array([counts[value] for value in values])
    # 1043 and 1,043 are one number, and so in one range.
    below = (np.cumsum(rows) - rows)[np.searchsorted(numbers[known], numbers[known])]
    bins = below * min(_RANGES, most) // rows.sum()
    _, firsts, groups = np.unique(bins, return_index=True, return_inverse=True)
    ends = zip(firsts, [*firsts[1:] - 1, len(values) - 1], strict=True)
    names = [values[a] if a == b else f"{values[a]} to {values[b]}" for a, b in ends]
    group_of = dict(zip(values, groups.tolist(), strict=True))
    rest = Counter({value: count for value, count in counts.items() if value not in group_of})
    words, word_group, notes = _pooled(rest, most)
    group_of |= {value: len(names) + group for value, group in word_group.items()}
    notes = ["The numbers are put into ranges of about equal size.", *notes]
    return [*names, *words], group_of, notes


def value_key(value: str) -> str:
    """The same for “North”, “north” and “North ”."""
    return plainly_spaced(value).casefold()


def one_spelling(spellings: Sequence[str], counts: Indices) -> tuple[Indices, list[str]]:
    """Each spelling's value, and for each value the commonest spelling, which stands for it."""
    of_spelling, _ = pd.factorize(np.array([value_key(each) for each in spellings], object))
    order = np.lexsort((-counts, of_spelling))
    _, firsts = np.unique(of_spelling[order], return_index=True)
    return of_spelling, [spellings[at] for at in order[firsts]]


def natural_order(values: Sequence[str]) -> list[str]:
    """The values that lie on one scale, in order. Empty, unless at least half of them do."""
    plain = [folded(value).removesuffix(".") for value in values]
    scales: list[list[Rank | None]] = [
        [(number,) if np.isfinite(number) else None for number in numbers_in(values)],
        *(_steps(plain, scale) for scale in _SCALES),
        [_band(each) for each in plain],
        _series(plain),
    ]
    ranks = max(scales, key=lambda scale: len(scale) - scale.count(None))
    ranked = sorted((rank, value) for rank, value in zip(ranks, values, strict=True) if rank)
    return [value for _, value in ranked] if len(ranked) >= max(len(values) / 2, 2) else []


def _steps(values: list[str], scale: dict[str, int]) -> list[Rank | None]:
    return [(scale[each],) if each in scale else None for each in values]


def _band(value: str) -> Rank | None:
    """As in “1 - Poor”, “18–24”, “65+” and “Under 18”."""
    if not (found := _BAND.match(value)):
        return None
    first, *rest = _numbers(value)
    side = -1 if found["below"] else 1 if found["above"] else 0
    return -first if found["minus"] else first, side, *rest


def _series(values: list[str]) -> list[Rank | None]:
    """The most values that differ only in their numbers, as “Wave 2” and “Wave 10” do."""
    stems = [_DIGITS.sub("0", value) for value in values]
    counts = Counter(stems)
    usual = max(sorted(counts), key=counts.__getitem__, default="")
    return [
        _numbers(value) or None if stem == usual else None
        for value, stem in zip(values, stems, strict=True)
    ]


def _numbers(value: str) -> Rank:
    return tuple(float(each.replace(",", "")) for each in _DIGITS.findall(value))
