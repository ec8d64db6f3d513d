"""How well each code suits each text, in three steps.

1. A code's *prototype* is the mean of its wording, its examples and the rows coded with it.
2. *Self-training*: the landmarks take the codes of their nearest prototypes, and in a few rounds
   each is scored again by kernel ridge regression on all the others.
3. A second regression corrects the scores near the rows that a person coded.

Self-training would fill up a code that no text is about. So a trial finds the codes whose rows
are unlike their wording, and those get only the texts that plainly match it. It would
also spread the codes over subjects that none is about, which `gaps` finds.

Scores have a column a code, and a last one for "other".
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from cedl_core import fitted
from cedl_core.arrays import Flags, Indices, Matrix, dense, membership, unit_rows
from cedl_core.assignment.classifier import Classifier, KernelRidge, LocalRidge
from cedl_core.coding.codebook import Code, Decisions
from cedl_core.coding.gaps import UNRELATED, belonging, far_from_all, swallowed
from cedl_core.coding.space import Space, means_over
from cedl_core.runtime.threads import in_blocks
from cedl_core.text.features import Features
from cedl_core.text.vectoriser import Vectoriser, Vectors

_ROUNDS, _TRIAL_ROUNDS, _BEST_TEXTS = 10, 4, 5
_SUPPORT = 0.2
"""A code with a smaller share of the usual code's support takes only plain matches."""
_FEWEST_TO_VOUCH = 3
"""Coded answers, for such a code. A rare one that was given once would else be filled up."""
_CONTEXT = 0.3
"""The weight of the whole answer in a statement's embedding."""
_MOST_DECIDED_ROWS, _BARRED = 4000, -2
_ROWS_IN_A_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Answers:
    """Rows to be coded. An answer is one row, or the consecutive rows of its statements."""

    vectors: Vectors
    of_row: Indices

    @cached_property
    def starts(self) -> Indices:
        return np.flatnonzero(np.diff(self.of_row, prepend=-1))

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def embeddings(self) -> Matrix:
        """One an answer."""
        return unit_rows(membership(self.of_row, len(self)) @ self.vectors.embeddings)

    @cached_property
    def in_context(self) -> Vectors:
        """A statement such as "it was cold" takes some of its meaning from the rest."""
        if len(self) == len(self.of_row):
            return self.vectors
        mixed = self.vectors.embeddings + _CONTEXT * self.embeddings[self.of_row]
        return replace(self.vectors, embeddings=unit_rows(mixed))

    @cached_property
    def has_words(self) -> Flags:
        return np.asarray(self.vectors.embeddings.any(axis=1))

    def best(self, by_row: np.ndarray) -> np.ndarray:
        """For each answer, the maximum over its rows."""
        return np.maximum.reduceat(by_row, self.starts)

    def select(self, rows: Indices) -> "Answers":
        return Answers(self.vectors.select(rows), np.unique(self.of_row[rows], False, True)[1])

    def allowed(self, decisions: Decisions, count: int) -> tuple[Indices, Flags]:
        """The rows of the decided answers, and rows × codes: those that their answer was given."""
        given = np.zeros((len(self), count), bool)
        for answer, codes in decisions.items():
            given[answer, list(codes)] = True
        rows = np.flatnonzero(np.isin(self.of_row, list(decisions)))
        return rows, given[self.of_row[rows]]


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Sums over each code's wording and texts."""

    embeddings: Matrix
    contrasts: Matrix
    """The same, each without what its kind shares, since names are not written like texts."""
    words: csr_array
    space: Space

    def with_texts(self, weights: csr_array, texts: Vectors) -> "Prototypes":
        """`weights` is codes × texts."""
        return Prototypes(
            self.embeddings + weights @ texts.embeddings,
            self.contrasts + weights @ unit_rows(texts.embeddings - self.space.centre),
            self.words + weights @ texts.words,
            self.space,
        )

    def closeness(self, vectors: Vectors) -> Matrix:
        """For choosing between the codes."""
        space, codes = self.space, self.space.whitened(self.contrasts).T

        def of_block(rows: slice) -> Matrix:
            return space.whitened(vectors.embeddings[rows] - space.centre) @ codes

        by_meaning = np.concatenate(in_blocks(of_block, len(vectors), _ROWS_IN_A_BLOCK))
        return by_meaning + self._overlap(vectors)

    def similarity(self, vectors: Vectors) -> Matrix:
        """For telling whether any of them fits."""
        return vectors.embeddings @ unit_rows(self.embeddings).T + self._overlap(vectors)

    def _overlap(self, vectors: Vectors) -> Matrix:
        return fitted.CODE_WORDS * dense(vectors.words @ unit_rows(self.words).T)


@dataclass(frozen=True, eq=False)
class Codes:
    names: Prototypes
    """Of the wording alone."""
    prototypes: Prototypes
    support: Matrix
    """How well each code's texts match its wording. The usual code has 1, as has a taught one."""
    plain_match: float = 0.0

    def taught(self, weights: csr_array, texts: Vectors, fewest: int = 1) -> "Codes":
        """So many texts support a code whatever its wording. One without a wording needs one."""
        needed = np.where(self.names.embeddings.any(axis=1), fewest, 1)
        support = np.maximum(self.support, weights.sum(axis=1).round() >= needed)
        return replace(self, prototypes=self.prototypes.with_texts(weights, texts), support=support)

    def limited(self, closeness: Matrix, vectors: Vectors) -> Matrix:
        if not (is_weak := self.support < _SUPPORT).any():
            return closeness
        is_barred = is_weak & (self.names.similarity(vectors) <= self.plain_match)
        return np.where(is_barred, np.float32(_BARRED), closeness)


@dataclass(frozen=True, eq=False)
class Scorer:
    codes: Codes
    self_trained: Classifier
    correction: Classifier | None = None

    def scores(self, answers: Answers) -> Matrix:
        memberships = self.self_trained.memberships(answers.vectors)
        scores = _first_scores(self.codes, answers.vectors, memberships)
        return scores + (self.correction.memberships(answers.in_context) if self.correction else 0)


def described(
    codebook: Sequence[Code], vectoriser: Vectoriser, ridge: KernelRidge, space: Space
) -> Codes:
    """From the codebook alone."""
    worded = [place for place, code in enumerate(codebook) if code.wording]
    said = vectoriser.of_phrases([codebook[place].wording for place in worded])
    contrasts = unit_rows(said.embeddings - said.embeddings.sum(axis=0) / (len(worded) + 1))
    weights = fitted.CODE_NAME * membership(np.array(worded, int), len(codebook))
    names = Prototypes(weights @ said.embeddings, weights @ contrasts, weights @ said.words, space)
    owners = np.array([place for place, code in enumerate(codebook) for _ in code.examples], int)
    examples = vectoriser.transform([text for code in codebook for text in code.examples])
    codes = Codes(names, names, np.isin(np.arange(len(codebook)), worded).astype(np.float32))
    codes = codes.taught(membership(owners, len(codebook)), examples)
    support, plain_match = _support(names.similarity(ridge.vectors), _trial(codes, ridge))
    support[owners] = support[owners].clip(1)
    return replace(codes, support=support, plain_match=plain_match)


def _trial(codes: Codes, ridge: KernelRidge) -> Indices:
    nothing = np.zeros((0, len(codes.support) + 1), np.float32)
    return _self_trained(ridge, codes, np.zeros(0, int), nothing, _TRIAL_ROUNDS).argmax(axis=1)


def _support(similarity: Matrix, given: Indices) -> tuple[Matrix, float]:
    """How like its wording a code's best texts and its usual text are, each against other codes'.

    Also gives the similarity of a text that plainly matches.
    """
    floor = max(float(np.quantile(similarity, UNRELATED)), 0)
    match = (similarity - floor).clip(0)
    best = np.sort(match, axis=0)[-_BEST_TEXTS:].mean(axis=0)
    own = [match[given == code, code] for code in range(len(best))]
    if not len(matched := np.concatenate(own)) or not matched.any():
        return np.ones_like(best) * (best > 0), 0.0
    usual_best, usual = np.median(best[best > 0]), np.median(matched[matched > 0])
    typical = np.array([np.median(each) / usual if len(each) else 1 for each in own])
    return (best / usual_best) ** 2 * typical, floor + float(max(usual, usual_best / 2))


def fit_scorer(
    features: Features, ridge: KernelRidge, answers: Answers, codes: Codes, decisions: Decisions
) -> tuple[Scorer, Matrix]:
    """The scorer, and the scores of `answers`, which are the rows of `features`."""
    rows, allowed = _teaching_rows(answers, decisions, len(codes.support))
    taught = answers.select(rows)
    shares = csr_array(allowed.T / np.bincount(taught.of_row)[taught.of_row], dtype=np.float32)
    codes = codes.taught(shares, taught.vectors, _FEWEST_TO_VOUCH)

    documents = features.documents.of_row
    position = np.full(len(features.documents), -1)
    position[features.landmarks] = np.arange(len(features.landmarks))
    known = _targets(taught, allowed, codes.prototypes.closeness(taught.vectors))
    among = position[documents[rows]]
    targets = _self_trained(ridge, codes, among[among >= 0], known[among >= 0], _ROUNDS)

    scorer = Scorer(codes, ridge.regression(targets))
    memberships = np.zeros((len(position), targets.shape[1]), np.float32)
    memberships[features.landmarks] = ridge.held_out_regression(targets)
    if len(rest := np.flatnonzero(position < 0)):
        others = features.documents.rows[rest]
        memberships[rest] = scorer.self_trained.memberships(answers.vectors, others)
    scores = _first_scores(codes, answers.vectors, memberships[documents])
    correction, scores = corrected(scores, answers, decisions, codes.names.space.centre)
    return replace(scorer, correction=correction), scores


def grouped(
    codebook: Sequence[Code],
    vectoriser: Vectoriser,
    ridge: KernelRidge,
    guesses: Indices,
    is_fixed: Flags,
) -> Indices:
    """A code for every landmark, as clusters need. The guesses count as examples; -1 is none."""
    codes = described(codebook, vectoriser, ridge, Space.of(ridge))
    codes = codes.taught(membership(guesses, len(codebook)), ridge.vectors)
    fixed, width = np.flatnonzero(is_fixed), len(codebook) + 1
    known = np.eye(width, dtype=np.float32)[guesses[fixed]]
    targets = _self_trained(ridge, codes, fixed, known, _ROUNDS)
    scores = _first_scores(codes, ridge.vectors, ridge.held_out_regression(targets))
    return np.where(is_fixed, guesses, scores[:, :-1].argmax(axis=1))


def corrected(
    scores: Matrix, answers: Answers, decisions: Decisions, centre: Matrix
) -> tuple[Classifier | None, Matrix]:
    """The regression on the errors of `scores` at the decided answers, and the scores with it."""
    rows, allowed = _teaching_rows(answers, decisions, scores.shape[1] - 1)
    if not len(rows):
        return None, scores
    taught, before = answers.select(rows), scores[rows]
    gamma = 1 / max(1 - float(centre @ centre), 0.05)
    ridge = LocalRidge(answers.in_context.select(rows), gamma, fitted.CODE_WORDS, fitted.CODE_RIDGE)
    targets = _targets(taught, allowed, np.zeros_like(before))
    for _ in range(2 * (len(taught) < len(rows))):
        targets = _targets(taught, allowed, before + ridge.held_out_regression(targets - before))
    correction = ridge.regression(targets - before)
    return correction, scores + correction.memberships(answers.in_context)


def _teaching_rows(answers: Answers, decisions: Decisions, count: int) -> tuple[Indices, Flags]:
    """Those with words; of very many, a sample that does not depend on their order."""
    rows, allowed = answers.allowed(decisions, count)
    kept = answers.has_words[rows]
    if kept.sum() > _MOST_DECIDED_ROWS:
        lots = answers.embeddings[answers.of_row[rows], 0].view(np.uint32) % 1009
        kept &= lots <= np.sort(lots[kept])[_MOST_DECIDED_ROWS]
    return rows[kept], allowed[kept]


def _targets(taught: Answers, allowed: Flags, scores: Matrix) -> Matrix:
    """A person codes a whole answer, so each code goes to the statements that suit it best."""
    scores = scores[:, : allowed.shape[1]]
    behind = scores - taught.best(scores)[taught.of_row]
    targets = allowed * np.exp(behind / fitted.CODE_SPREAD)
    return np.column_stack([targets, 1 - targets.max(axis=1)]).astype(np.float32)


def _self_trained(
    ridge: KernelRidge, codes: Codes, decided: Indices, known: Matrix, rounds: int
) -> Matrix:
    """Graded memberships of the landmarks. Small codes are favoured, or large ones swallow them."""
    closeness, space = codes.prototypes.closeness(ridge.vectors), codes.names.space
    is_other = far_from_all(codes.prototypes.similarity(ridge.vectors), space)
    # Of a coded answer, only the statements that suit its codes best are sure to have one.
    is_coded = np.isin(np.arange(len(closeness)), decided[known[:, -1] == 0])
    pull, weight = fitted.CODE_NEIGHBOURS * space.evidence, fitted.CODE_PROTOTYPE / space.evidence
    prior: Matrix = closeness + pull * (means_over(closeness, space.neighbours) - closeness)
    spreads = prior.std(axis=0) + 1e-3
    prior = codes.limited(prior * np.sqrt(spreads.mean() / spreads), ridge.vectors)
    scores = prior
    for done in range(rounds):
        if done == _ROUNDS // 2:  # The codes have settled, and the rest can settle again.
            suits = belonging(closeness, scores.argmax(axis=1), is_coded, ridge.vectors, space)
            is_other |= swallowed(suits, is_other)
        graded = softmax(scores / fitted.CODE_TEMPERATURE, axis=1)
        graded *= (prior > _BARRED) & ~is_other[:, None]
        graded /= (graded.mean(axis=0) + 1e-6) ** fitted.CODE_BALANCE
        graded /= graded.sum(axis=1, keepdims=True) + 1e-20
        graded[graded < 1e-6] = 0  # Numbers near the smallest float are slow to multiply.
        targets = np.column_stack([graded, 1 - graded.sum(axis=1)])
        targets[decided] = known
        scores = ridge.held_out_regression(targets)[:, :-1] + weight * prior
    return targets


def _first_scores(codes: Codes, vectors: Vectors, memberships: Matrix) -> Matrix:
    """Before the correction. They are shrunk, since a person's codes will say more."""
    closeness = codes.limited(codes.prototypes.closeness(vectors), vectors)
    # Among few texts the regression is unsure, so the prototypes help to share out each text.
    own, other = codes.names.space.evidence * memberships[:, :-1], memberships[:, -1:]
    shares = softmax((own + fitted.CODE_PROTOTYPE * closeness) / fitted.CODE_TEMPERATURE, axis=1)
    own += (1 - codes.names.space.evidence) * (1 - other) * shares
    closeness = np.column_stack([closeness, closeness.max(axis=1).clip(0)])
    return fitted.CODE_TRUST * (np.hstack([own, other]) + fitted.CODE_PROTOTYPE * closeness)
