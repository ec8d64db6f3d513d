"""The noun phrases of the lesson's documents, with the parts of each one's C-value (Eq. 1)."""

import numpy as np
import pandas as pd

from cedl_core.text import tags
from cedl_core.text.c_value import c_values, nestings
from cedl_core.text.phrases import screen_noun_phrases
from cedl_core.text.tokens import Tokens
from cedl_core.text.variants import learn_variants


def ranked_phrases(tokens: Tokens) -> pd.DataFrame:
    """The highest C-value first."""
    variants = learn_variants(tokens, ())
    pool = screen_noun_phrases(tokens, variants, len(tokens.ids)).pool(tokens, variants)
    spans, phrase_of = pool.find(tokens)
    nested = np.column_stack([phrase_of[each] for each in nestings(spans)])
    inner, outer = np.unique(nested, axis=0).T
    uses = np.bincount(phrase_of, minlength=len(pool))
    words = np.ones(len(pool), int)
    counted = ~tokens.tagged(tags.FILLERS)
    words[phrase_of] = [counted[a:b].sum() for a, b in zip(spans.starts, spans.ends, strict=True)]
    holders = [outer[inner == phrase] for phrase in range(len(pool))]
    table = pd.DataFrame({
        "Phrase": pool.texts,
        "Words": words,
        "Uses": uses,
        "C-value": c_values(words.astype(float), uses.astype(float), inner, outer),
        "Nested in": [", ".join(pool.texts[each] for each in own) for own in holders],
    })  # fmt: skip
    return table.sort_values("C-value", ascending=False, kind="stable", ignore_index=True)
