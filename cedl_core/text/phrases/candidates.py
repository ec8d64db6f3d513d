"""The candidate phrases for labels: how they are found, screened, ranked and spelled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Hashes, Indices, Matrix
from cedl_core.runtime.garbage import without_garbage_collection
from cedl_core.settings import Settings
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.languages.lexicons import word_list
from cedl_core.text.phrases.c_value import c_values, nestings
from cedl_core.text.phrases.variants import (
    LONGEST_PHRASE,
    PhrasePool,
    Spans,
    Variants,
    empty_pool,
    fitting,
    learn_variants,
)
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.vectoriser import Vectors

_POOL_SIZES = {400: 400, 800: 800, 2000: 800, 2800: 1200}
"""By the number of landmarks. More phrases would slow every stage, for labels about as good."""

_LEAST_STANDING_ALONE, _LEAST_OF_TWO_WORDS = 0.15, 0.05
_MOST_AFTER_NUMBERS = 0.4

_FRAGMENT = "It seldom stands alone: it is nearly always part of a longer phrase."
_UNIT = "It often follows a number, so it is taken for a unit."
_EMPTY_VERB = "It starts or ends with a verb that adds nothing, such as “need” or “see”."
_LOST_START = "Its verb mostly follows a subject or a negation, which it would leave out."
_USES_COMPARED = 40
_LEAST_IN_CAPITALS, _LEAST_IN_LOWER_CASE = 0.25, 0.34


@dataclass(frozen=True, eq=False)
class Candidates:
    pool: PhrasePool
    counts: csr_array
    """Landmarks × phrases, variants included."""
    vectors: Vectors
    is_name: Flags
    """Whether each is a noun phrase, and not a statement such as "top-up failed"."""

    def __len__(self) -> int:
        return len(self.pool)


def phrase_settings(settings: Settings) -> tuple[object, ...]:
    """The settings that `find_candidates` depends on, beside those of the features."""
    return (settings.m, settings.synonyms, settings.phrases, settings.preferred_phrases)


@without_garbage_collection()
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


def _are_names(pool: PhrasePool) -> Flags:
    tokens = tokenise(pool.texts, pool.variants.language)
    states = tokens.tagged(tags.VERBS + tags.NEGATION + tags.FILLERS)
    return np.bincount(tokens.documents[states], minlength=len(pool)) == 0


@dataclass(frozen=True, eq=False)
class Screening:
    """What became of every term that fits the grammar."""

    failed: dict[str, Hashes]
    """Under each condition, in the order that they are checked, the terms that fail it."""
    ranked: Hashes
    """The others, best first."""
    count: int
    """How many of those are taken."""
    uses: Spans
    answers: Sequence[str] = ()
    """Documents of one word, which are taken as well."""

    def pool(self, tokens: Tokens, variants: Variants) -> PhrasePool:
        keys = self.ranked[: self.count]
        pool = PhrasePool(_usual_spellings(tokens, self.uses, keys), keys, variants)
        return pool.including(self.answers)


def screen_for(tokens: Tokens, variants: Variants, settings: Settings) -> Screening:
    if settings.as_published:
        return screen_noun_phrases(tokens, variants, settings.m or len(tokens))
    count = settings.m or int(np.interp(len(tokens), [*_POOL_SIZES], [*_POOL_SIZES.values()]))
    return screen_whole_phrases(tokens, variants, count)


def screen_noun_phrases(tokens: Tokens, variants: Variants, count: int) -> Screening:
    """The paper's pool: noun phrases of several words, by C-value."""
    spans, once = _recurring(fitting(tokens, tokens.language.noun_phrase, variants), count)
    term_of, keys = pd.factorize(spans.keys)
    scores = _c_values(term_of, *nestings(spans), _lengths(tokens, spans, term_of))
    ranked, answers = keys[np.argsort(-scores, kind="stable")], _one_word_answers(tokens)[:count]
    failed = {"It is used only once as a noun phrase.": once}
    return Screening(failed, ranked, count, spans, answers)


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
    alone, flaws = _find_fragments(tokens, spans, term_of, inner, outer)
    is_whole = ~np.any([*flaws.values()], axis=0)
    # One more than the length, or Eq. 1 would score every single word 0.
    scores = _c_values(term_of, inner, outer, 1 + _lengths(tokens, spans, term_of))
    # A phrase said a hundred times in one document describes no cluster.
    uses = pd.DataFrame({"term": term_of, "document": tokens.documents[spans.starts]})
    scores *= np.bincount(uses.drop_duplicates()["term"]) / np.bincount(term_of)
    ranked = np.argsort(-scores, kind="stable")
    failed = {"It is used only once as a phrase.": once}
    failed |= {reason: keys[has_it] for reason, has_it in flaws.items()}
    return Screening(failed, keys[ranked[is_whole[ranked]]], count, spans.where(alone))


def _recurring(spans: Spans, wanted: int) -> tuple[Spans, Hashes]:
    """The spans of terms that occur twice (of all, in a tiny corpus), and the terms left out."""
    term_of, keys = pd.factorize(spans.keys)
    kept = np.bincount(term_of) > 1
    kept |= kept.sum() < min(wanted, 50)
    return spans.where(kept[term_of]), keys[~kept]


def _lengths(tokens: Tokens, spans: Spans, term_of: Indices) -> Matrix:
    words = np.concatenate([[0], np.cumsum(~tokens.tagged(tags.FILLERS))])
    return np.bincount(term_of, words[spans.ends] - words[spans.starts]) / np.bincount(term_of)


def _c_values(term_of: Indices, inner: Indices, outer: Indices, lengths: Matrix) -> Matrix:
    pairs = pd.DataFrame({"inner": term_of[inner], "outer": term_of[outer]}).drop_duplicates()
    frequencies = np.bincount(term_of).astype(float)
    return c_values(lengths, frequencies, pairs["inner"].to_numpy(), pairs["outer"].to_numpy())


def _find_fragments(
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
    faults = {"It says a word twice.": _repeats_a_word(tokens, spans)}
    is_lower = tokens.where(str.islower)[spans.starts]
    if tokens.language.is_english:
        alone[_is_head_noun(tokens, spans) & is_lower] = 1
        alone[_cut_short(tokens, spans) | _subject_and_verb(tokens, spans)] = 0
        faults[_EMPTY_VERB] = _has_light_verb(tokens, spans)
        faults[_LOST_START] = _loses_its_start(tokens, spans)
    uses = np.bincount(term_of)
    is_short = (spans.ends - spans.starts == 2) & is_lower
    least = np.where(is_short, _LEAST_OF_TWO_WORDS, _LEAST_STANDING_ALONE)
    flaws = {_FRAGMENT: np.bincount(term_of, alone) < np.bincount(term_of, least)}
    # So is one that mostly follows a number: "tonnes of sugar", "pct".
    counted = np.bincount(term_of, tokens.tagged(tags.NUMBER)[spans.starts - 1])
    flaws[_UNIT] = counted > _MOST_AFTER_NUMBERS * uses
    flaws |= {why: np.bincount(term_of, each) > uses / 2 for why, each in faults.items()}
    return alone > 0, flaws


def _is_head_noun(tokens: Tokens, spans: Spans) -> Flags:
    """The noun that ends a noun phrase can stand alone for all its kinds: "leukemia"."""
    is_last = ~tokens.tagged(tags.NOUNS)[spans.ends]
    return (spans.ends - spans.starts == 1) & is_last


def _cut_short(tokens: Tokens, spans: Spans) -> Flags:
    """Spans that start or stop in mid-phrase: "pay top up", "advanced breast", "won't give"."""
    nouns = tokens.tagged(tags.NOUNS)
    dangles = tokens.tagged(tags.VERBS)[spans.ends - 1] & ~tokens.tagged(tags.BREAK)[spans.ends]
    is_late = tokens.tagged(tags.NOUN + tags.ADJECTIVE)[spans.starts - 1] & nouns[spans.starts]
    is_late |= tokens.among(word_list("en", "roman_numerals"))[spans.starts]
    return (nouns[spans.ends] | dangles | is_late) & (spans.ends - spans.starts > 1)


def _subject_and_verb(tokens: Tokens, spans: Spans) -> Flags:
    """In "does my card work?" the last word passes for a noun."""
    asks = tokens.among(word_list("en", "question_words"))[spans.starts - 2]
    asks &= tokens.tagged(tags.DETERMINER)[spans.starts - 1]
    has_verb = tokens.tagged(tags.NOUNS + tags.VERBS + tags.AUXILIARY + tags.NEGATION)[spans.ends]
    is_name = tokens.tagged(tags.NOUNS)[spans.ends - 1] & (spans.ends - spans.starts > 1)
    return asks & is_name & ~has_verb & ~tokens.among({"a", "an"})[spans.starts - 1]


def _has_light_verb(tokens: Tokens, spans: Spans) -> Flags:
    """The verbs of "see the transfer" and "identity need" add nothing to the noun."""
    light = tokens.among(word_list("en", "light_verbs"))
    return light[spans.starts] | light[spans.ends - 1]


def _loses_its_start(tokens: Tokens, spans: Spans) -> Flags:
    """A verb needs the subject or negation before it: "(haven't) received my card"."""
    negations = tokens.tagged(tags.NEGATION)
    follows = (negations | tokens.tagged(tags.NOUN))[spans.starts - 1]
    follows |= negations[spans.starts - 2] & tokens.tagged(tags.FUNCTION_WORD)[spans.starts - 1]
    return follows & tokens.tagged(tags.VERB + tags.PARTICIPLE)[spans.starts]


def _repeats_a_word(tokens: Tokens, spans: Spans) -> Flags:
    """Spans that say a word twice, as lists of keywords do."""
    window = np.minimum(spans.starts[:, None] + np.arange(LONGEST_PHRASE), spans.ends[:, None] - 1)
    distinct = 1 + np.count_nonzero(np.diff(np.sort(tokens.ids[window]), axis=1), axis=1)
    return distinct < spans.ends - spans.starts


class _Use(NamedTuple):
    words: list[str]
    in_prose: bool
    """It follows a word in lower case, so it neither opens a sentence nor stands in a title."""


def _usual_spellings(tokens: Tokens, spans: Spans, keys: Hashes) -> tuple[str, ...]:
    """Each phrase as the corpus usually writes it."""
    table = pd.DataFrame(spans._asdict()).sort_values("starts", kind="stable")
    table = table[table["keys"].isin(keys)].groupby("keys").head(_USES_COMPARED)
    uses: dict[int, list[_Use]] = {key: [] for key in keys.tolist()}
    for start, end, key in zip(*(table[name].tolist() for name in Spans._fields), strict=True):
        before = tokens.spellings[tokens.ids[start - 1]]
        uses[key].append(_Use(tokens.spell(slice(start, end)), before.islower()))
    language, is_english = tokens.language, tokens.language.is_english
    known = Counter(dict(zip(tokens.spellings, np.bincount(tokens.ids).tolist(), strict=False)))
    return tuple(
        language.join(_cased(_usual_wording(each, is_english), known, is_english))
        for each in uses.values()
    )


def _usual_wording(uses: list[_Use], is_english: bool) -> list[_Use]:
    """The uses that have the commonest wording, or a shorter one that is nearly as common."""
    wordings = [tuple(map(str.lower, use.words)) for use in uses]
    counts = Counter(wordings)

    def preference(words: tuple[str, ...]) -> float:
        if is_english and words[-1].endswith("'s"):
            return 0
        # A topic is "cars", even where "car" is written somewhat more often.
        return counts[words] * (1 + (is_english and words[-1].endswith("s"))) / len(words)

    best = max(counts, key=preference)
    return [use for use, wording in zip(uses, wordings, strict=True) if wording == best]


def _cased(uses: list[_Use], known: Counter[str], is_english: bool) -> list[str]:
    """Capitals stay only if they are not just titles and sentence starts."""
    prose = [use.words for use in uses if use.in_prose]
    spelled = []
    for forms in zip(*(prose or [use.words for use in uses]), strict=True):
        cases, lower = Counter(forms), forms[0].lower()
        usual = cases.most_common(1)[0][0]
        # Cleaning has taken titles out of capitals, so those that remain are an acronym.
        if cases[lower.upper()] >= _LEAST_IN_CAPITALS * len(forms) or (
            known[lower.upper()] > known[lower] + known[lower.title()]
        ):
            usual = lower.upper()
        elif cases[lower] >= _LEAST_IN_LOWER_CASE * len(forms) or (
            is_english and not prose and known[lower]
        ):
            usual = lower
        spelled.append(usual)
    return [*spelled[:-1], spelled[-1].removesuffix("'s") if is_english else spelled[-1]]
