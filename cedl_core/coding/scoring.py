"""How well each code suits each text, in three steps.

1. A code's *prototype* is the mean of its wording, its examples and the rows coded with it.
2. *Self-training*: the landmarks take the codes of their nearest prototypes, and in a few rounds
   each is scored again by kernel ridge regression on all the others.
3. A second regression corrects the scores near the rows that a person coded.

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
from cedl_core.text.features import Features
from cedl_core.text.vectoriser import Vectors

_ROUNDS, _NEIGHBOURS, _UNRELATED = 8, 10, 0.1
_NAME_WEIGHT = 2
_MOST_DECIDED_ROWS = 4000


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
        mixed = self.vectors.embeddings + fitted.CODE_CONTEXT * self.embeddings[self.of_row]
        return replace(self.vectors, embeddings=unit_rows(mixed))

    @cached_property
    def has_words(self) -> Flags:
        return self.vectors.embeddings.any(axis=1)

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
    centre: Matrix
    """What the corpus's embeddings share."""

    def with_texts(self, weights: csr_array, texts: Vectors) -> "Prototypes":
        """`weights` is codes × texts."""
        return Prototypes(
            self.embeddings + weights @ texts.embeddings,
            self.contrasts + weights @ unit_rows(texts.embeddings - self.centre),
            self.words + weights @ texts.words,
            self.centre,
        )

    def closeness(self, vectors: Vectors) -> Matrix:
        """For choosing between the codes."""
        centred = unit_rows(vectors.embeddings - self.centre)
        return centred @ unit_rows(self.contrasts).T + self._overlap(vectors)

    def similarity(self, vectors: Vectors) -> Matrix:
        """For telling whether any of them fits."""
        return vectors.embeddings @ unit_rows(self.embeddings).T + self._overlap(vectors)

    def _overlap(self, vectors: Vectors) -> Matrix:
        return fitted.CODE_WORDS * dense(vectors.words @ unit_rows(self.words).T)


@dataclass(frozen=True, eq=False)
class Scorer:
    prototypes: Prototypes
    self_trained: Classifier
    support: Matrix
    """For each code, how well its best texts match it. The usual code has 1."""
    correction: Classifier | None = None

    def scores(self, answers: Answers) -> Matrix:
        memberships = self.self_trained.memberships(answers.vectors)
        scores = _first_scores(self.prototypes, self.support, answers.vectors, memberships)
        return scores + (self.correction.memberships(answers.in_context) if self.correction else 0)


def described(codebook: Sequence[Code], features: Features) -> Prototypes:
    """From the codebook alone."""
    worded = [place for place, code in enumerate(codebook) if code.wording]
    names = features.vectoriser.of_phrases([codebook[place].wording for place in worded])
    contrasts = unit_rows(names.embeddings - names.embeddings.sum(axis=0) / (len(worded) + 1))
    weights = _NAME_WEIGHT * membership(np.array(worded, int), len(codebook))
    centre = features.landmark_vectors.embeddings.mean(axis=0)
    named = Prototypes(
        weights @ names.embeddings, weights @ contrasts, weights @ names.words, centre
    )
    owners = np.array([place for place, code in enumerate(codebook) for _ in code.examples], int)
    examples = features.vectoriser.transform([text for code in codebook for text in code.examples])
    return named.with_texts(membership(owners, len(codebook)), examples)


def fit_scorer(
    features: Features,
    ridge: KernelRidge,
    answers: Answers,
    codes: Prototypes,
    decisions: Decisions,
) -> tuple[Scorer, Matrix]:
    """The scorer, and the scores of `answers`, which are the rows of `features`."""
    rows, allowed = _teaching_rows(answers, decisions, len(codes.embeddings))
    taught, landmarks = answers.select(rows), ridge.vectors
    shares = csr_array(allowed.T / np.bincount(taught.of_row)[taught.of_row], dtype=np.float32)
    prototypes, neighbours = codes.with_texts(shares, taught.vectors), neighbours_in(ridge)
    is_other = fits_none(matches(prototypes, landmarks, neighbours))
    support = np.maximum(_support(matches(codes, landmarks, neighbours))[0], allowed.any(axis=0))

    documents = features.documents.of_row
    position = np.full(len(features.documents), -1)
    position[features.landmarks] = np.arange(len(features.landmarks))
    known = _targets(taught, allowed, prototypes.closeness(taught.vectors))
    among = position[documents[rows]]
    closeness = _supported(prototypes.closeness(landmarks), support)
    targets = _self_trained(ridge, closeness, is_other, among[among >= 0], known[among >= 0])

    scorer = Scorer(prototypes, ridge.regression(targets), support)
    memberships = np.zeros((len(position), targets.shape[1]), np.float32)
    memberships[features.landmarks] = ridge.held_out_regression(targets)
    if len(rest := np.flatnonzero(position < 0)):
        others = answers.vectors.select(features.documents.rows[rest])
        memberships[rest] = scorer.self_trained.memberships(others)
    scores = _first_scores(prototypes, support, answers.vectors, memberships[documents])
    correction, scores = corrected(scores, answers, decisions, prototypes.centre)
    return replace(scorer, correction=correction), scores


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


def neighbours_in(ridge: KernelRidge) -> Indices:
    count = max(min(_NEIGHBOURS, len(ridge.kernel) // _NEIGHBOURS), 1)
    return np.argpartition(ridge.kernel, -count, axis=1)[:, -count:]


def matches(prototypes: Prototypes, landmarks: Vectors, neighbours: Indices) -> Matrix:
    """Landmarks × codes: how much nearer a text and its neighbours are than unrelated texts."""
    similarity = prototypes.similarity(landmarks)
    match = np.mean([similarity[each] for each in neighbours.T], axis=0)
    return match - np.quantile(match, _UNRELATED, axis=0)


def _support(match: Matrix) -> tuple[Matrix, float]:
    """Each code's best match as a share of the usual best match, and that one."""
    tops = match.max(axis=0)
    usual = float(np.median(tops[tops > 0])) if tops.any() else 1.0
    return tops / usual, usual


def fits_none(match: Matrix) -> Flags:
    """A broad name such as "World" is far even from its own texts, so the bar rises with how well
    codes match their best texts. It rises too with the share of texts that match none well.
    """
    good, nearest = fitted.CODE_FIT * _support(match)[1] ** 2, match.max(axis=1)
    return nearest < good * np.sqrt(np.mean(nearest < good))


def _supported(closeness: Matrix, support: Matrix) -> Matrix:
    """A code that no text matches takes none."""
    return np.where(support < fitted.CODE_SUPPORT, np.float32(-1), closeness)


def _self_trained(
    ridge: KernelRidge, closeness: Matrix, is_other: Flags, decided: Indices, known: Matrix
) -> Matrix:
    """Graded memberships of the landmarks. Small codes are favoured, or large ones swallow them."""
    scores, is_absent = closeness, (closeness == -1).all(axis=0)
    for _ in range(_ROUNDS):
        graded = softmax(scores / fitted.CODE_TEMPERATURE, axis=1) * ~is_other[:, None] * ~is_absent
        graded /= (graded.mean(axis=0) + 1e-6) ** fitted.CODE_BALANCE
        graded /= graded.sum(axis=1, keepdims=True) + 1e-20
        targets = np.column_stack([graded, 1 - graded.sum(axis=1)])
        targets[decided] = known
        scores = ridge.held_out_regression(targets)[:, :-1] + fitted.CODE_PROTOTYPE * closeness
    return targets


def _first_scores(
    prototypes: Prototypes, support: Matrix, vectors: Vectors, memberships: Matrix
) -> Matrix:
    """Before the correction. They are shrunk, since a person's codes will say more."""
    closeness = _supported(prototypes.closeness(vectors), support)
    closeness = np.column_stack([closeness, closeness.max(axis=1).clip(0)])
    return fitted.CODE_TRUST * (memberships + fitted.CODE_PROTOTYPE * closeness)
