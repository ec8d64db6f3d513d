"""Tells whole phrases from pieces of longer ones, and from runs of words that only look whole."""

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices
from cedl_core.text import tags
from cedl_core.text.phrases.matching import LONGEST_PHRASE, Spans
from cedl_core.text.tokens import Tokens

Flags = NDArray[np.bool_]

_LEAST_STANDING_ALONE, _LEAST_OF_TWO_WORDS = 0.15, 0.05
_MOST_AFTER_NUMBERS = 0.4
_AUXILIARIES = "do does did don't doesn't didn't will won't would wouldn't can can't could should"
_LIGHT_VERBS = """need needed see sees seeing seen saw believe expect expected notice noticed try
    tried trying wonder wondering guess yeah"""
_ROMAN_NUMERALS = {"ii", "iii", "iv", "iia", "iib", "iiia", "iiib"}

_FRAGMENT = "It seldom stands alone: it is nearly always part of a longer phrase."
_UNIT = "It often follows a number, so it is taken for a unit."
_EMPTY_VERB = "It starts or ends with a verb that adds nothing, such as “need” or “see”."
_LOST_START = "Its verb mostly follows a subject or a negation, which it would leave out."


def find_fragments(
    tokens: Tokens, spans: Spans, term_of: Indices, inner: Indices, outer: Indices
) -> tuple[Flags, dict[str, Flags]]:
    """The spans that stand alone; and under each flaw, in words, the terms that have it.

    `inner` and `outer` pair each span with those that hold it.
    """
    # A phrase that is nearly always cut out of a longer name is a fragment: "cell lung cancer".
    loose = np.cumsum(tokens.tagged(tags.FILLERS + tags.VERBS))
    is_name = loose[spans.ends - 1] == loose[spans.starts - 1] * (spans.starts > 0)
    alone = np.ones(len(term_of))
    alone[inner[is_name[outer]]] = 0
    senseless = {"It says a word twice.": _stutter(tokens, spans)}
    is_lower = np.array([each.islower() for each in tokens.spellings])[tokens.ids[spans.starts]]
    if tokens.language.is_english:
        alone[_heads(tokens, spans) & is_lower] = 1
        alone[_cut_short(tokens, spans) | _subject_and_verb(tokens, spans)] = 0
        senseless[_EMPTY_VERB] = _says_nothing(tokens, spans)
        senseless[_LOST_START] = _loses_its_start(tokens, spans)
    uses = np.bincount(term_of)
    is_short = (spans.ends - spans.starts == 2) & is_lower
    least = np.where(is_short, _LEAST_OF_TWO_WORDS, _LEAST_STANDING_ALONE)
    flaws = {_FRAGMENT: np.bincount(term_of, alone) < np.bincount(term_of, least)}
    # So is one that mostly follows a number: "tonnes of sugar", "pct".
    counted = np.bincount(term_of, tokens.tagged(tags.NUMBER)[spans.starts - 1])
    flaws[_UNIT] = counted > _MOST_AFTER_NUMBERS * uses
    flaws |= {why: np.bincount(term_of, each) > uses / 2 for why, each in senseless.items()}
    return alone > 0, flaws


def _heads(tokens: Tokens, spans: Spans) -> Flags:
    """The noun that ends a name stands for all its kinds: "leukemia"."""
    is_last = ~tokens.tagged(tags.NOUNS)[spans.ends]
    return (spans.ends - spans.starts == 1) & is_last


def _cut_short(tokens: Tokens, spans: Spans) -> Flags:
    """Spans that start or stop in mid-phrase: "pay top up", "advanced breast", "won't give"."""
    nouns = tokens.tagged(tags.NOUNS)
    dangles = tokens.tagged(tags.VERBS)[spans.ends - 1] & ~tokens.tagged(tags.BREAK)[spans.ends]
    is_late = tokens.tagged(tags.NOUN + tags.ADJECTIVE)[spans.starts - 1] & nouns[spans.starts]
    is_late |= tokens.among(_ROMAN_NUMERALS)[spans.starts]
    return (nouns[spans.ends] | dangles | is_late) & (spans.ends - spans.starts > 1)


def _subject_and_verb(tokens: Tokens, spans: Spans) -> Flags:
    """In "does my card work?" the last word passes for a noun."""
    asks = tokens.among(set(_AUXILIARIES.split()))[spans.starts - 2]
    asks &= tokens.tagged(tags.DETERMINER)[spans.starts - 1]
    has_verb = tokens.tagged(tags.NOUNS + tags.VERBS + tags.AUXILIARY + tags.NEGATION)[spans.ends]
    is_name = tokens.tagged(tags.NOUNS)[spans.ends - 1] & (spans.ends - spans.starts > 1)
    return asks & is_name & ~has_verb & ~tokens.among({"a", "an"})[spans.starts - 1]


def _says_nothing(tokens: Tokens, spans: Spans) -> Flags:
    """The verbs of "see the transfer" and "identity need" add nothing to the noun."""
    light = tokens.among(set(_LIGHT_VERBS.split()))
    return light[spans.starts] | light[spans.ends - 1]


def _loses_its_start(tokens: Tokens, spans: Spans) -> Flags:
    """A verb needs the subject or negation before it: "(haven't) received my card"."""
    negations = tokens.tagged(tags.NEGATION)
    follows = (negations | tokens.tagged(tags.NOUN))[spans.starts - 1]
    follows |= negations[spans.starts - 2] & tokens.tagged(tags.FUNCTION_WORD)[spans.starts - 1]
    return follows & tokens.tagged(tags.VERB + tags.PARTICIPLE)[spans.starts]


def _stutter(tokens: Tokens, spans: Spans) -> Flags:
    """Spans that say a word twice, as lists of keywords do."""
    window = np.minimum(spans.starts[:, None] + np.arange(LONGEST_PHRASE), spans.ends[:, None] - 1)
    distinct = 1 + np.count_nonzero(np.diff(np.sort(tokens.ids[window]), axis=1), axis=1)
    return distinct < spans.ends - spans.starts
