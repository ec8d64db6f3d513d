"""The funnel from all candidates to a cluster's final ones, with the record of each step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.scoring import PhraseScores, is_typical
from cedl_core.labelling.usage import UNSAID, ClusterUsage
from cedl_core.settings import Settings

_LEAST_OF_BEST, _LEAST_OF_BEST_IF_PREFERRED = 0.5, 0.1

WRONG_SIDE = "It lies on the other clusters' side of Fisher's discriminant."
_SAID_ELSEWHERE = "It is not said in the cluster 1.5 times as often as elsewhere."
_TOPIC_RULE = (
    "Topic phrases are said in the cluster at least 1.5 times as often as elsewhere, and lie on "
    "its side of Fisher's discriminant."
)
_RELAXED_TOPIC_RULE = (
    "Few phrases lie on the cluster's side of Fisher's discriminant, so a topic phrase need only "
    "be said there at least 1.5 times as often as elsewhere."
)
_FINAL_RULE = "A final candidate has at least half the best score."
_PREFERRED_RULE = "Preferred phrases that describe the cluster displace the others."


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
    chosen: tuple[int, ...] = ()
    """What the label is made of: one phrase, two joined, or none if no candidate would do."""
    label: str = ""
    rules: tuple[str, ...] = ()
    """In words, how the topic phrases, top phrases, final candidates and label were picked."""
    dropped: Mapping[int, str] = field(default_factory=dict)
    """Why a phrase fell out, where the rule of its step does not say enough."""
    barred: Mapping[str, Indices] = field(default_factory=dict)
    """The candidates that are no topic phrases, under the first condition that each failed."""
    reworded: Mapping[int, str] = field(default_factory=dict)
    """The topic phrases that this cluster says with another negation than the pool's."""
    unpaired: Mapping[str, Indices] = field(default_factory=dict)
    """Rows of two final candidates that could not be joined, under the reason."""

    def labelled(self, label: str, rule: str, chosen: tuple[int, ...] = ()) -> "Funnel":
        return replace(self, chosen=chosen, label=label, rules=(*self.rules[:3], rule))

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


def narrow(
    scores: PhraseScores,
    cluster: int,
    usage: ClusterUsage,
    data: LabelData,
    settings: Settings,
    pool: Indices,
) -> Funnel:
    """A cluster's funnel from the phrases in `pool` to its final candidates."""
    coverage = scores.coverage[pool, cluster]
    typical = is_typical(coverage, scores.coverage_elsewhere[pool, cluster])
    said, reworded, barred = usage.screen(pool[typical])
    topic = said[scores.on_side[said, cluster] | data.preferred[said]]
    relaxed = len(topic) < min(settings.m_star, len(said))
    topic = said if relaxed else topic
    barred[UNSAID], barred[_SAID_ELSEWHERE] = pool[coverage == 0], pool[(coverage > 0) & ~typical]
    barred[WRONG_SIDE] = np.setdiff1d(said, topic)

    closeness, confidence = scores.closeness[:, cluster], scores.confidence[:, cluster]
    funnel = ranked_funnel(closeness, confidence, topic, data, settings)
    topic, shares = funnel.topic, funnel.scores / funnel.scores[topic].max(initial=1e-30)
    preferred = topic[data.preferred[topic] & (shares[topic] >= _LEAST_OF_BEST_IF_PREFERRED)]
    top = np.append(funnel.top, preferred[~np.isin(preferred, funnel.top)])
    final = preferred if len(preferred) else top[shares[top] >= _LEAST_OF_BEST]

    final_rule = _PREFERRED_RULE if len(preferred) else _FINAL_RULE
    rules = _RELAXED_TOPIC_RULE if relaxed else _TOPIC_RULE, top_rule(top, settings.a), final_rule
    dropped = {
        phrase: f"It is a top phrase, with {shares[phrase]:.0%} of the best score. {final_rule}"
        for phrase in np.setdiff1d(top, final).tolist()
    }
    return replace(
        funnel, top=top, final=final, rules=rules, dropped=dropped, barred=barred, reworded=reworded
    )


def ranked_funnel(
    closeness: Matrix, confidence: Matrix, topic: Indices, data: LabelData, settings: Settings
) -> Funnel:
    """The funnel as far as the m* top phrases."""
    closeness, confidence = scaled(closeness, topic), scaled(confidence, topic)
    scores, topic = rank(closeness, confidence, topic, settings.a)
    top, spellings = topic[: settings.m_star], data.vectoriser.vocabulary.spellings
    common = tuple(sorted(spellings[word] for word in data.common_words(top.tolist())))
    return Funnel(closeness, confidence, scores, topic, top, common, final=top)


def rank(closeness: Matrix, confidence: Matrix, topic: Indices, a: float) -> tuple[Matrix, Indices]:
    """Eq. 16 for every phrase, and the topic phrases in its order."""
    scores = closeness * confidence**a
    return scores, topic[np.argsort(-scores[topic], kind="stable")]


def top_rule(top: Indices, a: float) -> str:
    return f"The {len(top)} with the highest closeness × confidence to the power {a:g} go on."


def scaled(scores: Matrix, topic: Indices) -> Matrix:
    """Into [0, 1], with the best topic phrase at 1."""
    if not len(topic):
        return np.zeros(len(scores))
    shifted = scores - min(scores[topic].min(), 0)
    best = shifted[topic].max()
    return (shifted / best).clip(0, 1) if best > 0 else np.isin(np.arange(len(scores)), topic) * 1.0
