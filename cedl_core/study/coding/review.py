"""A person's work on a coded run: answering questions, checking a sample, changing the codes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from cedl_core import methods
from cedl_core.arrays import Indices
from cedl_core.cache import StageCache
from cedl_core.clustering import UNPLACED
from cedl_core.coding.codebook import Code, as_codebook
from cedl_core.coding.coder import Coder
from cedl_core.runtime.errors import CedlError
from cedl_core.study.coding.recoding import (
    Plan,
    as_edit,
    first_fit_key,
    learn,
    new_codebook,
    rows_to_change,
    sampling_order,
)
from cedl_core.study.coding.state import codes_by_answer, left_out, translated
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.edits.recode import Recode
from cedl_core.study.model import Study
from cedl_core.study.runs import Contents, StudyRun


@dataclass(frozen=True)
class Question:
    """Codes are cluster numbers."""

    answer: int
    """The row of the input."""
    text: str
    suggested: tuple[int, ...]
    """The codes that it has now."""
    ranked: tuple[int, ...]
    """All the codes, the likeliest first."""
    is_check: bool = False


class Review:
    """Works on the study's current run, which must be coded. Each decision is an edit.

    >>> review = Review(study)
    >>> question = review.next_question()
    >>> review.decide(question, ["Late flight"])
    """

    def __init__(self, study: Study, cache: StageCache | None = None) -> None:
        self.study, self._cache = study, cache
        self._coder: Coder | None = None
        self._plan: tuple[StudyRun, Plan] | None = None

    @property
    def plan(self) -> Plan:
        return self._state()[2]

    def next_question(self, skipped: Collection[int] = ()) -> Question | None:
        """The answer that would teach the most, or None if none is left."""
        entry, coder, plan = self._state()
        closed = ~coder.answers.best(~left_out(entry.clustering))
        closed[[*skipped]] = True
        scores = coder.scores(plan.codebook, plan.teaching)
        answer = coder.next_question(scores, plan.decisions, closed)
        return None if answer is None else self._question(answer, is_check=False)

    def next_check(self) -> Question | None:
        """The next answer of the random sample. It measures, and teaches nothing."""
        entry, coder, plan = self._state()
        order = map(int, sampling_order(coder, plan, left_out(entry.clustering)))
        answer = next((each for each in order if each not in plan.checked), None)
        return None if answer is None else self._question(answer, is_check=True)

    def rows_in_doubt(self) -> Indices:
        """Groups of rows that suit their code poorly. No person has placed them."""
        entry, coder, plan = self._state()
        is_open = (entry.clustering.assignments != UNPLACED) & ~entry.clustering.by_hand
        return np.flatnonzero(coder.in_doubt(plan.codebook, plan.teaching) & is_open)

    def decide(self, question: Question, codes: Iterable[int | str]) -> Recode:
        """Give the answer these codes, by number or name, or none. The other rows follow."""
        entry, coder, plan = self._state()
        named = {code.name.casefold(): number for number, code in plan.codes.items()}
        listed = [codes] if isinstance(codes, str) else codes
        numbers = [named.get(c.casefold(), c) if isinstance(c, str) else int(c) for c in listed]
        if unknown := [each for each in numbers if each not in plan.codes]:
            raise CedlError(f"There is no code “{unknown[0]}”. It may have been merged or removed.")
        chosen, answer = tuple(dict.fromkeys(map(int, numbers))), question.answer
        checked = plan.checked | {answer} if question.is_check else plan.checked
        plan = replace(plan, decisions={**plan.decisions, answer: chosen}, checked=checked)
        names = " and ".join(f"“{plan.codes[each].name}”" for each in chosen) or "other"
        said = f"{'Checked' if question.is_check else 'Coded'} row {answer + 1:,} as {names}"
        return self._apply(entry, plan, said, coder.answers.of_row == answer, is_review=True)

    def change_codes(self, codes: Mapping[int, Code], added: Iterable[Code | str] = ()) -> Recode:
        """Keep these codes, by number and as now worded, add others, and code the rows again."""
        entry, coder, plan = self._state()
        codebook = as_codebook([*codes.values(), *added])
        first = entry.clustering.next_number
        numbers = [*codes, *range(first, first + len(codebook) - len(codes))]
        decisions = translated(plan.decisions, {number: number for number in codes})
        lost = [answer for answer, own in plan.decisions.items() if decisions.get(answer) != own]
        changes = {
            "added": len(numbers) - len(codes),
            "removed": len(plan.codes.keys() - codes.keys()),
            "reworded": sum(plan.codes.get(number) != code for number, code in codes.items()),
        }
        listed = ", ".join(f"{counted(n, 'code')} {how}" for how, n in changes.items() if n)
        plan = replace(
            plan,
            codes=dict(zip(numbers, codebook, strict=True)),
            decisions=decisions,
            checked=frozenset(plan.checked & decisions.keys()),
        )
        said = f"Changed the codebook: {listed}" if listed else "Coded the rows again"
        return self._apply(entry, plan, said, np.isin(coder.answers.of_row, lost), is_review=False)

    def relearn(self) -> Recode:
        """Learn afresh from every decision, also from rows that were moved on other pages."""
        return self.change_codes(self.plan.codes)

    def _apply(
        self, entry: StudyRun, plan: Plan, said: str, reopened: np.ndarray, is_review: bool
    ) -> Recode:
        coder, before = self._state()[1], entry.clustering
        outcome = learn(coder, plan, left_out(before), quickly=is_review)
        if (outcome.placement.assignments == UNPLACED).all():
            raise CedlError("That would leave no row with a code, so nothing was changed.")
        is_same = is_review and before.coding and before.coding.codes == plan.codes
        new = None if is_same else new_codebook(coder.prepared, outcome)
        edit = as_edit(outcome, rows_to_change(entry, outcome, reopened), said, new)
        moved = (edit.placement.assignments != before.assignments[edit.rows]) & ~edit.by_hand
        edit = replace(edit, is_review=is_review, followers=int(moved.sum()))

        def edited(now: Contents) -> Contents:
            run = now.current_run
            if run.id != entry.id or run.edits != entry.edits:
                raise CedlError("The study changed meanwhile, so nothing was done. Try again.")
            return now.holding(run.after(edit))

        self.study.change(edited)
        return edit

    def _question(self, answer: int, is_check: bool) -> Question:
        entry, coder, plan = self._state()
        scores, of_row = coder.scores(plan.codebook, plan.teaching), coder.answers.of_row
        order = np.argsort(-scores[of_row == answer, :-1].max(axis=0), kind="stable")
        ranked = tuple(np.array(list(plan.codes))[order].tolist())
        suggested = codes_by_answer(entry.clustering, of_row, [answer])[answer]
        return Question(answer, coder.texts[answer], suggested, ranked, is_check)

    def _state(self) -> tuple[StudyRun, Coder, Plan]:
        contents = self.study.contents
        entry, coder = contents.current_run, self._coder
        if entry.clustering.coding is None:
            raise CedlError(f"“{entry.title}” has clusters and no codes. Code the study first.")
        run = entry.run
        if not (coder and coder.prepared.features is run.features):
            prepared = methods.resumed(run, run.settings, self._cache)
            coder = self._coder = Coder(prepared, contents.corpus)
            coder.latest = prepared.stage.cache.find(first_fit_key(entry))
        if not (self._plan and self._plan[0] is entry):
            self._plan = entry, Plan.of(entry, coder)
        return entry, coder, self._plan[1]
