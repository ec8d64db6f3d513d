"""A finding: a difference that a corrected test backs, as a sentence with its figures and rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from cedl_core.arrays import Indices
from cedl_core.evaluation.breakdowns.crosstab import LEVEL

Kind = Literal["trend", "group", "driver"]
MOST_FINDINGS = 10
FEWEST = 20
"""Respondents or documents on each side of a finding. A smaller group is never named."""


@dataclass(frozen=True, eq=False)
class Side:
    """One of the sets of rows that a finding compares."""

    name: str
    """As it stands in the sentence: “where region is North”."""
    short_name: str
    """As it stands beside a bar: “North”."""
    value: float
    """The cluster's share of these rows or, for a driver, their mean rating."""
    figure: str
    """The value as it is printed."""
    count: int
    """How many of them are in the cluster, unweighted."""
    base: int
    effective_base: float | None
    """None without weights."""
    find_rows: Callable[[], Indices] = field(repr=False)

    @cached_property
    def rows(self) -> Indices:
        """The corpus's rows that are counted, the most typical first."""
        return self.find_rows()

    @property
    def counts(self) -> str:
        said = f"{self.count:,} of {self.base:,}"
        if self.effective_base is None:
            return said
        return f"{said} (effective base {self.effective_base:,.0f})"


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    cluster: int
    label: str
    column: str
    sentence: str
    sides: tuple[Side, ...]
    p: float
    """Corrected for every comparison that was made, in all columns."""
    strength: float
    """How far the cluster's share moves with one standard deviation of the column."""
    shown: int = 0
    """The side whose rows show it best."""
    subthemes: tuple[int, ...] = ()
    """If it is about a theme, the clusters under that. `cluster` is then the largest of them."""

    @property
    def rows(self) -> Indices:
        return self.sides[self.shown].rows

    @property
    def where(self) -> str:
        return self.sides[self.shown].name

    @property
    def evidence(self) -> str:
        if len(self.sides) == 2:
            sides = ", against ".join(side.counts for side in self.sides)
        else:
            sides = "; ".join(f"{side.short_name}: {side.counts}" for side in self.sides)
        return f"{sides}. Corrected {p_in_words(self.p)}."


def bar_lengths(finding: Finding, shown: Sequence[Finding]) -> list[float]:
    """From 0 to 1. All shares that are `shown` have one scale, and all ratings another."""
    alike = [each for each in shown if (each.kind == "driver") == (finding.kind == "driver")]
    longest = max(abs(side.value) for each in alike for side in each.sides) or 1
    return [max(side.value, 0) / longest for side in finding.sides]


def percentages(shares: Sequence[float]) -> list[str]:
    """In whole numbers, unless two would then look the same, or a share like none or all."""

    def figure(share: float, decimals: int) -> str:
        nearest_end = min(share, 1 - share)
        more = next((n for n in range(decimals, 3) if nearest_end > 0.005 / 10**n), decimals)
        return f"{share:.{more}%}"

    options = [[figure(share, decimals) for share in shares] for decimals in range(3)]
    return next((each for each in options if all(a != b for a, b in pairwise(each))), options[-1])


def told_apart(means: Sequence[float]) -> list[str]:
    """To one decimal, unless they would then look the same."""
    options = [[f"{mean:.{decimals}f}" for mean in means] for decimals in (1, 2, 3)]
    return next((each for each in options if len(set(each)) == len(each)), options[-1])


def p_in_words(p: float) -> str:
    """Rounding must not carry p across the level that a sentence goes by."""
    return "p < 0.001" if p < 0.001 else f"p = {min(p, LEVEL - 0.001) if p < LEVEL else p:.3f}"


def main_findings(found: Iterable[Finding], most: int = MOST_FINDINGS) -> tuple[Finding, ...]:
    """The strongest of each kind, and then the others by strength.

    A column or a cluster that has been heard of counts for less, so that the list is varied. So
    does a group: that a journal prints its own subject is no news.
    """
    waiting, chosen = list(found), list[Finding]()
    heard: Counter[tuple[str, object]] = Counter()

    def interest(each: Finding) -> tuple[bool, float]:
        repeats = heard["column", each.column] + 2 * heard["cluster", each.cluster]
        repeats += each.kind == "group"
        return not heard["kind", each.kind], each.strength / (1 + repeats)

    while waiting and len(chosen) < most:
        chosen.append(best := max(waiting, key=interest))
        waiting.remove(best)
        heard.update([("kind", best.kind), ("column", best.column)])
        heard.update(("cluster", each) for each in best.subthemes or [best.cluster])
    return tuple(chosen)
