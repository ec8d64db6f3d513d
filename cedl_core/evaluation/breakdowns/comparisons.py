"""The search for findings in one column: what rises and falls, and what sets a group apart.

Every comparison that is tried counts in Bonferroni's correction, each pair of cut points too.
`scope` is the further factor for the other columns and kinds that the report looks at.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement

import numpy as np

from cedl_core.arrays import Flags
from cedl_core.evaluation.breakdowns.crosstab import LEVEL, Breakdown
from cedl_core.evaluation.breakdowns.finding import FEWEST, Finding, Kind, Side, percentages
from cedl_core.evaluation.breakdowns.periods import runs_of, span_name
from cedl_core.evaluation.breakdowns.shares import Difference, Tally

_MOST_PERIODS = 8
_LEAST_CHANGE = 0.1
"""Of the larger share. Very many rows make differences sure that nobody would care about."""


def trends(breakdown: Breakdown, scope: float) -> Iterator[Finding]:
    """At most one a cluster: a peak or a dip if it has one, and else its surest rise or fall."""
    runs = runs_of(breakdown.tally.sources[0, : breakdown.groups.known], FEWEST, _MOST_PERIODS)
    if len(runs) < 2:
        return

    def span(first: int, stop: int) -> range:
        return range(runs[first].start, runs[stop - 1].stop)

    def tally_of(spans: Sequence[range]) -> Tally:
        parts = [[at in each for each in spans] for at in range(len(breakdown.groups.names))]
        return breakdown.tally.joined(np.array(parts, float))

    cuts, end = range(1, len(runs)), len(runs)
    steps: list[tuple[range, ...]]
    turns: list[tuple[range, ...]]
    steps = [(span(0, a), span(b, end)) for a, b in combinations_with_replacement(cuts, 2)]
    turns = [(span(0, a), span(a, b), span(b, end)) for a, b in combinations(cuts, 2)]
    factor = scope * len(breakdown.clusters) * (len(steps) + len(turns))
    found: dict[int, Finding] = {}
    for spans in filter(None, (steps, turns)):
        sides = [tally_of(side) for side in zip(*spans, strict=True)]
        changes = list(map(Difference, sides, sides[1:]))
        # A turn must differ from what comes before and from what comes after, and is as sure as
        # the less sure of the two.
        p = np.max([_corrected(each, factor) for each in changes], axis=0)
        if len(changes) > 1:
            p[changes[0].z * changes[1].z > 0] = 1
        sureness = np.min([np.abs(each.z) for each in changes], axis=0) * (p < LEVEL)
        strength = np.max([_strength(each, breakdown) for each in changes], axis=0)
        for cluster in np.flatnonzero(sureness.any(axis=1)).tolist():
            cell = cluster, int(sureness[cluster].argmax())
            chosen = spans[cell[1]]
            short = [span_name(breakdown.groups, each) for each in chosen]
            times = list(zip(_times(breakdown, chosen, runs), short, strict=True))
            told = _sides(breakdown, cell, sides, times, [(each, ()) for each in chosen])
            said = _trend_words(told, breakdown.noun)
            found[cluster] = _finding("trend", breakdown, cell, said, told, p, strength)
    yield from found.values()


def _times(breakdown: Breakdown, spans: Sequence[range], runs: Sequence[range]) -> list[str]:
    """Each span as the words after a figure, such as “before 2011”."""
    name = partial(span_name, breakdown.groups)
    early, *middle, late = spans

    def within(span: range) -> str:
        is_day = breakdown.groups.unit == "day"
        if " to " in name(span):
            return f"from {name(span)}"
        return f"{'on' if is_day else 'in'} {name(span)}"

    if middle:
        return [f"before {name(middle[0][:1])}", within(middle[0]), f"after {name(middle[0][-1:])}"]
    following = next(run for run in runs if run.start >= early.stop)
    first = within(early) if len(early) == 1 else f"before {name(following[:1])}"
    if len(late) == 1:
        return [first, within(late)]
    if following.start == late.start and len(early) > 1:
        return [first, f"from {name(late[:1])} on"]
    preceding = next(run for run in runs[::-1] if run.stop <= late.start)
    return [first, f"after {name(preceding[-1:])}"]


def _trend_words(sides: Sequence[Side], noun: str) -> str:
    first, second, *rest = sides
    rose = second.value > first.value
    if not rest:
        return (
            f"{'rose' if rose else 'fell'} from {first.figure} of {noun}s {first.name} to "
            f"{second.figure} {second.name}"
        )
    return (
        f"{'peaked' if rose else 'dipped'} {second.name}, at {second.figure} of {noun}s, against "
        f"{first.figure} before and {rest[0].figure} after"
    )


def differences(breakdown: Breakdown, scope: float, title: str) -> Iterator[Finding]:
    """At most one a cluster: the group that differs most from the rest.

    `title` is what the sentences call the column.
    """
    groups, difference = breakdown.groups, breakdown.difference
    large = np.minimum(difference.one.sources, difference.other.sources) >= FEWEST
    tried = difference.tested & large & (np.arange(len(groups.names)) < groups.named)
    filled = np.flatnonzero(breakdown.bases[: groups.known]).tolist()
    is_pair = len(filled) == groups.named == 2 and not groups.overlap
    # With two groups, the one's comparison is the other's too.
    p = _corrected(difference, scope * tried.sum() / (1 + is_pair), tried)
    strength, verb = _strength(difference, breakdown), "includes" if groups.overlap else "is"
    more = (p < LEVEL) & (difference.z > 0)
    # Where a cluster is common says more than where it is rare, and mostly implies it.
    told = np.where(more.any(axis=1, keepdims=True), more, p < LEVEL)
    for cluster in np.flatnonzero(told.any(axis=1)).tolist():
        group = int((strength * told)[cluster].argmax())
        rest = [each for each in filled if each != group]
        name, second = groups.names[group], groups.names[rest[0]]
        names = [
            (f"where {title} {verb} “{name}”", name),
            (f"where it is “{second}”", second) if is_pair else ("elsewhere", "Elsewhere"),
        ]
        cell, members = (cluster, group), [([group], ()), (rest, [group])]
        one, other = _sides(breakdown, cell, (difference.one, difference.other), names, members)
        said = (
            f"is {'more' if more[cell] else 'less'} common {one.name}: {one.figure} of "
            f"{breakdown.noun}s, against {other.figure} {other.name}"
        )
        yield _finding("group", breakdown, cell, said, (one, other), p, strength / (2 - more))


def _corrected(difference: Difference, factor: float, tried: Flags | bool = True) -> np.ndarray:
    from scipy.special import ndtri

    one, other = difference.one.shares, difference.other.shares
    matters = np.abs(one - other) >= _LEAST_CHANGE * np.maximum(one, other)
    factor = max(factor, 1)
    # The exact p is slow, and cannot pass where z falls this far short of the normal curve's limit.
    near = np.abs(difference.z) > -ndtri(LEVEL / factor / 2) * 2 / 3
    return np.minimum(difference.p(tried & matters & near) * factor, 1)


def _strength(difference: Difference, breakdown: Breakdown) -> np.ndarray:
    one, other, whole = difference.one, difference.other, breakdown.respondents.weights.sum()
    balance = one.weighted_bases * other.weighted_bases
    balance /= np.maximum(difference.both.weighted_bases, 1e-9) * whole
    return np.abs(one.shares - other.shares) * np.sqrt(balance)


def _sides(
    breakdown: Breakdown,
    cell: tuple[int, int],
    tallies: Sequence[Tally],
    names: Sequence[tuple[str, str]],
    members: Sequence[tuple[Sequence[int], Sequence[int]]],
) -> tuple[Side, ...]:
    """`members` has, for each side, the groups that its rows are in, and those they are not in."""
    shares = [float(each.shares[cell]) for each in tallies]
    return tuple(
        Side(
            *name,
            share,
            figure,
            int(tally.counts[cell]),
            int(tally.bases[cell]),
            float(tally.effective_bases[cell]) if breakdown.is_weighted else None,
            partial(breakdown.rows_in, cell[0], *groups),
        )
        for tally, name, share, figure, groups in zip(
            tallies, names, shares, percentages(shares), members, strict=True
        )
    )


def _finding(
    kind: Kind,
    breakdown: Breakdown,
    cell: tuple[int, int],
    said: str,
    sides: tuple[Side, ...],
    p: np.ndarray,
    strength: np.ndarray,
) -> Finding:
    cluster, highest = breakdown.clusters[cell[0]], np.argmax([each.value for each in sides])
    return Finding(
        kind,
        cluster.number,
        cluster.label,
        breakdown.groups.column,
        f"“{cluster.label}” {said}.",
        sides,
        float(p[cell]),
        float(strength[cell]),
        int(highest),
    )
