"""Scores each phrase for each cluster, and narrows them down with a record of each step.

A good label is used by many of its cluster's documents, is about equally close to all of them,
and is rare elsewhere. A method multiplies in what only it knows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import regex
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Indices, Matrix, centred, dense, membership, unit_rows
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.usage import UNSAID, ClusterUsage
from cedl_core.settings import Settings

# The exponents of the factors of closeness, and of confidence.
_SIMILARITY, _EVENNESS, _COVERAGE, _COVERAGE_OF_A_NAME = 1.75, 1.5, 0.42, 0.65
_COVERAGE_WITHOUT_ENCODER, _PRECISION = 0.45, 0.45
_WORDS_APART = 0.5
"""What a document counts for if it has all of a phrase's words, but not the phrase."""
_ABBREVIATION = regex.compile(r"\b[B-DF-HJ-NP-TV-Xb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+\b")
_ABBREVIATION_IN_A_PHRASE, _ABBREVIATION_SIMILARITY = 0.3, 0.6
"""An abbreviation such as "shr" counts fully only if its embedding is this near the cluster."""
_LEAST_LIFT = 1.5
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
class PhraseScores:
    """Each is phrases × clusters."""

    closeness: Matrix
    confidence: Matrix
    coverage: Matrix
    """The share of the cluster's documents that use the phrase."""
    coverage_elsewhere: Matrix
    precision: Matrix
    """The cluster's share of the documents that use the phrase."""
    similarity: Matrix
    """The cosine of the phrase and the cluster's centroid."""
    on_side: Flags
    """Whether the method's discriminant, if it has one, gives the phrase to the cluster."""


def score_phrases(
    data: LabelData,
    groups: Indices,
    closeness: Matrix | float = 1.0,
    confidence: Matrix | float = 1.0,
    on_side: Flags | bool = True,
) -> PhraseScores:
    """The last three are the method's own, by phrase and cluster."""
    members = membership(groups) * data.copies.astype(np.float32)
    sizes = members.sum(axis=1)
    apart = data.usage.holders[data.landmarks] * np.float32(_WORDS_APART)
    uses = dense(members @ data.candidates.counts.sign().maximum(apart)).T
    total = uses.sum(axis=1, keepdims=True)
    coverage, elsewhere = uses / sizes, (total - uses) / np.maximum(sizes.sum() - sizes, 1)
    precision = uses / (total + 1)

    similarity, evenness = _similarity_and_evenness(members, data)
    # A capitalised name is about one thing, so it must cover more of the cluster to stand for it.
    powers = [_COVERAGE if text == text.lower() else _COVERAGE_OF_A_NAME for text in data.texts]
    abbreviated = np.array([bool(_ABBREVIATION.search(text)) for text in data.texts], bool)
    is_compound = np.array([" " in text for text in data.texts], bool)
    close = closeness * similarity**_SIMILARITY * evenness**_EVENNESS * coverage ** np.c_[powers]
    close[abbreviated] *= (similarity[abbreviated] / _ABBREVIATION_SIMILARITY).clip(0, 1) ** 6
    close[abbreviated & is_compound] *= _ABBREVIATION_IN_A_PHRASE
    if not data.vectoriser.encoded:  # A rare word's embedding is then just its few documents.
        close *= coverage**_COVERAGE_WITHOUT_ENCODER
    confident, sides = confidence * precision**_PRECISION, np.broadcast_to(on_side, uses.shape)
    return PhraseScores(close, confident, coverage, elsewhere, precision, similarity, sides)


def is_typical(coverage: Matrix, coverage_elsewhere: Matrix) -> Flags:
    return (coverage > 0) & (coverage >= _LEAST_LIFT * coverage_elsewhere)


def _similarity_and_evenness(members: csr_array, data: LabelData) -> tuple[Matrix, Matrix]:
    """How near each phrase is to each centroid, and how evenly near to the cluster's documents."""
    documents, phrases = data.documents.embeddings, centred(data.candidates.vectors.embeddings)
    centroids = unit_rows(members @ documents)
    centroids = centred(centroids) if len(centroids) > 1 else centroids
    cosines, sizes = centred(documents) @ phrases.T, members.sum(axis=1)
    variance = (members @ cosines**2).T / sizes - ((members @ cosines).T / sizes) ** 2
    return (phrases @ centroids.T).clip(0.02), 1 / np.sqrt(variance + 0.05**2)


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
