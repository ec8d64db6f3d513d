"""Why a phrase is not among the candidates: the first condition that it fails."""

from typing import NamedTuple

import numpy as np

from cedl_core.settings import DECLARATIONS, Settings
from cedl_core.text import tags
from cedl_core.text.cleaning import clean
from cedl_core.text.features import Features
from cedl_core.text.phrases.candidates import screen_for
from cedl_core.text.phrases.matching import LONGEST_PHRASE, empty_pool
from cedl_core.text.phrases.variants import Variants
from cedl_core.text.tokens import Tokens, tokenise

_PARTS_OF_SPEECH = {
    tags.NOUN + tags.PLURAL: "noun",
    tags.ADJECTIVE: "adjective",
    tags.VERB + tags.GERUND + tags.PARTICIPLE: "verb",
    tags.NEGATION: "negation",
    tags.NUMBER: "number",
}


class Exclusion(NamedTuple):
    reason: str
    remedy: str = ""
    """A change of settings that is sure to make it a candidate."""


def why_excluded(
    phrase: str, features: Features, settings: Settings, variants: Variants
) -> Exclusion:
    tokens = features.landmark_tokens
    typed = tokenise([clean(phrase)], tokens.language)
    if settings.phrases:
        reason = "This run uses only your own candidate phrases, and it is not one of them."
        return Exclusion(reason, "Add it to Own candidate phrases to let it compete.")
    if not typed.has_words[0]:
        return Exclusion("It has only function words, numbers or punctuation.")
    uses, _ = empty_pool(variants).including(variants.casings(phrase)).find(tokens)
    if not len(uses.starts):
        return Exclusion(_unsaid(phrase, typed, features, settings, variants))

    keys, counts = np.unique(uses.keys, return_counts=True)
    screening, key = screen_for(tokens, variants, settings), keys[counts.argmax()]
    for reason, failing in screening.failed.items():
        if key in failing:
            return Exclusion(reason)
    if key not in screening.ranked:
        shortest = int((uses.ends - uses.starts).argmin())
        return Exclusion(
            _misfit(tokens.tags[uses.starts[shortest] : uses.ends[shortest]], settings)
        )
    rank = int(np.flatnonzero(screening.ranked == key)[0]) + 1
    reason = f"It ranks {rank:,} by C-value, and only the best {screening.count:,} compete."
    m = DECLARATIONS["m"]
    remedy = f"Raise {m.title} to {rank:,} to let it in." if rank <= (m.high or rank) else ""
    return Exclusion(reason, remedy)


def _unsaid(
    phrase: str, typed: Tokens, features: Features, settings: Settings, variants: Variants
) -> str:
    kept = features.vectoriser.read([phrase])
    if lost := typed.spell(np.flatnonzero(kept.ids != typed.ids)):
        cause = "boilerplate or on the stop list" if settings.stop_words else "boilerplate"
        only_listed = features.vectoriser.ignored == settings.stop_words
        return f"“{' '.join(lost)}” is {'on the stop list' if only_listed else cause}."
    ignored = tokenise([clean(each) for each in features.vectoriser.ignored], typed.language)
    if empty_pool(variants).including([phrase]).count(ignored).nnz:
        return "It is said only within longer text that is ignored: boilerplate, or the stop list."
    if len(features.landmarks) < np.count_nonzero(np.diff(features.vectors.counts.indptr)):
        return f"None of the {len(features.landmarks):,} documents that phrases come from says it."
    return "No document says it."


def _misfit(running: np.ndarray, settings: Settings) -> str:
    """For a phrase that is said, with these tags, but nowhere fits the grammar."""
    if len(running) > LONGEST_PHRASE:
        return f"It has more than {LONGEST_PHRASE} words."
    if settings.as_published and len(running) == 1:
        return "It is one word, and the paper preset takes only phrases of two words or more."
    read = ", ".join(
        next((name for some, name in _PARTS_OF_SPEECH.items() if chr(tag) in some), "function word")
        for tag in running.tolist()
    )
    wanted = "noun phrase" if settings.as_published else "noun phrase or short statement"
    return f"The documents never use it as a {wanted}. It is read as: {read}."
