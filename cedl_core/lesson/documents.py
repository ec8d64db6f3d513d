"""The lesson's documents and their noun phrases, with the limits that keep them readable."""

import numpy as np
import pandas as pd

from cedl_core.runtime.errors import CedlError
from cedl_core.text import tags
from cedl_core.text.phrases.c_value import c_values, nestings
from cedl_core.text.phrases.candidates import screen_noun_phrases
from cedl_core.text.phrases.variants import learn_variants
from cedl_core.text.tokens import Tokens

MOST_DOCUMENTS, MOST_CHARACTERS = 24, 400

# Model-written. Three topics of four; the last of each leans towards another topic.
DOCUMENTS = (
    "A sourdough starter and rye flour are all you need for sourdough bread.",
    "In a hot oven the bread dough turns into sourdough bread.",
    "Rye flour makes the bread dough sticky, so feed the sourdough starter first.",
    "The football club has a hot oven, and its sourdough bread is made with rye flour.",
    "A penalty kick won the football match for the home team.",
    "The football club lost the league title to a penalty kick.",
    "The home team must win the football match to take the league title.",
    "The football club played a football match under the night sky.",
    "The space telescope found a black hole in a distant galaxy.",
    "Light from a distant galaxy is bent by a supermassive black hole.",
    "The space telescope is searching the night sky for a supermassive black hole.",
    "Through the space telescope, a distant galaxy is like bread dough in the night sky.",
)


def read_lines(text: str) -> list[str]:
    """One document a line."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise CedlError("There are no documents. Write one on each line, or restore the examples.")
    if len(lines) > MOST_DOCUMENTS:
        raise CedlError(
            f"There are {len(lines):,} documents, and the lesson can show {MOST_DOCUMENTS}. "
            "Remove some, or cluster them on the Corpus page."
        )
    for number, line in enumerate(lines, 1):
        if len(line) > MOST_CHARACTERS:
            raise CedlError(
                f"Document {number} has {len(line):,} characters. Cut it to {MOST_CHARACTERS}."
            )
    return lines


def document_name(row: int) -> str:
    return f"D{row + 1}"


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
