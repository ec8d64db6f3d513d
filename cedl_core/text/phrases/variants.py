"""Gives all the variants of a phrase one key.

A key is the sum of the hashes of its words' base forms, so inflection, hyphens, word order and
fillers ("cancer of the lung") cannot change it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cedl_core.arrays import Hashes
from cedl_core.text import tags
from cedl_core.text.languages import Language
from cedl_core.text.tokens import Tokens, hash_strings, read
from cedl_core.text.word_forms import base_form


@dataclass(frozen=True, eq=False)
class Variants:
    language: Language
    expansions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The lemmas that an acronym, or a compound written without its hyphen, stands for."""
    synonyms: tuple[str, ...] = ()
    """Lines of phrases, with commas between, that count as the first of their line."""

    def word_keys(self, tokens: Tokens) -> Hashes:
        """What each running token adds to the key of a phrase."""
        parts = [
            () if word.tag in tags.FILLERS else self._base_forms(spelling, word.parts)
            for spelling, word in zip(tokens.spellings, tokens.words, strict=True)
        ]
        keys = np.zeros(len(parts), np.uint64)
        owners = np.repeat(np.arange(len(parts)), [len(each) for each in parts])
        np.add.at(keys, owners, hash_strings([part for each in parts for part in each]))
        return keys[tokens.ids]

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
        return tuple(base_form(lemma, self.language) for lemma in lemmas)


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
