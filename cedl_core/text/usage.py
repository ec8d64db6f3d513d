"""Words a phrase as a cluster's own documents do, negated or not. Every label goes through here."""

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.text.negation import Negations, are_negated
from cedl_core.text.phrases.candidates import Candidates
from cedl_core.text.phrases.matching import LONGEST_PHRASE
from cedl_core.text.word_usage import CLEAR_MAJORITY, UNSAID, Worded, WordUsage

_NOT_MADE = "It is a negation, and most of the cluster's documents that use its words make none."


class Usage:
    """Which documents negate which of the candidate phrases."""

    def __init__(self, words: WordUsage, candidates: Candidates) -> None:
        self.words, self.texts = words, candidates.pool.texts
        self.phrase_words = candidates.vectors.counts.sign()
        self.is_negated = are_negated(self.texts, words.tokens.language)
        self.is_negated |= np.array([each.lower() in words.negators for each in self.texts], bool)
        self.negated_phrases, self.negated_uses = self._negated_uses(candidates)
        self.holders, self.negating = self._sides(candidates.counts)
        most = (1 - CLEAR_MAJORITY) * self.holders.sum(axis=0)
        self.is_often_negated = self.negating.sum(axis=0) > most

    def among(self, members: Indices) -> "ClusterUsage":
        return ClusterUsage(self, members)

    def _negated_uses(self, candidates: Candidates) -> tuple[Indices, Negations]:
        """Each use of a phrase that holds a negated word, widened to take in the negator."""
        words, starts, ends = self.words.negations
        near = np.convolve(self.words.is_negated, np.ones(2 * LONGEST_PHRASE + 1, bool))
        spans, phrases = candidates.pool.find(
            self.words.tokens.without(~near[LONGEST_PHRASE:-LONGEST_PHRASE])
        )
        first, after = np.searchsorted(words, spans.starts), np.searchsorted(words, spans.ends)
        holds = after > first
        spans, phrases, first = spans.where(holds), phrases[holds], first[holds]
        stretch = np.minimum(spans.starts, starts[first]), np.maximum(spans.ends, ends[first])
        return phrases, Negations(words[first], *stretch)

    def _sides(self, counts: csr_array) -> tuple[csr_array, csr_array]:
        """Documents × phrases: it has the phrase, or all its words apart; and it negates them."""
        tokens, phrases = self.words.tokens, self.negated_phrases
        cells = tokens.documents[self.negated_uses.words], phrases
        negated = csr_array((np.ones(len(phrases), np.float32), cells), counts.shape)
        used = self.words.vocabulary.count(tokens)
        # "Couldn't be better" does not say that anything was not good.
        plainly = self.words.is_negated & ~tokens.where(tokens.language.is_comparative)
        denied = self.words.vocabulary.count(tokens.without(~plainly))
        denied = denied.multiply(denied.multiply(used.power(-1)) >= 0.5)
        apart = _holding_all(used, self.phrase_words) > counts.sign()
        negating = negated.multiply(counts.power(-1)) >= 0.5
        negating += apart.multiply((denied @ self.phrase_words.T) > 0)
        return csr_array(apart + (counts > 0)), csr_array(negating)


class ClusterUsage:
    def __init__(self, usage: Usage, members: Indices) -> None:
        self._usage, self.words = usage, usage.words.among(members)
        self._holding = usage.words.copies[members] @ usage.holders[members]
        self._negating = usage.words.copies[members] @ usage.negating[members]
        self._doubtful = usage.is_negated | (self._negating > (1 - CLEAR_MAJORITY) * self._holding)
        self._doubtful |= usage.is_often_negated & (self._holding == 0)

    def reworded(self, phrases: Indices) -> dict[int, Worded]:
        """Those of the phrases that negate something, or that the cluster often negates."""
        return {each: self.phrase(each) for each in phrases[self._doubtful[phrases]].tolist()}

    def term(self, term: int) -> Worded:
        """Terms are the candidate phrases, and then the columns of the vocabulary."""
        phrases = len(self._usage.texts)
        return self.phrase(term) if term < phrases else self.words.word(term - phrases)

    def phrase(self, phrase: int) -> Worded:
        usage, plain = self._usage, Worded(self._usage.texts[phrase])
        if not self._doubtful[phrase]:
            return plain
        if not self._holding[phrase]:
            return Worded(objection=UNSAID)
        words = usage.phrase_words[[phrase]].indices
        if len(words) == 1:  # So "not happy" becomes "happy" where that is what is said.
            return self.words.word(int(words[0]))
        uses = usage.negated_uses.where(usage.negated_phrases == phrase)
        plain = Worded(objection=_NOT_MADE) if usage.is_negated[phrase] else plain
        holding, negating = self._holding[phrase], self._negating[phrase]
        return self.words.taking_sides(holding, negating, uses, lambda: plain)


def _holding_all(counts: csr_array, phrase_words: csr_array) -> csr_array:
    """Documents × phrases: 1 where the document has every word of the phrase, in any order."""
    held = csr_array(counts.sign() @ phrase_words.T)
    held.data = (held.data == np.diff(phrase_words.indptr)[held.indices]).astype(np.float32)
    return held
