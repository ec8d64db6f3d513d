"""Which of a corpus's words are inflections of one word: cancel, cancels, cancelled.

The dictionary's lemmas decide where they can, and NLTK's Snowball stems fill their gaps. Stems
alone would miss "paid" for "pay", and take "universe" for "university".
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from cedl_core.text import tags
from cedl_core.text.languages import LANGUAGES, Language, dictionaries

_SHORTEST = 3
"""Shorter words are often abbreviations: "US" is no form of "we"."""
_SAME_START = 2
"""Stemming is slow, so only words that begin with the same letters are compared by stem."""
_PAST_TENSES = {
    "won": "win", "left": "leave", "felt": "feel", "broke": "break", "thought": "think",
    "shot": "shoot",
}  # fmt: skip
"""Common ones that the dictionary has only as a noun or an adjective."""
_VERB_ENDINGS = {"fr": "[éiu]|[ei]r|re", "es": "[ai]do|[aei]r", "pt": "[ai]do|[aei]r"}
"""Of participles and infinitives, where the dictionary has each as a lemma."""


class WordForms:
    def __init__(self, words: Iterable[str], language: Language) -> None:
        """`words` are in lower case."""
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
        if self._language.is_english:  # `analyse` is slower, and the stems do without its guesses.
            lemma = dictionaries.lemma_of(word, "en") if dictionaries.knows(word, "en") else word
            return {word, _PAST_TENSES.get(word, lemma.lower())}
        # `analyse` takes clitics off, but leaves a function word such as "geht" as it is.
        listed = (dictionaries.lemma_of(word, code).lower() for code in self._language.codes)
        return {word, "-".join(self._language.analyse(word).parts), *listed}

    def _by_stem(self, word: str, code: str) -> list[str]:
        if (stem := _stemmer(code)) is None or len(word) < _SHORTEST:
            return []
        wanted, others = stem(word), self._by_start.get(word[:_SAME_START], ())
        alike = (other for other in others if stem(other) == wanted)
        return [other for other in alike if _are_one_word((word, other), wanted, code)]


def _are_one_word(pair: tuple[str, str], stem: str, code: str) -> bool:
    """Two words with one stem are, unless the longer is a word in its own right."""
    shorter, longer = sorted((dictionaries.lemma_of(each, code).lower() for each in pair), key=len)
    if code == "en":
        # The dictionary also has mere inflections as lemmas: "cancell", "building", "pricing".
        root, doubled = re.escape(stem.removesuffix("e")), re.escape(stem[-1:])
        return bool(re.fullmatch(f"{root}(?:{doubled})?(?:e?s|ed|ing)?", longer))
    if endings := _VERB_ENDINGS.get(code):
        verb = re.compile(f"{re.escape(stem)}(?:{endings})")
        if verb.fullmatch(shorter) and verb.fullmatch(longer):
            return True
    return not dictionaries.knows(longer, code)


@cache
def _stemmer(code: str) -> Callable[[str], str] | None:
    # Imported here: NLTK takes a second to load, which a fit should not pay.
    from nltk.stem.snowball import SnowballStemmer

    name = LANGUAGES[code].lower()
    return SnowballStemmer(name).stem if name in SnowballStemmer.languages else None
