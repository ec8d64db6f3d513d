"""From scores to the codes of each row. What a person decided stands."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cedl_core import fitted
from cedl_core.arrays import Flags, Matrix
from cedl_core.assignment.classifier import NO_WORDS, scored
from cedl_core.clustering import UNPLACED, Placement
from cedl_core.coding.codebook import OTHER, Code, Decisions
from cedl_core.coding.scoring import Answers
from cedl_core.corpus.non_answers import BLANK, NON_ANSWERS, non_answer


def gists(texts: Sequence[str]) -> list[str]:
    """What answers have in common if they say the same: their kind of non-answer, or their text."""
    known = {text: non_answer(text) or " ".join(text.casefold().split()) for text in set(texts)}
    return [known[text] for text in texts]


@dataclass(frozen=True, eq=False)
class Rules:
    """What is needed beside the scores."""

    by_statement: bool
    several: bool
    """Whether a row may get further codes."""
    catch_all: int | None
    precedents: Mapping[str, tuple[int, ...]]
    """By gist, the codes that a person most often gave it."""

    @classmethod
    def of(
        cls, codebook: Sequence[Code], decisions: Decisions, said: Sequence[str], by_statement: bool
    ) -> Self:
        votes: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
        for answer, codes in decisions.items():
            votes[said[answer]][codes] += 1
        votes.pop(BLANK, None)
        precedents = {gist: max(sorted(each), key=each.__getitem__) for gist, each in votes.items()}
        several = by_statement or any(len(codes) > 1 for codes in decisions.values())
        catch_all = next((place for place, code in enumerate(codebook) if code.is_catch_all), None)
        return cls(by_statement, several, catch_all, precedents)

    def given(self, said: Sequence[str], decisions: Decisions) -> Decisions:
        """The decisions, and the same codes for the answers that say the same."""
        known = self.precedents
        return {**{n: known[gist] for n, gist in enumerate(said) if gist in known}, **decisions}

    def members(self, scores: Matrix, answers: Answers, given: Decisions) -> Flags:
        """Rows × codes."""
        own = scores[:, :-1]
        members = (own > fitted.CODE_THRESHOLD) & self.several
        best = scores.argmax(axis=1)
        fits = (best < own.shape[1]) & answers.has_words
        members &= (answers.has_words if self.by_statement else fits)[:, None]
        # An answer that fits some code gets at least the best one, on its best statement.
        top = np.where(fits, scores[np.arange(len(best)), best], -np.inf)
        leading = np.flatnonzero(fits & (top == answers.best(top)[answers.of_row]))
        members[leading, best[leading]] = True
        if self.catch_all is not None:
            uncoded = ~answers.best(members)[answers.of_row].any(axis=1)
            members[uncoded & answers.has_words, self.catch_all] = True
        rows, allowed = answers.allowed(given, own.shape[1])
        ranked = np.where(answers.has_words[:, None], own, -9)
        is_best = ranked[rows] == answers.best(ranked)[answers.of_row[rows]]
        members[rows] = allowed & (members[rows] | is_best)
        return members

    def place(
        self, scores: Matrix, answers: Answers, said: Sequence[str], given: Decisions
    ) -> Placement:
        members, own = self.members(scores, answers, given), scores[:, :-1]
        main = np.where(members.any(axis=1), np.where(members, own, -np.inf).argmax(1), UNPLACED)
        firsts = np.full(len(answers), UNPLACED)
        firsts[list(given)] = [(*codes, UNPLACED)[0] for codes in given.values()]
        first = firsts[answers.of_row]  # A person's first code is the main one.
        main = np.where((first != UNPLACED) & members[np.arange(len(main)), first], first, main)
        placement = scored(main, own / fitted.CODE_TRUST, own)
        is_given = np.isin(answers.of_row, list(given))
        members[np.arange(len(main)), main] = False
        also_in: dict[int, tuple[int, ...]] = {}
        for row, code in np.argwhere(members).tolist():
            also_in[row] = (*also_in.get(row, ()), code)

        def reason(row: int) -> str:
            gist = said[answers.of_row[row]]
            if gist in NON_ANSWERS:
                return gist
            return OTHER if answers.has_words[row] or is_given[row] else NO_WORDS

        return replace(
            placement,
            scores=np.where(is_given & (main != UNPLACED), 1, placement.scores),
            also_in=also_in,
            reasons={row: reason(row) for row in placement.reasons},
        )
