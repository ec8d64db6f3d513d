"""Stages 3 and 4 of the default preset: the funnel, for labels as broad as their clusters."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.evidence import Evidence, weigh
from cedl_core.cedl.sorting import Option, choose_together
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import (
    WORD_RULE,
    WRONG_SIDE,
    Funnel,
    as_said,
    rank,
    scaled,
    top_rule,
)
from cedl_core.labelling.usage import UNSAID, ClusterUsage
from cedl_core.settings import Settings

_MOST_WORDS = 5
_LEAST_LIFT = 1.5
_LEAST_OF_BEST, _LEAST_OF_BEST_IF_PREFERRED = 0.5, 0.1
_LEAST_OF_BEST_TO_SHOW, _FEWEST_WEIGHED = 0.15, 6
_LEAST_BEARING = 0.3
_MIXED = "miscellaneous"
_LEAST_SAID_IN_A_PAIR, _PRECISION_IN_A_PAIR = 0.3, 0.5
_SYNONYMOUS = 0.62
# In shares of the cluster: what a label is forgiven, or must gain, in sorting the documents.
_WORTH_OF_SCORE, _WORTH_OF_A_COMPOUND, _COST_OF_A_PAIR = 0.25, 0.03, 0.06
_WORTH_OF_USE, _COST_OF_A_SHARED_WORD, _COST_OF_A_RARE_NAME = 0.08, 0.3, 0.12
_WORTH_IF_MOST_SAY_IT = 0.12
_LEAST_USE_OF_A_NAME, _PRECISION_OF_AN_OWN_WORD = 0.3, 0.55

_TOPIC_RULE = (
    "Topic phrases are said in the cluster at least 1.5 times as often as elsewhere, and lie on "
    "its side of Fisher's discriminant."
)
_RELAXED_TOPIC_RULE = (
    "Few phrases lie on the cluster's side of Fisher's discriminant, so a topic phrase need only "
    "be said there at least 1.5 times as often as elsewhere."
)
_SAID_ELSEWHERE = "It is not said in the cluster 1.5 times as often as elsewhere."
_FINAL_RULE = "A final candidate has at least half the best score."
_PREFERRED_RULE = "Preferred phrases that describe the cluster displace the others."
_LABEL_RULE = (
    "The label is the candidate, or pair of candidates, that best leads documents to their own "
    "cluster when all the labels stand side by side."
)
_MIXED_RULE = "No phrase belongs to this cluster, by use or by meaning: it holds what is left over."


def name(
    space: CoEmbedding, groups: Indices, label_data: LabelData, settings: Settings, pool: Indices
) -> list[Funnel]:
    """Narrow the phrases in `pool` down to one label a cluster, no two alike."""
    evidence = weigh(space, groups, label_data)
    funnels, options = [], []
    for cluster in range(groups.max() + 1):
        usage = label_data.among(np.flatnonzero(groups == cluster))
        funnel = _narrow(evidence, cluster, usage, label_data, settings, pool)
        singles = _singles(evidence, cluster, funnel, label_data)
        pairs, unpaired = _pairs(evidence, cluster, singles, usage, label_data)
        funnels.append(replace(funnel, unpaired=unpaired))
        options.append(singles + pairs)
    picks = choose_together(options, groups, label_data)
    taken = [pick.label for pick in picks if pick]
    for group, (funnel, pick) in enumerate(zip(funnels, picks, strict=True)):
        if pick is None:
            taken.append(label_data.from_words(np.flatnonzero(groups == group), taken))
            pick = Option((), taken[-1], 0.0)
            funnel = replace(funnel, rules=(*funnel.rules[:3], WORD_RULE))
        elif _MIXED not in taken and _is_mixed(evidence, group, funnel, label_data):
            taken.append(_MIXED)
            pick = Option((), _MIXED, 0.0)
            funnel = replace(funnel, rules=(*funnel.rules[:3], _MIXED_RULE))
        further = label_data.further_phrases(_worth_showing(funnel), pick.phrases, funnel.reworded)
        funnels[group] = replace(funnel, chosen=pick.phrases, label=pick.label, phrases=further)
    return funnels


def _narrow(
    evidence: Evidence,
    cluster: int,
    usage: ClusterUsage,
    label_data: LabelData,
    settings: Settings,
    pool: Indices,
) -> Funnel:
    inside, outside = evidence.inside[pool, cluster], evidence.outside[pool, cluster]
    stands_out = is_typical(inside, outside)
    said, reworded, barred = as_said(usage, pool[stands_out], label_data.texts)
    topic = said[(evidence.fisher[said, cluster] > 0) | label_data.preferred[said]]
    relaxed = len(topic) < min(settings.m_star, len(said))
    topic = said if relaxed else topic
    barred[UNSAID], barred[_SAID_ELSEWHERE] = pool[inside == 0], pool[(inside > 0) & ~stands_out]
    barred[WRONG_SIDE] = np.setdiff1d(said, topic)

    closeness = scaled(evidence.closeness[:, cluster], topic)
    confidence = scaled(evidence.confidence[:, cluster], topic)
    scores, topic = rank(closeness, confidence, topic, settings.a)
    shares = scores / scores[topic].max(initial=1e-30)
    preferred = topic[label_data.preferred[topic] & (shares[topic] >= _LEAST_OF_BEST_IF_PREFERRED)]
    top = topic[(np.arange(len(topic)) < settings.m_star) | np.isin(topic, preferred)]
    final = preferred if len(preferred) else top[shares[top] >= _LEAST_OF_BEST]

    final_rule = _PREFERRED_RULE if len(preferred) else _FINAL_RULE
    first_rule = _RELAXED_TOPIC_RULE if relaxed else _TOPIC_RULE
    rules = (first_rule, top_rule(len(top), settings.a), final_rule, _LABEL_RULE)
    dropped = {
        phrase: f"It is a top phrase, with {shares[phrase]:.0%} of the best score. {final_rule}"
        for phrase in np.setdiff1d(top, final).tolist()
    }
    common = label_data.spell(label_data.common_words(top.tolist()))
    return Funnel(
        closeness, confidence, scores, topic, top, common, final, (), "", rules, dropped,
        barred=barred, reworded=reworded,
    )  # fmt: skip


def is_typical(inside: Matrix, outside: Matrix) -> NDArray[np.bool_]:
    """From the shares of a cluster's documents, and of the others, that say each phrase."""
    return (inside > 0) & (inside >= _LEAST_LIFT * outside)


def _is_mixed(evidence: Evidence, cluster: int, funnel: Funnel, label_data: LabelData) -> bool:
    """Without an encoder, meaning is no second witness, and the word for it is English."""
    bearing = np.maximum(
        evidence.precision[funnel.top, cluster], evidence.meaning[funnel.top, cluster]
    )
    can_tell = label_data.vectoriser.encoded and label_data.vectoriser.language.is_english
    return (
        can_tell and bearing.max() < _LEAST_BEARING and not label_data.preferred[funnel.final].any()
    )


def _worth_showing(funnel: Funnel) -> list[int]:
    scores = funnel.scores[funnel.topic]
    strong = np.count_nonzero(scores >= _LEAST_OF_BEST_TO_SHOW * scores.max(initial=0))
    return funnel.topic[: max(strong, _FEWEST_WEIGHED)].tolist()


def _singles(
    evidence: Evidence, cluster: int, funnel: Funnel, label_data: LabelData
) -> list[Option]:
    precision, inside = evidence.precision[:, cluster], evidence.inside[:, cluster]
    best, commonest = (each[funnel.final].max(initial=1e-30) for each in (funnel.scores, inside))
    return [
        Option(
            (phrase,),
            text := funnel.text(phrase, label_data.texts),
            _WORTH_OF_SCORE * funnel.scores[phrase] / best
            + _WORTH_OF_USE * inside[phrase] / commonest
            + _worth_of_form(text, inside[phrase], precision[phrase]),
        )
        for phrase in funnel.final.tolist()
    ]


def _pairs(
    evidence: Evidence,
    cluster: int,
    singles: list[Option],
    usage: ClusterUsage,
    label_data: LabelData,
) -> tuple[list[Option], dict[str, Indices]]:
    """The labels that join two final candidates, and the other twos by what keeps them apart."""
    precision, inside = evidence.precision[:, cluster], evidence.inside[:, cluster]
    commonest = max((inside[single.phrases[0]] for single in singles), default=0)

    def objection(phrase: int) -> str:
        # In "no parking and staff", the negation would seem to cover both.
        if not label_data.candidates.is_name[phrase] or usage.phrase(phrase).negates:
            return "One of them is a statement or a negation, and not a noun phrase."
        if inside[phrase] < _LEAST_SAID_IN_A_PAIR * commonest:
            return "One of them is said by too few of the cluster's documents."
        if precision[phrase] < _PRECISION_IN_A_PAIR:
            return "One of them is said as much in other clusters."
        return ""

    alone = {single: objection(single.phrases[0]) for single in singles}
    conjunction = "and" if label_data.vectoriser.language.is_english else "&"
    pairs: list[Option] = []
    unpaired: dict[str, list[tuple[int, ...]]] = {}
    for first, second in combinations(singles, 2):
        pair = Option(
            first.phrases + second.phrases,
            f"{first.label} {conjunction} {second.label}",
            (first.appeal + second.appeal) / 2 - _COST_OF_A_PAIR,
        )
        if reason := alone[first] or alone[second] or _clash(pair, label_data):
            unpaired.setdefault(reason, []).append(pair.phrases)
        else:
            pairs.append(pair)
    return pairs, {reason: np.array(twos) for reason, twos in unpaired.items()}


def _worth_of_form(text: str, inside: float, precision: float) -> float:
    if text != text.lower() and inside < _LEAST_USE_OF_A_NAME:
        return -_COST_OF_A_RARE_NAME  # "Microsoft" is one story among those on computing.
    if " " in text:
        # "Teacher retention" says more than "teachers", if most of the documents say it.
        return _WORTH_OF_A_COMPOUND + _WORTH_IF_MOST_SAY_IT * (inside >= 0.5)
    # A lone word that other clusters say as much ("app", "company") tells a reader little.
    return -_COST_OF_A_SHARED_WORD * max(_PRECISION_OF_AN_OWN_WORD - precision, 0)


def _clash(pair: Option, label_data: LabelData) -> str:
    """A pair names two different things: "film and music", not "bike and motorcycle"."""
    first, second = pair.phrases
    if len(pair.label.split()) > _MOST_WORDS:
        return f"Together they have more than {_MOST_WORDS} words."
    shorter, longer = sorted((label_data.texts[each].lower() for each in pair.phrases), key=len)
    if label_data.word_sets[first] & label_data.word_sets[second] or longer.startswith(shorter):
        return "They share a word."
    # Without an encoder, nearness only means that two words keep the same company.
    embeddings = label_data.candidates.vectors.embeddings
    if label_data.vectoriser.encoded and embeddings[first] @ embeddings[second] >= _SYNONYMOUS:
        return "They mean nearly the same."
    return ""
