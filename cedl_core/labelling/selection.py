"""Joint label selection: all labels are chosen together, so that each tells its cluster apart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, Matrix, centred, dense
from cedl_core.labelling.clusters import distinctly_labelled
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel, PhraseScores, narrow, score_phrases
from cedl_core.labelling.usage import ClusterUsage
from cedl_core.settings import Settings

_SHARPNESS, _ROUNDS = 15.0, 2
_MOST_WORDS, _SYNONYMOUS = 5, 0.62
_LEAST_COVERAGE_IN_A_PAIR, _LEAST_PRECISION_IN_A_PAIR = 0.3, 0.5
# Bonuses and penalties, as shares of the cluster's documents that find their own label.
_SCORE_BONUS, _COVERAGE_BONUS, _COMPOUND_BONUS, _MAJORITY_BONUS = 0.25, 0.08, 0.03, 0.12
_PAIR_PENALTY, _SHARED_WORD_PENALTY, _RARE_NAME_PENALTY = 0.06, 0.3, 0.12
_LEAST_COVERAGE_OF_A_NAME, _PRECISION_OF_AN_OWN_WORD = 0.3, 0.55
_MIXED, _MIXED_BELOW = "miscellaneous", 0.3

_LABEL_RULE = (
    "The label is the candidate, or pair of candidates, that best leads documents to their own "
    "cluster when all the labels stand side by side."
)
_MIXED_RULE = "No phrase belongs to this cluster, by use or by meaning: it holds what is left over."


class _Option(NamedTuple):
    """A possible label, of one phrase or two."""

    phrases: tuple[int, ...]
    label: str
    bonus: float


def label_clusters(
    data: LabelData,
    groups: Indices,
    settings: Settings,
    scores: PhraseScores | None = None,
    pool: Indices | None = None,
    given: Mapping[int, str] | None = None,
) -> list[Funnel]:
    """One label a cluster, no two alike, from the phrases in `pool` or from all.

    `scores` can carry a method's own factors. `given` has the labels that it chose itself.
    """
    scores, given = scores or score_phrases(data, groups), given or {}
    pool = np.arange(len(data.texts)) if pool is None else pool
    funnels, options = [], []
    for cluster in range(groups.max() + 1):
        usage = data.usage_in(groups == cluster)
        funnel = narrow(scores, cluster, usage, data, settings, pool)
        singles = [] if cluster in given else _singles(scores, cluster, funnel, data)
        pairs, unpaired = _pairs(scores, cluster, singles, usage, data)
        funnels.append(replace(funnel, unpaired=unpaired))
        options.append(singles + pairs)
    picks = _select_jointly(options, groups, data)
    mixed = min((c for c in picks if _is_mixed(scores, c, funnels[c], data)), default=None)
    for cluster, pick in picks.items():
        label = (_MIXED, _MIXED_RULE) if cluster == mixed else (pick.label, _LABEL_RULE)
        funnels[cluster] = funnels[cluster].labelled(*label, pick.phrases * (cluster != mixed))
    return distinctly_labelled(funnels, groups, data, given)


def _select_jointly(
    options: Sequence[Sequence[_Option]], groups: Indices, data: LabelData
) -> dict[int, _Option]:
    """In turn, each cluster takes the option under which most documents find their own label."""
    if not any(options):
        return {}
    used = np.unique([phrase for each in options for option in each for phrase in option.phrases])
    embeddings = centred(data.candidates.vectors.embeddings)[used]
    cosines = embeddings @ embeddings.T
    similarity = embeddings @ centred(data.documents.embeddings).T
    similarity += dense(data.candidates.vectors.words[used] @ data.documents.words.T)

    def softmax_terms(some: Sequence[_Option]) -> Matrix:
        """Options × documents. A pair stands for the sum of its two phrases, at unit length."""
        first, last = np.searchsorted(used, [(one.phrases[0], one.phrases[-1]) for one in some]).T
        lengths = np.sqrt(np.maximum(2 + 2 * cosines[first, last], 0.5))[:, None]
        return np.exp(_SHARPNESS * (similarity[first] + similarity[last]) / lengths, dtype=float)

    sizes, picks = np.bincount(groups, data.copies), dict[int, _Option]()
    current = np.vstack([softmax_terms(o[:1]) if o else np.ones(len(groups)) for o in options])
    for cluster in np.tile(np.argsort(-sizes, kind="stable"), _ROUNDS).tolist():
        picks.pop(cluster, None)
        taken = {name for pick in picks.values() for name in _identities(pick, data)}
        free = [each for each in options[cluster] if taken.isdisjoint(_identities(each, data))]
        if not free:
            continue
        tried = softmax_terms(free)
        current[cluster] = 0
        own = np.where(groups == cluster, tried, current[groups, np.arange(len(groups))])
        found = (own / (current.sum(axis=0) + tried)) @ data.copies
        best = int(np.argmax(found / sizes[cluster] + [option.bonus for option in free]))
        picks[cluster], current[cluster] = free[best], tried[best]
    return picks


def _identities(option: _Option, data: LabelData) -> tuple[str, int]:
    """Two labels are alike if they have the same text, or the same words in any form or order."""
    keys = data.candidates.pool.keys
    return option.label.casefold(), sum(int(keys[phrase]) for phrase in option.phrases) % 2**64


def _singles(scores: PhraseScores, cluster: int, funnel: Funnel, data: LabelData) -> list[_Option]:
    precision, coverage = scores.precision[:, cluster], scores.coverage[:, cluster]
    best, commonest = (each[funnel.final].max(initial=1e-30) for each in (funnel.scores, coverage))
    return [
        _Option(
            (phrase,),
            text := funnel.text(phrase, data.texts),
            _SCORE_BONUS * funnel.scores[phrase] / best
            + _COVERAGE_BONUS * coverage[phrase] / commonest
            + _bonus_for_form(text, coverage[phrase], precision[phrase]),
        )
        for phrase in funnel.final.tolist()
    ]


def _bonus_for_form(text: str, coverage: float, precision: float) -> float:
    if text != text.lower() and coverage < _LEAST_COVERAGE_OF_A_NAME:
        return -_RARE_NAME_PENALTY  # "Microsoft" is one story among those on computing.
    if " " in text:
        # "Teacher retention" says more than "teachers", if most of the documents say it.
        return _COMPOUND_BONUS + _MAJORITY_BONUS * (coverage >= 0.5)
    # A lone word that other clusters say as much ("app", "company") tells a reader little.
    return -_SHARED_WORD_PENALTY * max(_PRECISION_OF_AN_OWN_WORD - precision, 0)


def _pairs(
    scores: PhraseScores, cluster: int, singles: list[_Option], usage: ClusterUsage, data: LabelData
) -> tuple[list[_Option], dict[str, Indices]]:
    """The labels that join two final candidates, and the pairs that cannot be joined, by reason."""
    precision, coverage = scores.precision[:, cluster], scores.coverage[:, cluster]
    commonest = max((coverage[single.phrases[0]] for single in singles), default=0)

    def objection(phrase: int) -> str:
        # In "no parking and staff", the negation would seem to cover both.
        if not data.candidates.is_name[phrase] or usage.phrase(phrase).negates:
            return "One of them is a statement or a negation, and not a noun phrase."
        if coverage[phrase] < _LEAST_COVERAGE_IN_A_PAIR * commonest:
            return "One of them is said by too few of the cluster's documents."
        if precision[phrase] < _LEAST_PRECISION_IN_A_PAIR:
            return "One of them is said as much in other clusters."
        return ""

    objections = {single: objection(single.phrases[0]) for single in singles}
    conjunction = "and" if data.vectoriser.language.is_english else "&"
    pairs: list[_Option] = []
    unpaired: dict[str, list[tuple[int, ...]]] = {}
    for first, second in combinations(singles, 2):
        label, bonus = f"{first.label} {conjunction} {second.label}", first.bonus + second.bonus
        pair = _Option(first.phrases + second.phrases, label, bonus / 2 - _PAIR_PENALTY)
        if reason := objections[first] or objections[second] or _objection_to_pair(pair, data):
            unpaired.setdefault(reason, []).append(pair.phrases)
        else:
            pairs.append(pair)
    return pairs, {reason: np.array(some) for reason, some in unpaired.items()}


def _objection_to_pair(pair: _Option, data: LabelData) -> str:
    """A pair names two different things: "film and music", not "bike and motorcycle"."""
    first, second = pair.phrases
    if len(pair.label.split()) > _MOST_WORDS:
        return f"Together they have more than {_MOST_WORDS} words."
    shorter, longer = sorted((data.texts[each].lower() for each in pair.phrases), key=len)
    if data.word_sets[first] & data.word_sets[second] or longer.startswith(shorter):
        return "They share a word."
    # Without an encoder, a high cosine only means that two words occur together.
    embeddings = data.candidates.vectors.embeddings
    if data.vectoriser.encoded and embeddings[first] @ embeddings[second] >= _SYNONYMOUS:
        return "They mean nearly the same."
    return ""


def _is_mixed(scores: PhraseScores, cluster: int, funnel: Funnel, data: LabelData) -> bool:
    """No top phrase is specific to the cluster or near it. Only the English encoder can tell."""
    best = np.maximum(scores.precision[funnel.top, cluster], scores.similarity[funnel.top, cluster])
    can_tell = data.vectoriser.encoded and data.vectoriser.language.is_english
    return can_tell and best.max() < _MIXED_BELOW and not data.preferred[funnel.final].any()
