"""The candidate phrases that labels are chosen from: how they are found, screened and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix
from cedl_core.settings import Settings
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.phrases.c_value import c_values, nestings
from cedl_core.text.phrases.fragments import find_fragments
from cedl_core.text.phrases.matching import (
    PhrasePool,
    Spans,
    empty_pool,
    fitting,
)
from cedl_core.text.phrases.spelling import usual_spellings
from cedl_core.text.phrases.variants import Keys, Variants, learn_variants
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.vectoriser import Vectors

_PHRASES_AT = {400: 400, 800: 800, 2000: 800, 2800: 1200}
"""By the number of landmarks. More would slow every stage, for labels about as good."""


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
    spans, once = _recurring(fitting(tokens, tokens.language.noun_phrase, variants), count)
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
    grammar = f"{tokens.language.noun_phrase}|{tokens.language.other_phrase}"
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


@dataclass(frozen=True, eq=False)
class Candidates:
    pool: PhrasePool
    counts: csr_array
    """Landmarks × phrases, variants included."""
    vectors: Vectors
    is_name: NDArray[np.bool_]
    """Whether each is a noun phrase, and not a statement such as "top-up failed"."""

    def __len__(self) -> int:
        return len(self.pool)


def phrase_settings(settings: Settings) -> tuple[object, ...]:
    """The settings that `find_candidates` depends on, beside those of the features."""
    return (settings.m, settings.synonyms, settings.phrases, settings.preferred_phrases)


def find_candidates(features: Features, settings: Settings) -> Candidates:
    tokens = features.landmark_tokens
    variants = learn_variants(tokens, settings.synonyms)
    if settings.phrases:
        pool = empty_pool(variants).including(settings.phrases)
    else:
        pool = screen_for(tokens, variants, settings).pool(tokens, variants)
    pool = pool.including(settings.preferred_phrases)
    vectors = features.vectoriser.of_phrases(pool.texts)
    return Candidates(pool, pool.count(tokens), vectors, _are_names(pool))


def screen_for(tokens: Tokens, variants: Variants, settings: Settings) -> Screening:
    if settings.as_published:
        return screen_noun_phrases(tokens, variants, settings.m or len(tokens))
    count = settings.m or int(np.interp(len(tokens), [*_PHRASES_AT], [*_PHRASES_AT.values()]))
    return screen_whole_phrases(tokens, variants, count)


def _are_names(pool: PhrasePool) -> NDArray[np.bool_]:
    tokens = tokenise(pool.texts, pool.variants.language)
    states = tokens.tagged(tags.VERB + tags.GERUND + tags.PARTICIPLE + tags.NEGATION + tags.FILLERS)
    return np.bincount(tokens.documents[states], minlength=len(pool)) == 0
