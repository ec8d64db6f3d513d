"""The candidate phrases of a corpus, with where they occur and what they mean."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cedl_core.settings import Settings
from cedl_core.text.features import Features
from cedl_core.text.phrases import PhrasePool, empty_pool, noun_phrases, whole_phrases
from cedl_core.text.variants import learn_variants
from cedl_core.text.vectoriser import Vectors

_FEWEST, _MOST = 400, 1200


@dataclass(frozen=True, eq=False)
class Candidates:
    pool: PhrasePool
    counts: csr_array
    """Landmarks × phrases, variants included."""
    vectors: Vectors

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
    elif settings.as_published:
        pool = noun_phrases(tokens, variants, settings.m or len(tokens))
    else:
        count = settings.m or int(np.clip(len(tokens), _FEWEST, _MOST))
        pool = whole_phrases(tokens, variants, count)
    pool = pool.including(settings.preferred_phrases)
    return Candidates(pool, pool.count(tokens), features.vectoriser.of_phrases(pool.texts))
