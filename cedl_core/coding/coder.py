"""Codes the answers of one corpus, again and again as a person's decisions come in."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cedl_core.answers.statements import is_statements, spans_of
from cedl_core.arrays import Flags, Indices, Matrix
from cedl_core.clustering import Placement
from cedl_core.coding.codebook import Code, Decisions
from cedl_core.coding.gaps import DOUBTFUL, belonging
from cedl_core.coding.placing import Rules, gists
from cedl_core.coding.review import most_instructive, random_order
from cedl_core.coding.scoring import Answers, Codes, Scorer, corrected, described, fit_scorer
from cedl_core.coding.space import Space
from cedl_core.corpus import Corpus
from cedl_core.corpus.non_answers import BLANK, NON_ANSWERS, non_answer
from cedl_core.preparation import Prepared
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.vectoriser import Vectoriser, Vectors

_DECISIONS_A_FIT, _COMMON = 10, 0.005


@dataclass(frozen=True, eq=False)
class Fit:
    codebook: tuple[Code, ...]
    described: Codes
    decisions: Decisions
    scorer: Scorer
    scores: Matrix

    def recent(self, codebook: tuple[Code, ...], decisions: Decisions) -> Decisions | None:
        """The decisions that it has not seen, or None if it rests on what no longer holds."""
        if codebook != self.codebook or not self.decisions.items() <= decisions.items():
            return None
        return {n: codes for n, codes in decisions.items() if n not in self.decisions}


def answers_in(corpus: Corpus, vectors: Vectors, vectoriser: Vectoriser) -> Answers:
    """A text of stop words, such as "who are you?", has nothing to cluster on but can be coded."""
    texts, embeddings = corpus.texts, vectors.embeddings
    empty = np.flatnonzero(~embeddings.any(axis=1)).tolist() if vectoriser.encoded else []
    if real := [row for row in empty if not non_answer(texts[row])]:
        embeddings = embeddings.copy()
        embeddings[real] = load_encoder(vectoriser.encoder).separately([texts[n] for n in real])
    of_row = spans_of(corpus).rows if is_statements(corpus) else np.arange(len(corpus))
    return Answers(replace(vectors, embeddings=embeddings), of_row)


def answer_corpus(corpus: Corpus) -> Corpus:
    """One row an answer. Passages are coded one by one, and statements answer by answer."""
    return corpus.whole if corpus.whole and is_statements(corpus) else corpus


def _has_a_winner(decisions: Decisions, answers: Indices) -> bool:
    """Whether these answers were given some codes more often than any others."""
    votes = Counter(decisions[n] for n in np.intersect1d(answers, list(decisions)).astype(int))
    counts = sorted([0, 0, *votes.values()])
    return counts[-1] > counts[-2]


class Coder:
    def __init__(self, prepared: Prepared, corpus: Corpus) -> None:
        self.prepared, self.corpus, self.by_statement = prepared, corpus, is_statements(corpus)
        features, whole = prepared.features, answer_corpus(corpus)

        def read() -> tuple[Answers, list[str]]:
            vectors = features.of_rows(np.arange(len(corpus)))
            return answers_in(corpus, vectors, features.vectoriser), gists(whole.texts)

        stage = prepared.stage.then("Coding", corpus.fingerprint, whole.fingerprint)
        self.texts, (self.answers, self.said) = whole.texts, stage.get(read)
        self.latest: Fit | None = None
        self._corrected: tuple[Fit, Decisions, Matrix] | None = None
        self._coming: Future[Fit] | None = None
        self._worker = ThreadPoolExecutor(1, "cedl-coder")

    def fit(self, codebook: tuple[Code, ...], decisions: Decisions) -> Fit:
        self.latest, self._coming = self._fit(codebook, decisions), None
        return self.latest

    def scores(self, codebook: tuple[Code, ...], decisions: Decisions) -> Matrix:
        """Quickly, for review: the latest fit, corrected by the decisions made since.

        The next fit is made while the person reads. It is taken up a fixed number of decisions
        later, so the result does not depend on how fast anyone is.
        """
        recent = self.latest.recent(codebook, decisions) if self.latest else None
        if self.latest is None or recent is None or len(recent) > 2 * _DECISIONS_A_FIT:
            return self.fit(codebook, decisions).scores
        if self._coming and len(recent) == 2 * _DECISIONS_A_FIT:
            self.latest, self._coming = self._coming.result(), None
            return self.scores(codebook, decisions)
        if not self._coming and len(recent) >= _DECISIONS_A_FIT:
            self._coming = self._worker.submit(self._fit, codebook, dict(decisions))
        if not (self._corrected and self._corrected[:2] == (self.latest, recent)):
            scores = corrected(self.latest.scores, self.answers, recent, self._space.centre)[1]
            self._corrected = self.latest, recent, scores
        return self._corrected[2]

    def in_doubt(self, codebook: tuple[Code, ...], decisions: Decisions) -> Flags:
        """The rows in groups that suit their code poorly, and so may need a code of their own."""
        ridge, rows = self.prepared.ridge, self.prepared.features.landmark_rows
        given = self.scores(codebook, decisions)[rows, :-1].argmax(axis=1)
        assert self.latest is not None
        closeness = self.latest.scorer.codes.prototypes.closeness(ridge.vectors)
        is_coded = np.isin(self.answers.of_row, [n for n, codes in decisions.items() if codes])
        poor = belonging(closeness, given, is_coded[rows], ridge.vectors, self._space) < DOUBTFUL
        alike = ridge.regression(poor[:, None].astype(np.float32)).memberships(self.answers.vectors)
        return (alike[:, 0] > 0.5) & self.answers.has_words & ~is_coded

    def rules(self, codebook: Sequence[Code], decisions: Decisions) -> Rules:
        return Rules.of(codebook, decisions, self.said, self.by_statement)

    def place(self, scores: Matrix, rules: Rules, decisions: Decisions) -> Placement:
        return rules.place(scores, self.answers, self.said, rules.given(self.said, decisions))

    @cached_property
    def order(self) -> Indices:
        """The answers that have words, in the order of the random sample."""
        order = random_order(self.texts, self.prepared.settings.seed)
        return order[self.answers.best(self.answers.has_words)[order]]

    def next_question(self, scores: Matrix, decided: Decisions, closed: Flags) -> int | None:
        """The answer that would teach the most. `closed` marks those not to ask about."""
        gist = self._gist_numbers
        settled = np.isin(gist, gist[list(decided)])
        is_free = ~np.isin(gist, gist[closed])
        for answers in self._common_non_answers:
            undecided = answers[is_free[answers] & ~np.isin(answers, list(decided))]
            if len(undecided) and not _has_a_winner(decided, answers):
                return int(undecided[0])
        is_open = is_free & ~settled
        if not len(order := self.order[is_open[self.order]]):
            return None
        return most_instructive(scores, self.answers, self.by_statement, order, settled)

    @cached_property
    def _space(self) -> Space:
        return Space.of(self.prepared.ridge)

    @cached_property
    def _gist_numbers(self) -> Indices:
        return pd.factorize(pd.Series(self.said, dtype=object))[0]

    @cached_property
    def _common_non_answers(self) -> list[Indices]:
        """Some codebooks have a code for "Nothing". The most usual decision codes all that kind."""
        kinds = [kind for kind in NON_ANSWERS if kind != BLANK]
        common = [k for k in kinds if self.said.count(k) > max(_COMMON * len(self.said), 1)]
        gist = self._gist_numbers
        return [np.flatnonzero(gist == gist[self.said.index(kind)]) for kind in common]

    def _fit(self, codebook: tuple[Code, ...], decisions: Decisions) -> Fit:
        features, ridge, last = self.prepared.features, self.prepared.ridge, self.latest
        if last and last.codebook == codebook:
            codes = last.described
        else:
            codes = described(codebook, features.vectoriser, ridge, self._space)
        fitted = fit_scorer(features, ridge, self.answers, codes, decisions)
        return Fit(codebook, codes, decisions, *fitted)
