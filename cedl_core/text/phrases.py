"""The pool of candidate phrases that labels are chosen from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.text import tags
from cedl_core.text.c_value import c_values, nestings
from cedl_core.text.fragments import whole_uses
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


def noun_phrases(tokens: Tokens, variants: Variants, count: int) -> PhrasePool:
    """The paper's pool: noun phrases of several words, by C-value."""
    spans = _recurring(fitting(tokens, tokens.language.terms, variants), count)
    term_of, keys = pd.factorize(spans.keys)
    scores = _c_values(spans, term_of, *nestings(spans), _lengths(tokens, spans, term_of))
    pool = _pool(tokens, spans, keys[np.argsort(-scores, kind="stable")[:count]], variants)
    return pool.including(_one_word_answers(tokens)[:count])


def _one_word_answers(tokens: Tokens) -> list[str]:
    """A document of one word holds no longer phrase that could name it."""
    words = np.flatnonzero(tokens.tagged(tags.CONTENT))
    documents = tokens.documents[words]
    return tokens.spell(words[np.bincount(documents)[documents] == 1])


def whole_phrases(tokens: Tokens, variants: Variants, count: int) -> PhrasePool:
    """The default pool: also single nouns and verb phrases, and no fragments."""
    grammar = f"{tokens.language.terms}|{tokens.language.statements}"
    spans = _recurring(fitting(tokens, grammar, variants), count)
    term_of, keys = pd.factorize(spans.keys)
    inner, outer = nestings(spans)
    whole = whole_uses(tokens, spans, term_of, inner, outer)
    is_whole = np.bincount(term_of, whole) > 0
    # One more than the length, or Eq. 1 would score every single word 0.
    scores = _c_values(spans, term_of, inner, outer, 1 + _lengths(tokens, spans, term_of))
    # A phrase said a hundred times in one document describes no cluster.
    uses = pd.DataFrame({"term": term_of, "document": tokens.documents[spans.starts]})
    scores *= np.bincount(uses.drop_duplicates()["term"]) / np.bincount(term_of)
    ranked = np.argsort(-scores, kind="stable")
    return _pool(tokens, spans.where(whole), keys[ranked[is_whole[ranked]][:count]], variants)


def _recurring(spans: Spans, wanted: int) -> Spans:
    """The spans of terms that occur twice, or all where a tiny corpus has too few such."""
    term_of, _ = pd.factorize(spans.keys)
    recurs = np.bincount(term_of) > 1
    return spans.where(recurs[term_of]) if recurs.sum() >= min(wanted, 50) else spans


def _lengths(tokens: Tokens, spans: Spans, term_of: Indices) -> Matrix:
    words = np.concatenate([[0], np.cumsum(~tokens.tagged(tags.FILLERS))])
    return np.bincount(term_of, words[spans.ends] - words[spans.starts]) / np.bincount(term_of)


def _c_values(
    spans: Spans, term_of: Indices, inner: Indices, outer: Indices, lengths: Matrix
) -> Matrix:
    pairs = pd.DataFrame({"inner": term_of[inner], "outer": term_of[outer]}).drop_duplicates()
    frequencies = np.bincount(term_of).astype(float)
    return c_values(lengths, frequencies, pairs["inner"].to_numpy(), pairs["outer"].to_numpy())


def _pool(tokens: Tokens, spans: Spans, keys: Keys, variants: Variants) -> PhrasePool:
    return PhrasePool(usual_spellings(tokens, spans, keys), keys, variants)
