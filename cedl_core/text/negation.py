"""Finds the words that a text negates: the scope of each negator."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from cedl_core.arrays import Flags, Indices
from cedl_core.text import tags
from cedl_core.text.languages import Language
from cedl_core.text.languages.lexicons import word_list
from cedl_core.text.tokens import Tokens, read

Words = frozenset[str]

_REACH, _REACH_BACK = 10, 4
"""In tokens. "Can't think of anything that could have been done better" needs nine."""


@dataclass(frozen=True)
class Negators:
    """A language's lists in word_lists.toml. Only English has those after `boundaries`."""

    before: Words
    """These negate the next word that carries meaning: "not very helpful"."""
    after: Words
    """These negate the word before them. One in both sets does so at the end of a clause, or
    after a verb: "funktioniert nicht"."""
    affixes: Words
    """Negations inside a word, which its lemma may lose: "nefunguje". ^ and $ mark its ends."""
    boundaries: Words
    """No negation reaches past these conjunctions and prepositions: "not cheap but good"."""
    open_pairs: Words
    """Pairs of words in which a boundary does not count: "no need for change"."""
    bridges: Words
    """A negation goes on past these: "didn't feel safe"."""
    openers: Words
    """Part of a negation that they stand before: "could not"."""
    false_pairs: Words
    """Pairs of words of which neither negates: "not only"."""
    pronouns: Words
    """These take no noun, so before one they are an answer: "Nothing great service"."""
    praises: Words
    """A negator, and a later word of its clause that makes it praise: "can't thank you enough"."""


@cache
def negators_of(codes: tuple[str, ...]) -> Negators:
    """Of a language, or a mix. One that is not listed has none."""
    lists = ([word_list(code, each.name) for code in codes] for each in fields(Negators))
    return Negators(*(frozenset().union(*each) for each in lists))


class Negations(NamedTuple):
    """Positions in the running text, with one entry a negated word."""

    words: Indices
    """In ascending order."""
    starts: Indices
    ends: Indices
    """The span that holds the word and its negator."""

    def where(self, chosen: Flags | Indices) -> "Negations":
        return Negations(self.words[chosen], self.starts[chosen], self.ends[chosen])


def find_negations(tokens: Tokens) -> Negations:
    finder = _ScopeFinder(tokens, negators_of(tokens.language.codes))
    inside = finder.negated_by_an_affix()
    found = [Negations(inside, inside, inside + 1), *finder.scopes()]
    words, starts, ends = map(np.concatenate, zip(*found, strict=True))
    # A word may be negated from both sides: "ne fonctionne pas".
    order = np.argsort(words, kind="stable")
    words, firsts = np.unique(words[order], return_index=True)
    starts = np.minimum.reduceat(starts[order], firsts)
    return Negations(words, starts, np.maximum.reduceat(ends[order], firsts))


def are_negated(phrases: Sequence[str], language: Language) -> Flags:
    """Whether each phrase negates one of its words."""
    tokens = read(phrases, language)
    documents = tokens.documents[find_negations(tokens).words]
    return np.bincount(documents, minlength=len(phrases)) > 0


def first_negated(phrase: str, language: Language) -> list[str]:
    """The word that the phrase's negation bears on, if it has one."""
    tokens = read([phrase], language)
    return tokens.spell(find_negations(tokens).words[:1])


class _ScopeFinder:
    def __init__(self, tokens: Tokens, negators: Negators) -> None:
        self._tokens, self._negators = tokens, negators
        self._lower = pd.Series([each.lower() for each in tokens.spellings], dtype=object)
        self._among = cache(self._find)
        is_negator = self._among(negators.before | negators.after)
        self._content = tokens.tagged(tags.CONTENT) & ~is_negator
        self._stops = tokens.tagged(tags.BREAK + tags.NUMBER) | self._among(negators.boundaries)
        self._stops |= is_negator

    def negated_by_an_affix(self) -> Indices:
        """The words that are counted as if they had no such affix."""
        if not self._negators.affixes:
            return np.zeros(0, np.int64)
        affix = regex.compile("|".join(sorted(self._negators.affixes))).search
        loses_it = [
            bool(affix(spelling)) and not all(map(affix, word.counted))
            for spelling, word in zip(self._lower.tolist(), self._tokens.words, strict=True)
        ]
        return np.flatnonzero(np.array(loses_it)[self._tokens.ids])

    def scopes(self) -> list[Negations]:
        before = self._among(self._negators.before)
        ahead = self._ahead(self._negating(np.flatnonzero(before)))
        behind = self._behind(np.flatnonzero(self._among(self._negators.after)))
        starts = ahead.starts - self._among(self._negators.openers)[ahead.starts - 1]
        # A negator that reaches ahead also bears on a verb before it: "funktioniert nicht gut".
        reach = np.zeros(len(before), np.int64)
        np.maximum.at(reach, ahead.starts, ahead.ends)
        reach = reach[behind.ends - 1]
        may_be_verb = self._tokens.tagged(tags.VERB)[behind.words]
        if not self._tokens.language.finds_verbs:
            may_be_verb |= behind.ends - behind.words == 2
        behind = behind._replace(ends=np.maximum(behind.ends, reach))
        return [ahead._replace(starts=starts), behind.where((reach == 0) | may_be_verb)]

    def _ahead(self, starts: Indices) -> Negations:
        """The next word that carries meaning, and the rest of a noun phrase that it opens."""
        bridges = self._among(self._negators.bridges)
        goes_on = self._tokens.tagged(tags.ADJECTIVE + tags.NOUN)
        nominal = goes_on | self._tokens.tagged(tags.PLURAL)
        is_subject = nominal & np.roll(self._tokens.tagged(tags.AUXILIARY), -1)
        is_not = self._tokens.tagged(tags.NEGATION)
        is_met, found = np.zeros(len(starts), bool), []
        for step in range(1, _REACH + 1):
            at = starts + step
            alive = ~self._is_stop(at) & (~is_met | bridges[at] | (goes_on[at - 1] & nominal[at]))
            starts, at = starts[alive], at[alive]
            # In "don't think the staff were helpful", it is not the staff that are denied.
            hit = self._content[at] & ~(is_subject[at] & is_not[starts])
            found.append((at[hit], starts[hit], at[hit] + 1))
            is_met = hit & ~bridges[at]
        return Negations(*map(np.concatenate, zip(*found, strict=True)))

    def _behind(self, negators: Indices) -> Negations:
        found = []
        for step in range(1, _REACH_BACK + 1):
            negators = negators[~self._stops[negators - step]]
            hit = self._content[negators - step]
            found.append((negators[hit] - step, negators[hit] - step, negators[hit] + 1))
            negators = negators[~hit]
        return Negations(*map(np.concatenate, zip(*found, strict=True)))

    def _negating(self, starts: Indices) -> Indices:
        """The negators that are not part of an idiom."""
        false_pairs, praises = self._negators.false_pairs, self._negators.praises
        is_idiom = self._paired(starts - 1, starts, false_pairs)
        is_idiom |= self._paired(starts, starts + 1, false_pairs)
        nouns = self._tokens.tagged(tags.NOUNS)
        opens_noun_phrase = nouns | (self._tokens.tagged(tags.ADJECTIVE) & np.roll(nouns, -1))
        is_idiom |= self._among(self._negators.pronouns)[starts] & opens_noun_phrase[starts + 1]
        opened = starts - self._among(self._negators.openers)[starts - 1]
        going = np.arange(len(starts))
        for step in range(1, _REACH + 1):
            going = going[~self._stops[starts[going] + step]]
            is_idiom[going] |= self._paired(opened[going], starts[going] + step, praises)
        return starts[~is_idiom]

    def _is_stop(self, at: Indices) -> Flags:
        pairs, following = self._negators.open_pairs, np.minimum(at + 1, len(self._stops) - 1)
        is_open = self._paired(at - 1, at, pairs) | self._paired(at, following, pairs)
        return self._stops[at] & ~is_open

    def _paired(self, firsts: Indices, seconds: Indices, pairs: Words) -> Flags:
        lower, ids = self._lower.to_numpy(), self._tokens.ids
        joined = lower[ids[firsts]] + "+" + lower[ids[seconds]]
        return np.array([each in pairs for each in joined], bool)

    def _find(self, words: Words) -> Flags:
        return self._lower.isin(words).to_numpy()[self._tokens.ids]
