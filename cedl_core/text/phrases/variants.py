"""Gives all the variants of a phrase one key, and finds phrases in running text.

A key is the sum of the hashes of its words' base forms, so inflection, hyphens, word order and
fillers ("cancer of the lung") cannot change it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Hashes, Indices
from cedl_core.text import tags
from cedl_core.text.languages import Language
from cedl_core.text.tokens import Tokens, hash_strings, read, tokenise
from cedl_core.text.word_forms import base_form

LONGEST_PHRASE = 5


@dataclass(frozen=True, eq=False)
class Variants:
    language: Language
    expansions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The lemmas that an acronym, or a compound written without its hyphen, stands for."""
    synonyms: tuple[str, ...] = ()
    """Lines of phrases, with commas between, that count as the first of their line."""

    @cached_property
    def _word_keys(self) -> dict[str, int]:
        """By spelling, since each pass over the corpus meets the same ones."""
        return {}

    def word_keys(self, tokens: Tokens) -> Hashes:
        """What each running token adds to the key of a phrase."""
        known = self._word_keys
        new = {
            spelling: () if word.tag in tags.FILLERS else self._base_forms(spelling, word.parts)
            for spelling, word in zip(tokens.spellings, tokens.words, strict=True)
            if spelling not in known
        }
        keys = np.zeros(len(new), np.uint64)
        owners = np.repeat(np.arange(len(new)), [len(each) for each in new.values()])
        np.add.at(keys, owners, hash_strings([part for each in new.values() for part in each]))
        known.update(zip(new, keys.tolist(), strict=True))
        return np.array([known[spelling] for spelling in tokens.spellings], np.uint64)[tokens.ids]

    def keys_of(self, phrases: Sequence[str]) -> Hashes:
        return self.canonical(self._plain_keys(phrases))

    def casings(self, phrase: str) -> list[str]:
        """Ways to read what a user typed. Only in capitals does "EC" stand for its long form."""
        words = (w.upper() if w.upper() in self.expansions else w for w in phrase.split())
        return list(dict.fromkeys([phrase, " ".join(words), phrase.lower()]))

    def canonical(self, keys: Hashes) -> Hashes:
        """The keys, with each synonym's replaced by that of the first in its line."""
        for line in self.synonyms:
            alike = self._plain_keys([each for each in line.split(",") if each.strip()])
            keys = np.where(np.isin(keys, alike), alike[:1], keys) if len(alike) else keys
        return keys

    def _plain_keys(self, phrases: Sequence[str]) -> Hashes:
        tokens = read(phrases, self.language)
        keys = np.zeros(len(phrases), np.uint64)
        is_word = ~tokens.tagged(tags.BREAK)
        np.add.at(keys, tokens.documents[is_word], self.word_keys(tokens)[is_word])
        return keys

    def _base_forms(self, spelling: str, parts: tuple[str, ...]) -> tuple[str, ...]:
        if self.language.is_comparative(spelling):  # To ask for "better food" is no praise of it.
            return (spelling.lower(),)
        acronym = self.expansions.get(spelling.removesuffix("s"))
        lemmas = acronym or self.expansions.get("".join(parts), parts)
        return tuple([base_form(lemma, self.language) for lemma in lemmas])


def learn_variants(tokens: Tokens, synonyms: tuple[str, ...]) -> Variants:
    hyphenated = sorted({word.parts for word in tokens.words if len(word.parts) > 1})
    closed = {"".join(parts): parts for parts in hyphenated}
    return Variants(tokens.language, closed | _defined_acronyms(tokens), synonyms)


def _defined_acronyms(tokens: Tokens) -> dict[str, tuple[str, ...]]:
    """From "long form (LF)". Where definitions differ, the commonest holds."""
    spellings = np.array(tokens.spellings, dtype=object)
    opens, closes = (spellings == "(")[tokens.ids], (spellings == ")")[tokens.ids]
    definitions: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for bracket in np.flatnonzero(opens[:-2] & closes[2:]).tolist():
        acronym = tokens.spellings[tokens.ids[bracket + 1]].removesuffix("s")
        if len(acronym) > 1 and acronym.isupper() and acronym.isalpha():
            before = tokens.ids[max(bracket - 2 * len(acronym), 0) : bracket]
            if long_form := _long_form(acronym, [tokens.words[each] for each in before]):
                definitions[acronym, long_form] += 1
    return dict(definition for definition, _ in reversed(definitions.most_common()))


def _long_form(acronym: str, before: list[tags.Word]) -> tuple[str, ...]:
    parts: tuple[str, ...] = ()
    for word in reversed(before):
        if word.tag == tags.BREAK:
            break
        if word.tag not in tags.FILLERS:
            parts = word.parts + parts
            if "".join(part[0] for part in parts) == acronym.lower():
                return parts
    return ()


class Spans(NamedTuple):
    starts: Indices
    ends: Indices
    keys: Hashes

    def where(self, chosen: Flags | Indices) -> "Spans":
        return Spans(self.starts[chosen], self.ends[chosen], self.keys[chosen])


def fitting(tokens: Tokens, grammar: str, variants: Variants) -> Spans:
    """Every span whose tags fit the grammar, nested ones too."""
    pattern = regex.compile(grammar)
    starts = np.arange(len(tokens.ids))
    shapes = np.zeros(len(starts), np.int64)
    found = []
    for length in range(1, LONGEST_PHRASE + 1):
        # The regex sees each distinct sequence of tags once, packed into an integer.
        shapes = shapes * 256 + tokens.tags[starts + length - 1]
        shape_of, distinct = pd.factorize(shapes)
        fits = [
            pattern.fullmatch(shape.to_bytes(length).decode(), partial=True)
            for shape in distinct.tolist()
        ]
        whole = np.array([fit is not None and not fit.partial for fit in fits], bool)[shape_of]
        found.append(starts[whole])
        may_grow = np.array([fit is not None for fit in fits], bool)[shape_of]
        starts, shapes = starts[may_grow], shapes[may_grow]
    firsts = np.concatenate(found)
    ends = firsts + np.repeat(np.arange(1, LONGEST_PHRASE + 1), [len(each) for each in found])
    return keyed(tokens, firsts, ends, variants)


def keyed(tokens: Tokens, starts: Indices, ends: Indices, variants: Variants) -> Spans:
    totals = _running_totals(variants.word_keys(tokens))
    return Spans(starts, ends, variants.canonical(totals[ends] - totals[starts]))


def occurrences(tokens: Tokens, wanted: Hashes, variants: Variants, longest: int) -> Spans:
    """Every span of at most `longest` tokens that is a variant of a wanted phrase."""
    word_keys = variants.word_keys(tokens)
    totals = _running_totals(word_keys)
    is_break = tokens.tagged(tags.BREAK)
    starts = np.flatnonzero(word_keys)
    found = []
    for length in range(1, longest + 1):
        starts = starts[~is_break[starts + length - 1]]
        firsts = starts[word_keys[starts + length - 1] != 0]
        keys = variants.canonical(totals[firsts + length] - totals[firsts])
        spans = Spans(firsts, firsts + length, keys)
        found.append(spans.where(pd.Series(keys).isin(wanted).to_numpy()))
    return Spans(*map(np.concatenate, zip(*found, strict=True)))


def _running_totals(word_keys: Hashes) -> Hashes:
    return np.concatenate([np.zeros(1, np.uint64), np.cumsum(word_keys)])


@dataclass(frozen=True, eq=False)
class PhrasePool:
    """Phrases, each of which stands for all its variants."""

    texts: tuple[str, ...]
    """Each phrase as the corpus most often writes it."""
    keys: Hashes
    variants: Variants

    def __len__(self) -> int:
        return len(self.texts)

    def find(self, tokens: Tokens) -> tuple[Spans, Indices]:
        """Where the phrases and their variants occur, and which phrase each is."""
        longest = max([LONGEST_PHRASE, *(len(text.split()) for text in self.texts)]) + 1
        spans = occurrences(tokens, self.keys, self.variants, longest)
        return spans, pd.Index(self.keys).get_indexer(spans.keys)

    def count(self, tokens: Tokens) -> csr_array:
        """Documents × phrases."""
        spans, phrases = self.find(tokens)
        cells = (tokens.documents[spans.starts], phrases.astype(np.int32))
        return csr_array((np.ones(len(phrases), np.float32), cells), (len(tokens), len(self)))

    def including(self, texts: Sequence[str]) -> "PhrasePool":
        """With these phrases first, spelled as given."""
        keys = np.concatenate([self.variants.keys_of(texts), self.keys])
        kept = np.flatnonzero(~pd.Index(keys).duplicated() & (keys != 0))
        spelled = (*texts, *self.texts)
        return PhrasePool(tuple(spelled[each] for each in kept), keys[kept], self.variants)


def empty_pool(variants: Variants) -> PhrasePool:
    return PhrasePool((), np.zeros(0, np.uint64), variants)


def highlight(text: str, phrases: Sequence[str], variants: Variants) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is one of the phrases."""
    plain = text.replace("’", "'")
    tokens = tokenise([plain], variants.language)
    spans, _ = empty_pool(variants).including(phrases).find(tokens)
    begins, ends = _offsets(plain, tokens.spell(slice(-1)))  # The last is the added full stop.
    marked = np.zeros(len(text) + 1, bool)
    for first, after in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True):
        marked[begins[first] : ends[after - 1]] = True
    cuts = sorted({0, *(np.flatnonzero(np.diff(marked)) + 1).tolist(), len(text)})
    return [(text[a:b], bool(marked[a])) for a, b in pairwise(cuts)]


def _offsets(text: str, spellings: list[str]) -> tuple[list[int], list[int]]:
    begins, ends = [], [0]
    for spelling in spellings:
        begins.append(text.index(spelling, ends[-1]))
        ends.append(begins[-1] + len(spelling))
    return begins, ends[1:]
