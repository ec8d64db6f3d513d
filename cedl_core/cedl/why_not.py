"""What became of a phrase that the user would have liked as a cluster's label."""

import re
from dataclasses import dataclass, replace

import numpy as np

from cedl_core.cedl.funnel import Funnel
from cedl_core.cedl.naming import is_typical
from cedl_core.cedl.trace import CedlTrace
from cedl_core.clustering import Clustering
from cedl_core.settings import Settings
from cedl_core.text.exclusion import why_excluded
from cedl_core.text.features import Features
from cedl_core.text.phrases.matching import empty_pool

_MOST_SUGGESTED = 8


@dataclass(frozen=True)
class Answer:
    text: str
    phrases: tuple[int, ...] = ()
    """The candidates that it is about."""
    competed: bool = True


def why_not(
    typed: str, number: int, clustering: Clustering, features: Features, settings: Settings
) -> Answer:
    """`clustering` is the fit's, before any edit."""
    trace: CedlTrace = clustering.trace
    funnel = trace.funnels[number]
    if len(funnel.chosen) != 1 and typed.casefold() == funnel.label.casefold():
        return Answer(f"“{funnel.label}” is the label. {funnel.rules[3]}", funnel.chosen)
    if (phrase := _find(typed, trace, funnel)) is not None:
        return Answer(_fate(phrase, typed, trace, funnel), (phrase,))
    halves = re.split(" (?:and|&) ", typed, flags=re.IGNORECASE)
    if len(halves) != 2:
        return _excluded(typed, number, clustering, features, settings)
    if settings.as_published:
        return Answer("The paper preset never joins two phrases in a label.", competed=False)
    found = {half: _find(half, trace, funnel) for half in halves}
    if missing := [half for half, phrase in found.items() if phrase is None]:
        answer = _excluded(missing[0], number, clustering, features, settings)
        return replace(answer, text=f"Only candidates are joined in a label. {answer.text}")
    pair = tuple(dict.fromkeys(each for each in found.values() if each is not None))
    return Answer(_fate_of_pair(pair, trace, funnel), pair)


def _excluded(
    typed: str, number: int, clustering: Clustering, features: Features, settings: Settings
) -> Answer:
    pool = clustering.trace.candidates.pool
    reason, remedy = why_excluded(typed, features, settings, pool.variants)
    # In the paper preset, a preferred phrase has no advantage until the last step.
    if not settings.as_published and _describes(typed, number, clustering, features):
        remedy = "It is typical of this cluster, so it can compete if added to Preferred phrases."
    longer = [each for each in pool.texts if f" {typed.casefold()} " in f" {each.casefold()} "]
    hint = f"Candidates that hold it: {'; '.join(longer[:_MOST_SUGGESTED])}." * bool(longer)
    sentences = f"“{typed}” is not among the {len(pool):,} candidates.", reason, remedy, hint
    return Answer(" ".join(filter(None, sentences)), competed=False)


def _find(text: str, trace: CedlTrace, funnel: Funnel) -> int | None:
    reworded = (n for n, each in funnel.reworded.items() if each.casefold() == text.casefold())
    found = [each for each in (*reworded, trace.find_phrase(text)) if each is not None]
    return min(found, key=lambda each: each not in funnel.chosen, default=None)


def _fate(phrase: int, typed: str, trace: CedlTrace, funnel: Funnel) -> str:
    text = funnel.text(phrase, trace.phrases)
    scores = (
        f"closeness {funnel.closeness[phrase]:.2f} and confidence {funnel.confidence[phrase]:.2f}"
    )
    if phrase in funnel.reworded and text.casefold() != typed.casefold():
        said = f"This cluster's documents say “{text}” instead"
        return f"{said}, which has {scores}. {funnel.fate(phrase)}"
    return f"“{text}” has {scores}. {funnel.fate(phrase)}"


def _fate_of_pair(pair: tuple[int, ...], trace: CedlTrace, funnel: Funnel) -> str:
    if len(pair) == 1:
        return "Those are one phrase, and a label does not say a phrase twice."
    if set(pair) == set(funnel.chosen):
        return f"Those two phrases are the label, “{funnel.label}”."
    for phrase in pair:
        if phrase not in funnel.final:
            text = funnel.text(phrase, trace.phrases)
            return f"Only final candidates are joined, and “{text}” is none. {funnel.fate(phrase)}"
    for reason, twos in funnel.unpaired.items():
        if np.isin(twos, pair).all(axis=1).any():
            return f"Both are final candidates, but they cannot be joined. {reason}"
    return f"The two were tried together, but another label did better. {funnel.rules[3]}"


def _describes(typed: str, number: int, clustering: Clustering, features: Features) -> bool:
    pool = empty_pool(clustering.trace.candidates.pool.variants).including([typed])
    says = pool.count(features.landmark_tokens).sign()
    is_member = clustering.assignments[features.landmark_rows] == number
    sides = (features.landmark_copies * side for side in (is_member, ~is_member))
    inside, outside = (rows @ says / max(rows.sum(), 1) for rows in sides)
    return bool(is_typical(inside, outside).any())
