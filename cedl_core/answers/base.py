"""Who is counted in a table, and in which clusters. Every count and share starts here."""

from collections import Counter
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from scipy.sparse import csr_array

from cedl_core.answers.recognition import holds_open_answers
from cedl_core.answers.statements import is_statements, spans_of
from cedl_core.arrays import Flags, Indices
from cedl_core.clustering import UNPLACED, Clustering, memberships
from cedl_core.corpus import Corpus
from cedl_core.corpus.non_answers import BLANK, non_answer
from cedl_core.corpus.weights import effective_base
from cedl_core.runtime.errors import CedlError

ANSWERED, EVERYONE, CLUSTERED = "answered", "everyone", "clustered"
BASES = {
    ANSWERED: "All who answered",
    EVERYONE: "Everyone, blanks too",
    CLUSTERED: "Only those in a cluster",
}
EVERY_THEME = "Each counts once in every theme of their answer, so shares can add up to over 100%."

Placed = TypeVar("Placed", bound=Clustering)


def checked_base(base: str) -> str:
    if base not in BASES:
        raise CedlError(f"“{base}” is not a base. Choose from {', '.join(BASES)}.")
    return base


@dataclass(frozen=True, eq=False)
class Respondents(Generic[Placed]):
    """A respondent is a row of the study or, where the rows are statements, a whole answer."""

    source: Corpus
    """The study's rows."""
    placed: Placed
    """Their clusters."""
    base: str = ANSWERED
    duplicate: str | None = None
    """The reason of the rows that count nowhere, whatever the base."""

    @property
    def by_statement(self) -> bool:
        return is_statements(self.source)

    @property
    def noun(self) -> str:
        return "respondent" if self.by_statement else self.source.noun

    @property
    def corpus(self) -> Corpus:
        """One row a respondent."""
        return self.source.counted

    @cached_property
    def of_row(self) -> Indices:
        """The respondent of each of the study's rows."""
        return spans_of(self.source).rows if self.by_statement else np.arange(len(self.source))

    @cached_property
    def leading_rows(self) -> Indices:
        """For each respondent, the longest statement of the theme that they say most about."""
        if not self.by_statement:
            return self.of_row
        spans, themes = spans_of(self.source), self.placed.assignments
        lengths = spans.ends - spans.starts
        _, pairs = np.unique(spans.rows * (themes.max() + 2) + themes + 1, return_inverse=True)
        said = np.where(themes == UNPLACED, -1, np.bincount(pairs, lengths)[pairs])
        order = np.lexsort((-lengths, -said, spans.rows))
        return order[np.searchsorted(spans.rows, np.arange(len(self.corpus)))]

    @cached_property
    def clustering(self) -> Placed:
        """One row a respondent. The other themes of an answer are its further clusters."""
        if not self.by_statement:
            return self.placed
        placed, leading = self.placed, self.leading_rows
        values = {each.name: getattr(placed, each.name) for each in fields(placed)}
        taken: dict[str, Any] = {
            name: value[leading]
            for name, value in values.items()
            if isinstance(value, np.ndarray) and len(value) == len(self.source)
        }
        also_in: dict[int, tuple[int, ...]] = {}
        who, themes = self._mentions(further=True).nonzero()
        other = themes != taken["assignments"][who]
        for each, theme in zip(who[other].tolist(), themes[other].tolist(), strict=True):
            also_in[each] = (*also_in.get(each, ()), theme)
        reasons = {
            each: placed.reasons[leading[each]]
            for each in np.flatnonzero(taken["assignments"] == UNPLACED).tolist()
        }
        return replace(placed, **taken, also_in=also_in, reasons=reasons, subtopics={})

    @cached_property
    def in_base(self) -> Flags:
        return self.clustering.assignments != UNPLACED if self.base == CLUSTERED else self._stay

    @property
    def total(self) -> int:
        return int(self.in_base.sum())

    def members(self, further: bool = False) -> csr_array:
        """Respondents × cluster numbers, of 0 and 1. Of statements, every theme counts."""
        return self._mentions(further or self.by_statement)

    def counts(self, further: bool = False) -> dict[int, int]:
        sums = self.members(further).sum(axis=0)
        return {number: int(sums[number]) for number in self.placed.labels}

    @property
    def is_weighted(self) -> bool:
        return self.source.weight_column is not None

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each respondent counts in a share: 0 outside the base."""
        return self.source.weights[self.leading_rows] * self.in_base

    @property
    def effective_base(self) -> float:
        return effective_base(self.weights)

    @property
    def weighting(self) -> str:
        """What to say under a table, or "" without weights."""
        return self.is_weighted * (
            f"Shares are weighted by “{self.source.weight_column}” (effective base "
            f"{self.effective_base:,.0f}), and counts are not."
        )

    def shares(self, further: bool = False) -> dict[int, float]:
        sums = self.weights @ self.members(further) / (self.weights.sum() or 1)
        return {number: float(sums[number]) for number in self.placed.labels}

    def share_of(self, respondents: Indices) -> float:
        return float(self.weights[respondents].sum() / (self.weights.sum() or 1))

    @cached_property
    def unplaced_shares(self) -> dict[str, float]:
        """For each reason in `unplaced`."""
        reasons = self.clustering.reasons
        return {
            reason: self.share_of(np.array([n for n, why in reasons.items() if why == reason]))
            for reason, _ in self.unplaced
        }

    def behind(self, rows: Indices) -> Indices:
        """The respondents that these rows of the study come from."""
        return np.unique(self.of_row[rows]) if self.by_statement else rows

    def rows_counted_in(self, cluster: int) -> Indices:
        """The study's rows behind a cluster's count, the most typical first."""
        main = self.placed.rows_of(cluster)
        if not self.by_statement:
            return main
        rows, numbers = self._memberships
        return np.append(main, np.setdiff1d(rows[numbers == cluster], main))

    @cached_property
    def _memberships(self) -> tuple[Indices, Indices]:
        return self.row_members(further=True)

    @cached_property
    def unplaced(self) -> list[tuple[str, int]]:
        """Each reason that respondents in the base have for being in no cluster, and its count."""
        reasons = self.clustering.reasons
        return Counter(why for each, why in reasons.items() if self.in_base[each]).most_common()

    def rows_behind(self, respondents: Indices, cluster: int | None = None) -> Indices:
        """A row of the study to show for each: their first statement in this cluster."""
        rows = self.leading_rows.copy()
        if self.by_statement and cluster is not None:
            pairs = self.row_members(further=True)
            inside = pairs[0][pairs[1] == cluster]
            who, firsts = np.unique(self.of_row[inside], return_index=True)
            rows[who] = inside[firsts]
        return rows[respondents]

    def typical_rows(self, respondents: Indices, cluster: int) -> Indices:
        """`rows_behind` these members of a cluster, the most typical first."""
        rows, main = self.rows_behind(respondents, cluster), self.placed.rows_of(cluster)
        return np.append(main[np.isin(main, rows)], np.setdiff1d(rows, main))

    def row_members(self, further: bool) -> tuple[Indices, Indices]:
        """The study's rows and their clusters, one entry a membership."""
        assignments = self.placed.assignments
        rows = np.flatnonzero(assignments != UNPLACED)
        more, numbers = memberships(self.placed.also_in if further else {})
        is_placed = assignments[more] != UNPLACED
        return np.append(rows, more[is_placed]), np.append(assignments[rows], numbers[is_placed])

    @cached_property
    def described(self) -> str:
        """As in "all 1,106 who answered (394 blank left out)"."""
        total, rows, nouns = self.total, len(self.corpus), f"{self.noun}s"
        duplicates = sum(why == self.duplicate for why in self.clustering.reasons.values())
        outside = rows - duplicates - total
        left_out = [f"{duplicates:,} duplicate{'s' * (duplicates != 1)}"] * bool(duplicates)
        if self.base == CLUSTERED and outside:
            said = f"the {total:,} {nouns} that are in a {self.placed.kind}"
            left_out.insert(0, f"{outside:,} in none")
        elif self.base == ANSWERED and (self.by_statement or holds_open_answers(self.corpus)):
            said = f"all {total:,} who answered"
        else:
            said = f"the {total:,} {nouns} with text" if outside else f"all {total:,} {nouns}"
        if self.base == ANSWERED and outside:
            left_out.insert(0, f"{outside:,} blank")
        return f"{said} ({' and '.join(left_out)} left out)" if left_out else said

    @cached_property
    def _stay(self) -> Flags:
        stay, texts = np.ones(len(self.corpus), bool), self.corpus.texts
        for each, why in self.clustering.reasons.items():
            is_blank = self.base == ANSWERED and non_answer(texts[each]) == BLANK
            stay[each] = not (is_blank or why == self.duplicate)
        return stay

    def _mentions(self, further: bool) -> csr_array:
        rows, numbers = self.row_members(further)
        shape = len(self.corpus), max(self.placed.labels, default=0) + 1
        ones = np.ones(len(rows), np.int64)
        return csr_array((ones, (self.of_row[rows], numbers)), shape=shape).minimum(1)
