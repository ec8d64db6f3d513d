"""Words a word as a cluster's own documents do, negated or not.

The counts that choose a label ignore negation: "not helpful" counts as "helpful". So the side that
a label takes is settled afterwards, cluster by cluster.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.negation import Negations, are_negated, find_negations, negators_of
from cedl_core.text.phrases.candidates import Candidates
from cedl_core.text.phrases.matching import LONGEST_PHRASE
from cedl_core.text.tokens import Tokens
from cedl_core.text.vocabulary import Vocabulary

CLEAR_MAJORITY = 0.6
"""Of the documents that use a phrase, the share that must be on the side that a label takes."""
_LEAST_SHARE, _FEWEST_ROWS = 0.1, 2
"""Of a cluster, what must make a negation before it stands for all of them."""

UNSAID = "None of the cluster's documents says it."
_DIVIDED = "The cluster's documents use its words about as often with a negation as without."
_TOO_FEW = "There it is a negation that under a tenth of the documents make, or only one."
_NEGATED = "Most of the cluster's documents that use its words negate them."
_NOT_MADE = "It is a negation, and most of the cluster's documents that use its words make none."


@dataclass(frozen=True)
class Worded:
    """How a cluster says a phrase, or why it would mislead there."""

    text: str = ""
    objection: str = ""
    negates: bool = False


class WordUsage:
    """Where some documents negate their words. `copies` is each one's number of rows."""

    def __init__(self, tokens: Tokens, copies: Indices, vocabulary: Vocabulary) -> None:
        self.tokens, self.copies, self.vocabulary = tokens, copies, vocabulary
        negators = negators_of(tokens.language.codes)
        self.negators = negators.before | negators.after
        """A few count as words, such as "none"."""
        self.negations = find_negations(tokens)
        self.is_negated = np.zeros(len(tokens.ids), bool)
        self.is_negated[self.negations.words] = True

    def among(self, members: Indices) -> "ClusterWords":
        return ClusterWords(self, members)

    @cached_property
    def spellings_of(self) -> dict[str, list[int]]:
        """For each lemma, the tokens' spellings that count as it."""
        found = defaultdict(list)
        for spelling, word in enumerate(self.tokens.words):
            for lemma in word.counted:
                found[lemma].append(spelling)
        return dict(found)


class ClusterWords:
    def __init__(self, usage: WordUsage, members: Indices) -> None:
        self._usage = usage
        self._weights = np.zeros(len(usage.tokens), np.int64)
        self._weights[members] = usage.copies[members]

    def word(self, column: int) -> Worded:
        """A column of the vocabulary."""
        usage, documents = self._usage, self._usage.tokens.documents
        usual = usage.vocabulary.spellings[column]
        spellings = usage.spellings_of.get(usage.vocabulary.lemmas[column], [])
        uses = self._positions[np.isin(usage.tokens.ids[self._positions], spellings)]
        if not len(uses):
            return Worded(objection=UNSAID)
        is_negated = usage.is_negated[uses]
        holders, holder_of = np.unique(documents[uses], return_inverse=True)
        negates = 2 * np.bincount(holder_of, is_negated) >= np.bincount(holder_of)
        holding, negating = self._weights[holders].sum(), self._weights[holders[negates]].sum()
        negated = usage.negations.where(np.searchsorted(usage.negations.words, uses[is_negated]))

        def plain() -> Worded:
            # The corpus's usual spelling may be "good" where this cluster asks for "better".
            own = uses[~is_negated]
            own = own[[len(usage.tokens.words[each].parts) == 1 for each in usage.tokens.ids[own]]]
            if usual.lower() in usage.negators and self._are_few(
                self._weights[np.unique(documents[own])].sum()
            ):
                return Worded(objection=_TOO_FEW)
            text = self._commonest(Negations(own, own, own + 1)) or usual
            return Worded(usual if text.lower() == usual.lower() else text)

        return self.taking_sides(holding, negating, negated, plain)

    def taking_sides(
        self, holding: float, negating: float, uses: Negations, plain: Callable[[], Worded]
    ) -> Worded:
        """From the rows that use a term and that negate it, and its negated uses."""
        if negating <= (1 - CLEAR_MAJORITY) * holding:
            return plain()
        tokens = self._usage.tokens
        uses = uses.where(self._weights[tokens.documents[uses.words]] > 0)
        if negating < CLEAR_MAJORITY * holding:
            # "Refund" is the topic of those who got one and of those who did not.
            nouns = np.isin(tokens.tags[uses.words], list((tags.NOUN + tags.PLURAL).encode()))
            if 2 * nouns.sum() <= len(nouns):
                return Worded(objection=_DIVIDED)
            if 2 * negating <= holding:
                return plain()
        if self._are_few(negating):
            return Worded(objection=_TOO_FEW)
        text = self._commonest(uses)
        return Worded(text, negates=True) if text else Worded(objection=_NEGATED)

    def _are_few(self, rows: float) -> bool:
        size = self._weights.sum()
        return bool(rows < max(_LEAST_SHARE * size, min(_FEWEST_ROWS, size)))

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
        form = forms.most_common(1)[0][0]
        best = _most_typical(wordings[form], form)
        return tokens.language.join([cases[each] for each in best])

    @cached_property
    def _positions(self) -> Indices:
        return np.flatnonzero((self._weights > 0)[self._usage.tokens.documents])


def _most_typical(counts: Counter[tuple[str, ...]], form: str) -> tuple[str, ...]:
    """The commonest start, so that "never" does not speak for "not"; then the commonest wording.

    Where each is said once, the one with the commonest words stands for them.
    """
    starts = Counter(each[0] for each in counts.elements())
    shared = Counter(word for each in counts.elements() for word in set(each) - {form})

    def typicality(wording: tuple[str, ...]) -> tuple[float, ...]:
        commonness = sum(shared[word] for word in wording) / max(len(wording) - 1, 1)
        return starts[wording[0]], counts[wording], commonness

    return max((each for each in counts if len(each) <= LONGEST_PHRASE), key=typicality, default=())


def landmark_usage(features: Features) -> WordUsage:
    vocabulary = features.vectoriser.vocabulary
    return WordUsage(features.landmark_tokens, features.landmark_copies, vocabulary)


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
