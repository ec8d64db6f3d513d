"""The candidate phrases of a corpus, with where they occur and what they mean."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cedl_core.settings import Settings
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.phrases import (
    PhrasePool,
    Screening,
    empty_pool,
    screen_noun_phrases,
    screen_whole_phrases,
)
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.variants import Variants, learn_variants
from cedl_core.text.vectoriser import Vectors

_PHRASES_AT = {400: 400, 800: 800, 2000: 800, 2800: 1200}
"""By the number of landmarks. More would slow every stage, for labels about as good."""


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
