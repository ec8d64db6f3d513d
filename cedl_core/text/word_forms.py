"""Which words are inflections of one word (cancel, cancels, cancelled), for search and phrases.

The dictionary's lemmas decide where they can, and NLTK's Snowball stems fill their gaps. Stems
alone would miss "paid" for "pay", and take "universe" for "university".
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from cedl_core.text import tags
from cedl_core.text.languages import Language, english
from cedl_core.text.languages.lexicons import knows, lemma_of, stem_of, word_list

_SHORTEST = 3
"""Shorter words are often abbreviations: "US" is no form of "we"."""
_SAME_START = 2
"""Stemming is slow, so only words that begin with the same letters are compared by stem."""
_ENGLISH_ENDING = re.compile(r"(?:[es]|ed|ing|(.)\1)$")
_PAST_TENSES = dict(pair.split("+") for pair in word_list("en", "past_tenses"))


def base_form(lemma: str, language: Language) -> str:
    """What a word's forms have in common in a phrase: the lemma, or an unknown word's stem.

    This is stricter than a search, because "building site" and "build site" are two phrases.
    """
    code = language.source_of(lemma)
    if code != "en":
        stem = lemma if knows(lemma, code) else stem_of(lemma, code)
        return stem if len(stem) > _SHORTEST else lemma
    if english.knows(lemma) or not _ENGLISH_ENDING.search(lemma):
        return lemma
    stem = stem_of(lemma, code)
    is_inflected = len(stem) > _SHORTEST and _is_inflection(lemma.removesuffix("e"), stem)
    return stem if is_inflected else lemma


class WordForms:
    """The forms that each word has among `words`, which are in lower case."""

    def __init__(self, words: Iterable[str], language: Language) -> None:
        self._language = language
        self._by_lemma: dict[str, list[str]] = defaultdict(list)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._by_start[word[:_SAME_START]].append(word)
            for lemma in self._lemmas(word):
                self._by_lemma[lemma].append(word)

    def of(self, word: str) -> set[str]:
        """The word and its other forms. A negation has none, and is a form of no other word."""
        if self.is_negation(word):
            return {word}
        found = {each for lemma in self._lemmas(word) for each in self._by_lemma.get(lemma, ())}
        for code in self._language.codes:
            found.update(self._by_stem(word, code))
        return {word, *(each for each in found if not self.is_negation(each))}

    def is_negation(self, word: str) -> bool:
        return self._language.analyse(word).tag == tags.NEGATION

    def _lemmas(self, word: str) -> set[str]:
        if len(word) < _SHORTEST:
            return {word}
        if self._language.code == "en":  # `analyse` is slower, and stems do without its guesses.
            lemma = lemma_of(word, "en") if knows(word, "en") else word
            return {word, _PAST_TENSES.get(word, lemma.lower())}
        # `analyse` takes clitics off, but leaves a function word such as "geht" as it is.
        listed = (lemma_of(word, code).lower() for code in self._language.codes)
        return {word, "-".join(self._language.analyse(word).parts), *listed}

    def _by_stem(self, word: str, code: str) -> list[str]:
        if len(word) < _SHORTEST:
            return []
        stem, others = stem_of(word, code), self._by_start.get(word[:_SAME_START], ())
        alike = (other for other in others if stem_of(other, code) == stem)
        return [other for other in alike if _are_one_word((word, other), stem, code)]


def _are_one_word(pair: tuple[str, str], stem: str, code: str) -> bool:
    """Two words with one stem are, unless the longer is a word in its own right."""
    shorter, longer = sorted((lemma_of(each, code).lower() for each in pair), key=len)
    if code == "en":
        return _is_inflection(longer, stem)
    endings = {shorter.removeprefix(stem), longer.removeprefix(stem)}
    if endings <= word_list(code, "verb_endings"):
        return True
    return not knows(longer, code)


def _is_inflection(word: str, stem: str) -> bool:
    """The dictionary has some English inflections as lemmas: "cancell", "building", "pricing"."""
    root = stem.removesuffix("e")
    ending = word.removeprefix(root)
    endings = ("", "s", "es", "ed", "ing")
    return word.startswith(root) and (ending in endings or ending.removeprefix(stem[-1]) in endings)
