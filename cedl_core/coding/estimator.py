"""Coding as a scikit-learn classifier."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from cedl_core.answers.statements import into_statements
from cedl_core.arrays import Flags, Matrix
from cedl_core.cache import Stage
from cedl_core.coding.codebook import OTHER, Code, Decisions, as_codebook, read_decisions
from cedl_core.coding.coder import Coder, answers_in
from cedl_core.coding.placing import gists
from cedl_core.coding.scoring import Answers
from cedl_core.corpus import Corpus, corpus_from_texts
from cedl_core.corpus.inputs import as_texts
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings

Texts = Iterable[str] | Corpus


@dataclass(eq=False, repr=False)
class CodebookClassifier(ClassifierMixin, BaseEstimator):
    """Codes texts with a codebook, and learns from whichever of them a person has coded.

    >>> model = CodebookClassifier(["late flight", "lost luggage"]).fit(texts)
    >>> model.labels_, model.predict(["my bag never came"])

    `codebook` holds names or `Code`s, or maps names to descriptions. With `statements`, a text
    can get several codes. After `fit`: `classes_`, and for the fitted texts `labels_` (the main
    code) and `codes_` (all of them).
    """

    codebook: Sequence[Code | str] | Mapping[str, str] = ()
    _: KW_ONLY
    statements: bool = False
    language: str | None = None
    words_only: bool = False
    encoder: str | None = None

    def fit(self, texts: Texts, y: Iterable[Any] | None = None) -> Self:
        """For each text, `y` has a code, a list of codes, or None, "" or -1 if it is not coded."""
        strings = as_texts(texts)
        given = [None] * len(strings) if y is None else [_listed(each) for each in y]
        if len(given) != len(strings):
            raise CedlError(f"There are {len(strings):,} texts, but y has {len(given):,} entries.")
        decisions = self._read_codes(given)
        settings = Settings(
            language=self.language, words_only=self.words_only, encoder=self.encoder
        )
        corpus = self._corpus(strings)
        coder = Coder(prepare(corpus, settings, Stage(), Supplied(), offer_ks=False), corpus)
        fit, self._vectoriser = (
            coder.fit(self.codebook_, decisions),
            coder.prepared.features.vectoriser,
        )
        self._scorer, self._rules = fit.scorer, coder.rules(self.codebook_, decisions)
        self.codes_ = self._codes(fit.scores, coder.answers, coder.said, decisions)
        self.labels_ = self._main(self.codes_)
        return self

    def predict(self, texts: Texts) -> np.ndarray:
        """Each text's main code. One that fits none has "(other)", or -1 if codes are numbers."""
        return self._main(self.predict_codes(texts))

    def predict_codes(self, texts: Texts) -> list[list[Any]]:
        """All the codes of each text, the main one first, whatever other texts are sent with it."""
        if not (strings := as_texts(texts)):
            return []
        answers = self._answers(strings)
        return self._codes(self._scorer.scores(answers), answers, gists(strings), {})

    def decision_function(self, texts: Texts) -> Matrix:
        """Texts × `classes_`. Of two classes, as scikit-learn has it, the second one's lead."""
        answers = self._answers(as_texts(texts))
        scores = answers.best(self._scorer.scores(answers))[:, :-1]
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def _read_codes(self, given: Sequence[list[Any] | None]) -> Decisions:
        """Sets `codebook_` and `classes_`, with any code that only `y` has."""
        values = {" ".join(str(code).split()): code for own in given for code in own or ()}
        codebook = as_codebook(self.codebook)
        known = {code.name.casefold() for code in codebook} | {OTHER}
        more = [name for name in values if name.casefold() not in known]
        codebook = as_codebook([*codebook, *sorted(more)])
        cells = ["" if own is None else ";".join(map(str, own)) or OTHER for own in given]
        self.codebook_, decisions = read_decisions(cells, codebook)
        if not self.codebook_:
            raise CedlError("There are no codes. Give a codebook, or some codes in y.")
        self.classes_ = np.array([values.get(code.name, code.name) for code in self.codebook_])
        return decisions

    def _corpus(self, strings: list[str]) -> Corpus:
        corpus = corpus_from_texts(strings)
        return into_statements(corpus) if self.statements else corpus

    def _answers(self, strings: list[str]) -> Answers:
        check_is_fitted(self, "classes_")
        corpus = self._corpus(strings)
        return answers_in(corpus, self._vectoriser.transform(corpus.texts), self._vectoriser)

    def _codes(
        self, scores: Matrix, answers: Answers, said: Sequence[str], decisions: Decisions
    ) -> list[list[Any]]:
        given = self._rules.given(said, decisions)
        members: Flags = answers.best(self._rules.members(scores, answers, given))
        ranks = np.argsort(-answers.best(scores)[:, :-1], axis=1, kind="stable")
        found = (given.get(n, own[members[n, own]]) for n, own in enumerate(ranks))
        return [self.classes_[list(codes)].tolist() for codes in found]

    def _main(self, codes: Sequence[list[Any]]) -> np.ndarray:
        none = OTHER if self.classes_.dtype.kind == "U" else -1
        return np.array([own[0] if own else none for own in codes])


def _listed(value: Any) -> list[Any] | None:
    if not pd.api.types.is_scalar(value):
        return list(value)
    return None if pd.isna(value) or value in ("", -1) else [value]
