"""The pool of candidate phrases that labels are chosen from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.text import tags
from cedl_core.text.c_value import c_values, nestings
from cedl_core.text.fragments import find_fragments
from cedl_core.text.spans import LONGEST_PHRASE, Spans, fitting, occurrences
from cedl_core.text.spelling import usual_spellings
from cedl_core.text.tokens import Tokens
from cedl_core.text.variants import Keys, Variants


@dataclass(frozen=True, eq=False)
class PhrasePool:
    texts: tuple[str, ...]
    """Each phrase as the corpus most often writes it."""
    keys: Keys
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


@dataclass(frozen=True, eq=False)
class Screening:
    """What became of every term that fits the grammar."""

    failed: dict[str, Keys]
    """Under each condition, in the order that they are checked, the terms that fail it."""
    ranked: Keys
    """The others, best first."""
    count: int
    """How many of those are taken."""
    uses: Spans
    answers: Sequence[str] = ()
    """Taken as well."""

    def pool(self, tokens: Tokens, variants: Variants) -> PhrasePool:
        keys = self.ranked[: self.count]
        pool = PhrasePool(usual_spellings(tokens, self.uses, keys), keys, variants)
        return pool.including(self.answers)


def screen_noun_phrases(tokens: Tokens, variants: Variants, count: int) -> Screening:
    """The paper's pool: noun phrases of several words, by C-value."""
    spans, once = _recurring(fitting(tokens, tokens.language.terms, variants), count)
    term_of, keys = pd.factorize(spans.keys)
    scores = _c_values(spans, term_of, *nestings(spans), _lengths(tokens, spans, term_of))
    ranked, answers = keys[np.argsort(-scores, kind="stable")], _one_word_answers(tokens)[:count]
    return Screening(
        {"It is used only once as a noun phrase.": once}, ranked, count, spans, answers
    )


def _one_word_answers(tokens: Tokens) -> list[str]:
    """A document of one word holds no longer phrase that could name it."""
    words = np.flatnonzero(tokens.tagged(tags.CONTENT))
    documents = tokens.documents[words]
    return tokens.spell(words[np.bincount(documents)[documents] == 1])


def screen_whole_phrases(tokens: Tokens, variants: Variants, count: int) -> Screening:
    """The default pool: also single nouns and verb phrases, and no fragments."""
    grammar = f"{tokens.language.terms}|{tokens.language.statements}"
    spans, once = _recurring(fitting(tokens, grammar, variants), count)
    term_of, keys = pd.factorize(spans.keys)
    inner, outer = nestings(spans)
    alone, flaws = find_fragments(tokens, spans, term_of, inner, outer)
    is_whole = ~np.any([*flaws.values()], axis=0)
    # One more than the length, or Eq. 1 would score every single word 0.
    scores = _c_values(spans, term_of, inner, outer, 1 + _lengths(tokens, spans, term_of))
    # A phrase said a hundred times in one document describes no cluster.
    uses = pd.DataFrame({"term": term_of, "document": tokens.documents[spans.starts]})
    scores *= np.bincount(uses.drop_duplicates()["term"]) / np.bincount(term_of)
    ranked = np.argsort(-scores, kind="stable")
    failed = {"It is used only once as a phrase.": once}
    failed |= {reason: keys[has_it] for reason, has_it in flaws.items()}
    return Screening(failed, keys[ranked[is_whole[ranked]]], count, spans.where(alone))


def _recurring(spans: Spans, wanted: int) -> tuple[Spans, Keys]:
    """The spans of terms that occur twice, or all where a tiny corpus has too few such.

    Beside them, the terms that were left out.
    """
    term_of, keys = pd.factorize(spans.keys)
    kept = np.bincount(term_of) > 1
    kept |= kept.sum() < min(wanted, 50)
    return spans.where(kept[term_of]), keys[~kept]


def _lengths(tokens: Tokens, spans: Spans, term_of: Indices) -> Matrix:
    words = np.concatenate([[0], np.cumsum(~tokens.tagged(tags.FILLERS))])
    return np.bincount(term_of, words[spans.ends] - words[spans.starts]) / np.bincount(term_of)


def _c_values(
    spans: Spans, term_of: Indices, inner: Indices, outer: Indices, lengths: Matrix
) -> Matrix:
    pairs = pd.DataFrame({"inner": term_of[inner], "outer": term_of[outer]}).drop_duplicates()
    frequencies = np.bincount(term_of).astype(float)
    return c_values(lengths, frequencies, pairs["inner"].to_numpy(), pairs["outer"].to_numpy())
