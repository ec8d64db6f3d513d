"""The record of how a cluster's label was narrowed down from all candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.labelling.usage import ClusterUsage

WORD_RULE = "No candidate would do, so the label is the cluster's weightiest word."
WRONG_SIDE = "It lies on the other clusters' side of Fisher's discriminant."


@dataclass(frozen=True, eq=False)
class Funnel:
    """Phrases are positions in the pool of candidates. The scores have one entry for each."""

    closeness: Matrix
    """score1 (Eq. 15), from 0 to 1."""
    confidence: Matrix
    """score2, from 0 to 1."""
    scores: Matrix
    """score1 × score2^a (Eq. 16)."""
    topic: Indices
    """The topic phrases, best score first."""
    top: Indices
    common_words: tuple[str, ...]
    """The words that at least two top phrases share."""
    final: Indices
    """The final candidates, best first."""
    chosen: tuple[int, ...]
    """What the label is made of: one phrase, two joined, or none if no candidate would do."""
    label: str
    rules: tuple[str, str, str, str]
    """In words, how the topic phrases, top phrases, final candidates and label were picked."""
    dropped: Mapping[int, str] = field(default_factory=dict)
    """Why a phrase fell out, where the rule of its step does not say enough."""
    phrases: tuple[str, ...] = ()
    """What is shown beside the label."""
    barred: Mapping[str, Indices] = field(default_factory=dict)
    """The candidates that are no topic phrases, under the first condition that each failed."""
    reworded: Mapping[int, str] = field(default_factory=dict)
    """The topic phrases that this cluster says with another negation than the pool's."""
    unpaired: Mapping[str, Indices] = field(default_factory=dict)
    """Rows of two final candidates that could not be joined, under the reason."""

    def text(self, phrase: int, texts: Sequence[str]) -> str:
        """As this cluster says it. `texts` are the pool's."""
        return self.reworded.get(int(phrase), texts[phrase])

    def levels(self) -> dict[str, Sequence[int] | Indices]:
        """Each step's name and the phrases that passed it."""
        return {
            "Candidates": np.arange(len(self.scores)),
            "Topic phrases": self.topic,
            "Top phrases": self.top,
            "Final candidates": self.final,
            "Label": self.chosen,
        }

    def reached(self, phrase: int) -> str:
        return [name for name, passed in self.levels().items() if phrase in passed][-1]

    def fate(self, phrase: int) -> str:
        """Why a phrase went no further."""
        if phrase in self.chosen:
            return "It is the label." if len(self.chosen) == 1 else "It is part of the label."
        if phrase in self.dropped:
            return self.dropped[phrase]
        if phrase in self.final:
            return f"It was a final candidate, but another did better. {self.rules[3]}"
        if phrase in self.topic:
            rank = self.topic.tolist().index(phrase) + 1
            return (
                f"It is a topic phrase, but ranks {rank} of {len(self.topic)}, and only "
                f"{len(self.top)} go on."
            )
        failed = (reason for reason, phrases in self.barred.items() if phrase in phrases)
        return f"It is not a topic phrase of this cluster. {next(failed, self.rules[0])}"


def as_said(
    usage: ClusterUsage, phrases: Indices, texts: Sequence[str]
) -> tuple[Indices, dict[int, str], dict[str, Indices]]:
    """The phrases that would not mislead, a funnel's `reworded`, and the others by reason."""
    found = usage.reworded(phrases)
    refused: dict[str, list[int]] = {}
    for phrase, worded in found.items():
        if worded.objection:
            refused.setdefault(worded.objection, []).append(phrase)
    kept = phrases[~np.isin(phrases, [each for some in refused.values() for each in some])]
    reworded = {n: each.text for n, each in found.items() if each.text not in ("", texts[n])}
    return kept, reworded, {reason: np.array(some) for reason, some in refused.items()}


def rank(closeness: Matrix, confidence: Matrix, topic: Indices, a: float) -> tuple[Matrix, Indices]:
    """Eq. 16 for every phrase, and the topic phrases in its order."""
    scores = closeness * confidence**a
    return scores, topic[np.argsort(-scores[topic], kind="stable")]


def top_rule(count: int, a: float) -> str:
    return f"The {count} with the highest closeness × confidence to the power {a:g} go on."


def scaled(scores: Matrix, topic: Indices) -> Matrix:
    """Into [0, 1], with the best topic phrase at 1."""
    if not len(topic):
        return np.zeros(len(scores))
    shifted = scores - min(scores[topic].min(), 0)
    best = shifted[topic].max()
    return (shifted / best).clip(0, 1) if best > 0 else np.isin(np.arange(len(scores)), topic) * 1.0
