"""Words a phrase as a cluster's own documents do, negated or not. Every label goes through here.

The counts that choose a label ignore negation: "not helpful" counts as "helpful", and "good" as
half of "not good". So the side that a label takes is settled afterwards, cluster by cluster.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.text import tags
from cedl_core.text.candidates import Candidates
from cedl_core.text.features import Features
from cedl_core.text.negation import Flags, Negations, are_negated, find_negations
from cedl_core.text.spans import LONGEST_PHRASE
from cedl_core.text.tokens import Tokens
from cedl_core.text.vocabulary import Vocabulary

_CLEAR_MAJORITY = 0.6
"""Of the documents that use a phrase, the share that must be on the side that a label takes."""
_LEAST_SHARE, _FEWEST_ROWS = 0.1, 2
"""Of a cluster, what must make a negation before it stands for all of them."""

DIVIDED = "Some of the cluster's documents negate it and about as many do not."
TOO_FEW = "It would be a negation that under a tenth of the cluster's documents make, or only one."
NOT_MADE = "Most of the cluster's documents that use its words do not negate them."
NEGATED = "Most of the cluster's documents that use its words negate them."


@dataclass(frozen=True)
class Worded:
    """How a cluster says a phrase, or why it would mislead there."""

    text: str = ""
    objection: str = ""
    negates: bool = False


class Usage:
    """Which documents negate which phrases and words. `copies` is each one's number of rows."""

    def __init__(
        self, tokens: Tokens, copies: Indices, vocabulary: Vocabulary, candidates: Candidates
    ) -> None:
        self.tokens, self.copies, self.vocabulary = tokens, copies, vocabulary
        self.texts, self.words = candidates.pool.texts, candidates.vectors.counts.sign()
        self.is_negated = are_negated(self.texts, tokens.language)
        self.negations = find_negations(tokens)
        self.is_negated_word = np.zeros(len(tokens.ids), bool)
        self.is_negated_word[self.negations.words] = True
        self.negated_phrases, self.negated_uses = self._negated_uses(candidates)
        self.holders, self.negating = self._sides(candidates.counts)

    def among(self, members: Indices) -> "ClusterUsage":
        return ClusterUsage(self, members)

    @cached_property
    def spellings_of(self) -> dict[str, list[int]]:
        """For each lemma, the tokens' spellings that count as it."""
        found = defaultdict(list)
        for spelling, word in enumerate(self.tokens.words):
            for lemma in word.counted:
                found[lemma].append(spelling)
        return dict(found)

    def _negated_uses(self, candidates: Candidates) -> tuple[Indices, Negations]:
        """Each use of a phrase that holds a negated word, widened to take in the negator."""
        words, starts, ends = self.negations
        near = np.convolve(self.is_negated_word, np.ones(2 * LONGEST_PHRASE + 1, bool))
        spans, phrases = candidates.pool.find(
            self.tokens.without(~near[LONGEST_PHRASE:-LONGEST_PHRASE])
        )
        first, after = np.searchsorted(words, spans.starts), np.searchsorted(words, spans.ends)
        holds = after > first
        spans, phrases, first = spans.where(holds), phrases[holds], first[holds]
        stretch = np.minimum(spans.starts, starts[first]), np.maximum(spans.ends, ends[first])
        return phrases, Negations(words[first], *stretch)

    def _sides(self, counts: csr_array) -> tuple[csr_array, csr_array]:
        """Documents × phrases: it has the phrase, or all its words apart; and it negates them."""
        tokens, phrases = self.tokens, self.negated_phrases
        cells = tokens.documents[self.negated_uses.words], phrases
        negated = csr_array((np.ones(len(phrases), np.float32), cells), counts.shape)
        used = self.vocabulary.count(tokens)
        # "Couldn't be better" does not say that anything was not good.
        plainly = self.is_negated_word & ~tokens.where(tokens.language.is_comparative)
        denied = self.vocabulary.count(tokens.without(~plainly))
        denied = denied.multiply(denied.multiply(used.power(-1)) > 0.5)
        apart = _holding_all(used, self.words) > counts.sign()
        negating = negated.multiply(counts.power(-1)) >= 0.5
        negating += apart.multiply((denied @ self.words.T) > 0)
        return csr_array(apart + (counts > 0)), csr_array(negating)


class ClusterUsage:
    def __init__(self, usage: Usage, members: Indices) -> None:
        self._usage = usage
        self._weights = np.zeros(len(usage.tokens))
        self._weights[members] = usage.copies[members]
        self._holding = usage.copies[members] @ usage.holders[members]
        self._negating = usage.copies[members] @ usage.negating[members]

    def reworded(self, phrases: Indices) -> dict[int, Worded]:
        """Those of the phrases that negate something, or that the cluster often negates."""
        doubtful = self._usage.is_negated | _is_often_negated(self._negating, self._holding)
        return {phrase: self.phrase(phrase) for phrase in phrases[doubtful[phrases]].tolist()}

    def term(self, term: int) -> Worded:
        """Terms are the candidate phrases, and then the columns of the vocabulary."""
        phrases = len(self._usage.texts)
        return self.phrase(term) if term < phrases else self.word(term - phrases)

    def phrase(self, phrase: int) -> Worded:
        usage, holding, negating = self._usage, self._holding[phrase], self._negating[phrase]
        plain = Worded(usage.texts[phrase])
        if not usage.is_negated[phrase] and not _is_often_negated(negating, holding):
            return plain
        words = usage.words[[phrase]].indices
        if len(words) == 1:
            return self.word(int(words[0]))
        uses = _where(usage.negated_uses, usage.negated_phrases == phrase)
        plain = Worded(objection=NOT_MADE) if usage.is_negated[phrase] else plain
        return self._taking_sides(holding, negating, uses, lambda: plain)

    def word(self, column: int) -> Worded:
        """A column of the vocabulary."""
        usage, documents = self._usage, self._usage.tokens.documents
        usual = usage.vocabulary.spellings[column]
        spellings = usage.spellings_of.get(usage.vocabulary.lemmas[column], [])
        uses = self._positions[np.isin(usage.tokens.ids[self._positions], spellings)]
        is_negated = usage.is_negated_word[uses]
        holders, holder_of = np.unique(documents[uses], return_inverse=True)
        negates = 2 * np.bincount(holder_of, is_negated) >= np.bincount(holder_of)
        holding, negating = self._weights[holders].sum(), self._weights[holders] @ negates
        negated = _where(usage.negations, np.searchsorted(usage.negations.words, uses[is_negated]))

        def plain() -> Worded:
            # The corpus's usual spelling may be "good" where this cluster asks for "better".
            own = uses[~is_negated]
            own = own[[len(usage.tokens.words[each].parts) == 1 for each in usage.tokens.ids[own]]]
            text = self._commonest(Negations(own, own, own + 1)) or usual
            return Worded(usual if text.lower() == usual.lower() else text)

        return self._taking_sides(holding, negating, negated, plain)

    def _taking_sides(
        self, holding: float, negating: float, uses: Negations, plain: Callable[[], Worded]
    ) -> Worded:
        if not _is_often_negated(negating, holding):
            return plain()
        tokens, rows = self._usage.tokens, self._weights.sum()
        uses = _where(uses, self._weights[tokens.documents[uses.words]] > 0)
        if negating < _CLEAR_MAJORITY * holding:
            # "Refund" is the topic of those who got one and of those who did not.
            nouns = np.isin(tokens.tags[uses.words], list((tags.NOUN + tags.PLURAL).encode()))
            return plain() if 2 * nouns.sum() > len(nouns) else Worded(objection=DIVIDED)
        if negating < max(_LEAST_SHARE * rows, min(_FEWEST_ROWS, rows)):
            return Worded(objection=TOO_FEW)
        text = self._commonest(_where(uses, uses.ends - uses.starts <= LONGEST_PHRASE))
        return Worded(text, negates=True) if text else Worded(objection=NEGATED)

    def _commonest(self, uses: Negations) -> str:
        """The commonest wording around the commonest form of the word, or "" with no uses."""
        tokens = self._usage.tokens
        forms: Counter[str] = Counter()
        wordings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        cases: dict[str, str] = {}
        for word, start, end in zip(*(each.tolist() for each in uses), strict=True):
            weight, spelled = self._weights[tokens.documents[word]], tokens.spell(slice(start, end))
            form = spelled[word - start].lower()
            forms[form] += weight
            wordings[form][tuple(map(str.lower, spelled))] += weight
            # A capital stays only if every use has it, and never on the words that negate.
            for position, each in enumerate(spelled, start):
                is_grammar = position < word and not tokens.words[tokens.ids[position]].counted
                each = each.lower() if is_grammar and each != "I" else each
                cases[each.lower()] = max(cases.get(each.lower(), ""), each)
        if not forms:
            return ""
        counts = wordings[forms.most_common(1)[0][0]]
        best = max(counts, key=lambda each: counts[each] / len(each))
        return tokens.language.join([cases[each] for each in best])

    @cached_property
    def _positions(self) -> Indices:
        return np.flatnonzero((self._weights > 0)[self._usage.tokens.documents])


def usage_of(features: Features, candidates: Candidates) -> Usage:
    """Among the landmarks."""
    vocabulary = features.vectoriser.vocabulary
    return Usage(features.landmark_tokens, features.landmark_copies, vocabulary, candidates)


def _holding_all(counts: csr_array, phrase_words: csr_array) -> csr_array:
    """Documents × phrases: 1 where the document has every word of the phrase, in any order."""
    words = phrase_words.sign()
    held = csr_array(counts.sign() @ words.T)
    held.data = (held.data == np.diff(words.indptr)[held.indices]).astype(np.float32)
    return held


def _is_often_negated(negating: Any, holding: Any) -> Any:
    return negating > (1 - _CLEAR_MAJORITY) * holding


def _where(uses: Negations, chosen: Flags | Indices) -> Negations:
    return Negations(*(each[chosen] for each in uses))
