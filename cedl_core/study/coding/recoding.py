"""From a codebook and decisions to the edit that brings a run into line with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Self

import numpy as np

from cedl_core.arrays import Flags, Indices
from cedl_core.clustering import UNPLACED, Placement
from cedl_core.coding.codebook import Code, Decisions, read_decisions
from cedl_core.coding.coder import Coder, answer_corpus
from cedl_core.labelling.clusters import to_clusters
from cedl_core.labelling.selection import label_clusters
from cedl_core.preparation import Prepared
from cedl_core.runtime.errors import CedlError
from cedl_core.study.coding.state import (
    codes_by_answer,
    codes_of,
    decided_rows,
    left_out,
    translated,
)
from cedl_core.study.edits.recode import NewCodebook, Recode
from cedl_core.study.runs import StudyRun

_WEAK = 0.4
_SCORE_CHANGE = 0.05
"""A row whose score changes by less is left as it is, which keeps an edit small."""


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a person has said. Codes are cluster numbers."""

    codes: Mapping[int, Code]
    decisions: Decisions = field(default_factory=dict)
    checked: frozenset[int] = frozenset()
    """The decided answers that measure the classifier, and so must not teach it."""
    coded_column: str = ""
    checked_column: str = ""

    @classmethod
    def of(cls, entry: StudyRun, coder: Coder) -> Self:
        coding, of_row = entry.clustering.coding, coder.answers.of_row
        decided = np.unique(of_row[decided_rows(entry)]).tolist()
        decisions = codes_by_answer(entry.clustering, of_row, decided)
        codes = codes_of(entry, coder.corpus.texts)
        if coding is None:
            return cls(codes, decisions)
        checked = frozenset(coding.checked.keys() & decisions.keys())
        return cls(codes, decisions, checked, coding.coded_column, coding.checked_column)

    @property
    def codebook(self) -> tuple[Code, ...]:
        return tuple(self.codes.values())

    def by_position(self, decisions: Decisions) -> Decisions:
        return translated(decisions, {number: place for place, number in enumerate(self.codes)})

    @property
    def teaching(self) -> Decisions:
        return self.by_position({n: c for n, c in self.decisions.items() if n not in self.checked})

    def with_columns(self, coder: Coder, next_number: int, first: int = 0) -> Self:
        """With the decisions in its columns from this answer on, and any codes that they add."""
        plan, table = self, answer_corpus(coder.corpus).table
        for column in filter(None, (self.coded_column, self.checked_column)):
            cells = [""] * first + table[column].tolist()[first:]
            codebook, read = read_decisions(cells, plan.codebook)
            start = max(next_number, max(plan.codes, default=-1) + 1)
            numbers = [*plan.codes, *range(start, start + len(codebook) - len(plan.codes))]
            decisions = translated(read, dict(enumerate(numbers)))
            fresh = decisions.keys() - plan.decisions.keys()
            plan = replace(
                plan,
                codes=dict(zip(numbers, codebook, strict=True)),
                decisions={**plan.decisions, **decisions},
                checked=plan.checked.union(fresh if column == self.checked_column else ()),
            )
        return plan


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the classifier makes of a plan, with an entry for every row."""

    plan: Plan
    placement: Placement
    decided: Flags
    checked: Decisions
    sampled: int
    weak: frozenset[int]


def learn(coder: Coder, plan: Plan, aside: Flags | None = None, quickly: bool = False) -> Outcome:
    """`aside` marks the rows that are left out."""
    if not plan.codes:
        raise CedlError("There are no codes. Give a codebook, or a column that has some codes.")
    codebook, teaching, of_row = plan.codebook, plan.teaching, coder.answers.of_row
    scores = coder.scores(codebook, teaching) if quickly else coder.fit(codebook, teaching).scores
    rules, numbers = coder.rules(codebook, teaching), np.array([*plan.codes, UNPLACED])
    placement = _numbered(coder.place(scores, rules, teaching), numbers)
    sample = _sample(coder, plan, aside)
    checked = codes_by_answer(placement, of_row, [*sample, *sorted(plan.checked - set(sample))])
    if checked:
        placement = _numbered(coder.place(scores, rules, plan.by_position(plan.decisions)), numbers)
    assert coder.latest is not None
    support = zip(plan.codes.items(), coder.latest.scorer.codes.support, strict=True)
    weak = {n for (n, code), own in support if own < _WEAK and not code.is_catch_all}
    decided = np.isin(of_row, list(plan.decisions))
    return Outcome(plan, placement, decided, checked, len(sample), frozenset(weak))


def sampling_order(coder: Coder, plan: Plan, aside: Flags | None) -> Indices:
    """The answers that the classifier codes, in random order."""
    taught = np.isin(coder.order, list(plan.decisions.keys() - plan.checked))
    is_aside = False if aside is None else ~coder.answers.best(~aside)[coder.order]
    return coder.order[~(taught | is_aside)]


def _sample(coder: Coder, plan: Plan, aside: Flags | None) -> list[int]:
    """The checked answers up to the first gap, such as added rows make, and the checked column."""
    drawn = takewhile(plan.checked.__contains__, map(int, sampling_order(coder, plan, aside)))
    if not plan.checked_column:
        return list(drawn)
    filled = np.flatnonzero(answer_corpus(coder.corpus).table[plan.checked_column] != "")
    return sorted({*drawn, *plan.checked.intersection(filled.tolist())})


def _numbered(placement: Placement, numbers: Indices) -> Placement:
    listed = numbers.tolist()
    return replace(
        placement,
        assignments=numbers[placement.assignments],
        runners_up=numbers[placement.runners_up],
        also_in={
            row: tuple(sorted(listed[c] for c in own)) for row, own in placement.also_in.items()
        },
    )


def rows_to_change(entry: StudyRun, outcome: Outcome, reopened: Flags | bool = False) -> Indices:
    """Never one that a person placed or left out, unless it is `reopened`."""
    before, after = entry.clustering, outcome.placement
    differs = (before.assignments != after.assignments) | (before.by_hand != outcome.decided)
    differs |= np.abs(before.scores - after.scores) > _SCORE_CHANGE
    differs[[row for row, _ in before.also_in.items() ^ after.also_in.items()]] = True
    differs[[row for row, _ in before.reasons.items() ^ after.reasons.items()]] = True
    return np.flatnonzero((differs & ~before.by_hand | reopened) & ~left_out(before))


def as_edit(
    outcome: Outcome, rows: Indices, description: str, codebook: NewCodebook | None = None
) -> Recode:
    return Recode(
        rows=rows,
        description=description,
        placement=outcome.placement.take(rows),
        by_hand=outcome.decided[rows],
        codebook=codebook,
        checked=outcome.checked,
        sampled=outcome.sampled,
        weak=outcome.weak,
    )


def new_codebook(prepared: Prepared, outcome: Outcome) -> NewCodebook:
    """With the phrases that each code's texts use."""
    plan, own = outcome.plan, outcome.placement.assignments[prepared.features.landmark_rows]
    numbers, groups = np.unique(own, return_inverse=True)
    given = {n: plan.codes[each].name for n, each in enumerate(numbers.tolist()) if each >= 0}
    funnels = label_clusters(prepared.label_data, groups, prepared.settings, given=given)
    clusters = to_clusters(funnels, prepared.label_data)
    phrases = {int(numbers[place]): clusters[place].phrases for place in given}
    return NewCodebook(plan.codes, phrases, plan.coded_column, plan.checked_column)


def first_fit_key(entry: StudyRun) -> tuple[object, ...]:
    """Where a cache holds the fit that made a coded run."""
    return "First fit", entry.id, entry.run.features
