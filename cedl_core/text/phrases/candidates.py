"""The candidate phrases for labels: how they are found, screened, ranked and spelled."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cedl_core import fitted
from cedl_core.arrays import Flags, Hashes, Indices, Matrix
from cedl_core.runtime.garbage import without_garbage_collection
from cedl_core.settings import Settings
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.languages.lexicons import word_list
from cedl_core.text.phrases.c_value import c_values, nestings
from cedl_core.text.phrases.spelling import usual_spellings
from cedl_core.text.phrases.variants import (
    LONGEST_PHRASE,
    PhrasePool,
    Spans,
    Variants,
    empty_pool,
    fitting,
    keyed,
    learn_variants,
)
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.vectoriser import Vectors
from cedl_core.text.vocabulary import NUMBER_OF_A_NAME

_FEWEST_PHRASES, _MOST_PHRASES = 400, 1200
"""Between these, the pool has a phrase a landmark. More would slow every stage."""
_FEWEST_RECURRING = 50
"""With fewer phrases than this, those that occur once are needed too."""
_NUMBERED = f"[{tags.NOUNS}]{tags.NUMBER}[{tags.NOUNS}]?"
"""A noun and its number: "Windows 11", "type 2 diabetes"."""

_FRAGMENT = "It seldom stands alone: it is nearly always part of a longer phrase."
_UNIT = "It mostly follows a number, so it is taken for a unit."
_TYPO = "It has a word that is in no dictionary and resembles a commoner one, so may be a typo."
_EMPTY_VERB = "It starts or ends with a verb that adds nothing, such as “need” or “see”."
_LOST_START = "Its verb mostly follows a subject or a negation, which it would leave out."
_TEMPLATE_VERB = "It has a verb that much of the corpus says, as part of a formula."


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
        pool = screen_for(features, variants, settings).pool(tokens, variants)
    pool = pool.including(settings.preferred_phrases)
    vectors = features.vectoriser.of_phrases(pool.texts)
    return Candidates(pool, pool.count(tokens), vectors, _are_names(pool))


def _are_names(pool: PhrasePool) -> Flags:
    tokens = tokenise(pool.texts, pool.variants.language)
    states = ~tokens.tagged(tags.NOUNS + tags.ADJECTIVE + tags.NUMBER + tags.BREAK)
    # Out of its sentence, "Spring" may pass for a verb.
    is_word = np.bincount(tokens.documents[~tokens.tagged(tags.BREAK)], minlength=len(pool)) == 1
    return is_word | (np.bincount(tokens.documents[states], minlength=len(pool)) == 0)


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
        pool = PhrasePool(usual_spellings(tokens, self.uses, keys), keys, variants)
        return pool.including(self.answers)


def screen_for(features: Features, variants: Variants, settings: Settings) -> Screening:
    tokens = features.landmark_tokens
    if settings.as_published:
        return screen_noun_phrases(tokens, variants, settings.m or len(tokens))
    count = settings.m or int(np.clip(len(tokens), _FEWEST_PHRASES, _MOST_PHRASES))
    typos = features.vectoriser.reader.speller.doubtful
    return screen_whole_phrases(tokens, variants, count, features.landmark_copies, typos)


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


def screen_whole_phrases(
    tokens: Tokens,
    variants: Variants,
    count: int,
    copies: Indices | int = 1,
    typos: Container[str] = (),
) -> Screening:
    """The default pool: also single nouns, statements and short answers, and no fragments.

    `copies` says how many rows each document stands for.
    """
    rows = np.broadcast_to(copies, len(tokens))[tokens.documents]
    grammar = f"{tokens.language.noun_phrase}|{tokens.language.other_phrase}|{_NUMBERED}"
    is_amount = tokens.tagged(tags.NUMBER) & ~tokens.where(NUMBER_OF_A_NAME.fullmatch)
    spans = fitting(tokens, grammar, variants)
    spans, once = _recurring(spans.where(~_holds(is_amount, spans)), count, rows)
    term_of, keys = pd.factorize(spans.keys)
    inner, outer = nestings(spans)
    alone, flaws = _find_fragments(tokens, spans, term_of, inner, outer)
    is_typo = tokens.where(lambda spelling: spelling[0].lower() + spelling[1:] in typos)
    flaws[_TYPO] = np.bincount(term_of, _holds(is_typo, spans)) > np.bincount(term_of) / 2
    is_whole = ~np.any([*flaws.values()], axis=0)
    # One more than the length, or Eq. 1 would score every single word 0.
    scores = _c_values(term_of, inner, outer, 1 + _lengths(tokens, spans, term_of))
    # A phrase said a hundred times in one document describes no cluster.
    uses = pd.DataFrame({"term": term_of, "document": tokens.documents[spans.starts]})
    firsts = ~uses.duplicated().to_numpy()
    scores *= np.bincount(term_of, firsts * rows[spans.starts]) / np.bincount(term_of)

    answers = _short_answers(tokens, variants, rows)
    answers = answers.where(~np.isin(answers.keys, keys[is_whole]) & ~_holds(is_typo, answers))
    answer_of, answer_keys = pd.factorize(answers.keys)
    scores = np.append(scores[is_whole], np.bincount(answer_of, rows[answers.starts]))
    ranked = np.append(keys[is_whole], answer_keys)[np.argsort(-scores, kind="stable")]
    failed = {"It is used only once as a phrase.": once}
    failed |= {reason: keys[has_it] for reason, has_it in flaws.items()}
    failed = {reason: np.setdiff1d(some, answer_keys) for reason, some in failed.items()}
    whole = spans.where(alone & is_whole[term_of])
    uses_of_all = Spans._make(map(np.concatenate, zip(whole, answers, strict=True)))
    return Screening(failed, ranked, count, uses_of_all)


def _short_answers(tokens: Tokens, variants: Variants, rows: Indices) -> Spans:
    """What several short texts say between two stops, whatever its grammar: "all good"."""
    ends = np.flatnonzero(tokens.tagged(tags.BREAK))
    starts = np.append(0, ends[:-1] + 1)
    lengths = np.diff(tokens.starts)[tokens.documents[starts]]
    clauses = keyed(tokens, starts, ends, variants)
    is_short = (ends - starts <= LONGEST_PHRASE) & (lengths <= 2 * LONGEST_PHRASE)
    has_word = _holds(tokens.tagged(tags.CONTENT), clauses)
    clauses = clauses.where(is_short & has_word & ~_holds(tokens.tagged(tags.NUMBER), clauses))
    # A key ignores word order, but only the same order makes the same answer.
    keys, spans = variants.word_keys(tokens), zip(clauses.starts, clauses.ends, strict=True)
    wordings = [keys[start:end][keys[start:end] > 0].tobytes() for start, end in spans]
    answer_of, _ = pd.factorize(np.array(wordings, object))
    return clauses.where((np.bincount(answer_of, rows[clauses.starts]) > 1)[answer_of])


def _holds(positions: Flags, spans: Spans) -> Flags:
    totals = np.append(0, np.cumsum(positions))
    return totals[spans.ends] > totals[spans.starts]


def _recurring(spans: Spans, wanted: int, rows: Indices | None = None) -> tuple[Spans, Hashes]:
    """The spans of terms that occur twice (of all, in a tiny corpus), and the terms left out."""
    term_of, keys = pd.factorize(spans.keys)
    kept = np.bincount(term_of, None if rows is None else rows[spans.starts]) > 1
    kept |= kept.sum() < min(wanted, _FEWEST_RECURRING)
    return spans.where(kept[term_of]), keys[~kept]


def _lengths(tokens: Tokens, spans: Spans, term_of: Indices) -> Matrix:
    words = np.append(0, np.cumsum(~tokens.tagged(tags.FILLERS)))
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
    is_name = ~_holds(tokens.tagged(tags.FILLERS + tags.VERBS + tags.NUMBER), spans)
    alone = np.ones(len(term_of))
    alone[inner[is_name[outer]]] = 0
    faults = {
        _UNIT: tokens.tagged(tags.NUMBER)[spans.starts - 1],
        "It says a word twice.": _repeats_a_word(tokens, spans),
    }
    if tokens.language.is_english:
        alone[_is_head_noun(tokens, spans) & tokens.where(str.islower)[spans.starts]] = 1
        alone[_cut_short(tokens, spans)] = 0
        faults[_EMPTY_VERB] = _has_light_verb(tokens, spans)
        faults[_TEMPLATE_VERB] = _has_template_verb(tokens, spans)
        faults[_LOST_START] = _loses_its_start(tokens, spans)
    uses = np.bincount(term_of)
    is_nested = np.bincount(term_of, alone) < fitted.LEAST_STANDING_ALONE * uses
    is_free = is_nested & (2 * _uses_beside_one_word(tokens, spans, term_of) < uses)
    alone[is_free[term_of] & is_name] = 1
    flaws = {_FRAGMENT: np.bincount(term_of, alone) < fitted.LEAST_STANDING_ALONE * uses}
    flaws |= {why: np.bincount(term_of, each) > uses / 2 for why, each in faults.items()}
    return alone > 0, flaws


def _uses_beside_one_word(tokens: Tokens, spans: Spans, term_of: Indices) -> Indices:
    """How often each term has its commonest neighbour. "Fly fishing" has many, and so is whole."""
    most, words = np.zeros(term_of.max(initial=-1) + 1, np.int64), len(tokens.words)
    is_content, lemmas = tokens.tagged(tags.CONTENT), _lemma_numbers(tokens)
    for beside in (spans.starts - 1, spans.ends):
        pairs = (term_of * words + lemmas[beside])[is_content[beside]]
        pairs, counts = np.unique(pairs, return_counts=True)
        np.maximum.at(most, pairs // words, counts)
    return most


def _lemma_numbers(tokens: Tokens) -> Indices:
    return pd.factorize(pd.Series([word.parts for word in tokens.words]))[0][tokens.ids]


def _is_head_noun(tokens: Tokens, spans: Spans) -> Flags:
    """The noun that ends a noun phrase can stand alone for all its kinds: "leukemia"."""
    is_last = ~tokens.tagged(tags.NOUNS)[spans.ends]
    return (spans.ends - spans.starts == 1) & is_last


def _cut_short(tokens: Tokens, spans: Spans) -> Flags:
    """Spans that start or stop in mid-phrase: "pay top up", "advanced breast", "won't give"."""
    nouns = tokens.tagged(tags.NOUNS)
    dangles = tokens.tagged(tags.VERBS)[spans.ends - 1] & ~tokens.tagged(tags.BREAK)[spans.ends]
    is_late = tokens.tagged(tags.NOUN + tags.ADJECTIVE)[spans.starts - 1] & nouns[spans.starts]
    return (nouns[spans.ends] | dangles | is_late) & (spans.ends - spans.starts > 1)


def _has_light_verb(tokens: Tokens, spans: Spans) -> Flags:
    """The verbs of "see the transfer" and "identity need" add nothing to the noun."""
    light = tokens.among(word_list("en", "light_verbs"))
    return light[spans.starts] | light[spans.ends - 1]


def _has_template_verb(tokens: Tokens, spans: Spans) -> Flags:
    """Where texts open with "This bill amends", that verb tells none from another."""
    verbs = np.flatnonzero(tokens.tagged(tags.VERB))
    lemmas = _lemma_numbers(tokens)
    uses = pd.DataFrame({"lemma": lemmas[verbs], "document": tokens.documents[verbs]})
    holders = np.bincount(uses.drop_duplicates()["lemma"], minlength=len(tokens.words))
    most = max(fitted.MOST_SHARE_OF_A_VERB * len(tokens), _FEWEST_RECURRING)
    before_the_last = Spans(spans.starts, spans.ends - 1, spans.keys)
    return _holds(tokens.tagged(tags.VERB) & (holders[lemmas] > most), before_the_last)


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
