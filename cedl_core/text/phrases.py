"""The pool of candidate phrases that labels are chosen from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.text import tags
from cedl_core.text.c_value import c_values, nestings
from cedl_core.text.spans import LONGEST_PHRASE, Spans, fitting, occurrences
from cedl_core.text.tokens import Tokens
from cedl_core.text.variants import Keys, Variants

_LEAST_STANDING_ALONE = 0.15
_MOST_AFTER_NUMBERS = 0.4
_SPELLINGS_COMPARED = 40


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
    # A phrase that is nearly always cut out of a longer name is a fragment: "cell lung cancer".
    loose = np.cumsum(tokens.tagged(tags.FILLERS + tags.VERB + tags.GERUND + tags.PARTICIPLE))
    is_name = loose[spans.ends - 1] == loose[spans.starts - 1] * (spans.starts > 0)
    alone = np.ones(len(term_of))
    alone[inner[is_name[outer]]] = 0
    alone[_cut_short(tokens, spans)] = 0
    is_whole = np.bincount(term_of, alone) >= _LEAST_STANDING_ALONE * np.bincount(term_of)
    # So is one that mostly follows a number: "tonnes of sugar", "pct".
    counted = np.bincount(term_of, tokens.tagged(tags.NUMBER)[spans.starts - 1])
    is_whole &= counted <= _MOST_AFTER_NUMBERS * np.bincount(term_of)
    is_whole[term_of[_stutter(tokens, spans)]] = False
    # One more than the length, or Eq. 1 would score every single word 0.
    scores = _c_values(spans, term_of, inner, outer, 1 + _lengths(tokens, spans, term_of))
    # A phrase said a hundred times in one document describes no cluster.
    uses = pd.DataFrame({"term": term_of, "document": tokens.documents[spans.starts]})
    scores *= np.bincount(uses.drop_duplicates()["term"]) / np.bincount(term_of)
    ranked = np.argsort(-scores, kind="stable")
    return _pool(tokens, spans, keys[ranked[is_whole[ranked]][:count]], variants)


def _recurring(spans: Spans, wanted: int) -> Spans:
    """The spans of terms that occur twice, or all where a tiny corpus has too few such."""
    term_of, _ = pd.factorize(spans.keys)
    recurs = np.bincount(term_of) > 1
    return spans.where(recurs[term_of]) if recurs.sum() >= min(wanted, 50) else spans


def _cut_short(tokens: Tokens, spans: Spans) -> NDArray[np.bool_]:
    """English spans that stop in mid-phrase: "advanced breast", "chemotherapy followed"."""
    before_noun = tokens.tagged(tags.NOUN + tags.PLURAL)[spans.ends]
    dangles = tokens.tagged(tags.GERUND + tags.PARTICIPLE)[spans.ends - 1]
    dangles &= ~tokens.tagged(tags.BREAK)[spans.ends]
    return (before_noun | dangles) & (spans.ends - spans.starts > 1) & tokens.language.is_english


def _stutter(tokens: Tokens, spans: Spans) -> NDArray[np.bool_]:
    """Spans that say a word twice, as lists of keywords do."""
    window = np.minimum(spans.starts[:, None] + np.arange(LONGEST_PHRASE), spans.ends[:, None] - 1)
    distinct = 1 + np.count_nonzero(np.diff(np.sort(tokens.ids[window]), axis=1), axis=1)
    return distinct < spans.ends - spans.starts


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
    uses = pd.DataFrame(spans._asdict()).sort_values("starts", kind="stable")
    uses = uses[uses["keys"].isin(keys)].groupby("keys").head(_SPELLINGS_COMPARED)
    written: dict[int, list[list[str]]] = {key: [] for key in keys.tolist()}
    for start, end, key in zip(*(uses[name].tolist() for name in Spans._fields), strict=True):
        written[key].append(tokens.spell(slice(start, end)))
    plurals = tokens.language.is_english
    texts = tuple(tokens.language.join(_usual_spelling(each, plurals)) for each in written.values())
    return PhrasePool(texts, keys, variants)


def _usual_spelling(uses: list[list[str]], plurals: bool) -> list[str]:
    """The commonest wording. Capitals stay only if they are not just titles and sentence starts."""
    wordings = Counter(tuple(word.lower() for word in use) for use in uses)
    for words in wordings:  # A topic is "cars", even where "car" is written somewhat more often.
        wordings[words] *= 1 + (plurals and words[-1].endswith("s") and "'" not in words[-1])
    wording = max(wordings, key=lambda words: wordings[words] / len(words))
    alike = [use for use in uses if tuple(word.lower() for word in use) == wording]
    spelled = []
    for lower, cases in zip(wording, map(Counter, zip(*alike, strict=True)), strict=True):
        # Cleaning has calmed shouted titles, so capitals that remain are an acronym.
        usual = (each for each in (lower.upper(), lower) if cases[each] >= len(alike) / 4)
        spelled.append(next(usual, cases.most_common(1)[0][0]))
    return spelled
