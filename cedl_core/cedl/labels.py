"""Stage 4: from topic phrases to one label a cluster (Eq. 15–16).

The paper preset follows the printed rule. The default takes its labels from `labelling/`, because
Eq. 15 favours a narrow phrase near the cluster's centre. Both rank by Eq. 16, which is in
`labelling/funnel.py`.
"""

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership, unit_rows
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.topic_phrases import discriminant_scores
from cedl_core.labelling.clusters import WORD_RULE, fallback_label
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel, Scoring, rank, top_rule
from cedl_core.labelling.selection import label_clusters
from cedl_core.settings import Settings

_COMMON_WORDS_WANTED = 3
_WRONG_SIDE = "It lies on the other clusters' side of Fisher's discriminant."
_SCORING = Scoring(
    "Confidence",
    1,
    ("Closeness to the cluster (score1)", "Confidence (score2)"),
    "Closeness is score1 (Eq. 15), the sum of a phrase's cosines with the cluster's documents. "
    "Confidence is score2, its distance from Fisher's boundary. The best topic phrase has 1.",
)


def choose_labels(
    space: CoEmbedding, groups: Indices, data: LabelData, settings: Settings, pool: Indices
) -> list[Funnel]:
    """Narrow the phrases in `pool` down to one label a cluster."""
    if not settings.as_published:
        return label_clusters(data, groups, settings, pool)
    closeness, fisher = closeness_scores(space, groups), discriminant_scores(space, groups)
    members = (np.flatnonzero(groups == cluster) for cluster in range(groups.max() + 1))
    return [
        published_label(*each, data, settings, pool)
        for each in zip(closeness.T, fisher.T, members, strict=True)
    ]


def closeness_scores(space: CoEmbedding, groups: Indices) -> Matrix:
    """Phrases × clusters: the sum of cosines with the cluster's documents (Eq. 15)."""
    return unit_rows(space.phrases) @ (membership(groups) @ unit_rows(space.documents)).T


def published_label(
    closeness: Matrix,
    confidence: Matrix,
    members: Indices,
    data: LabelData,
    settings: Settings,
    pool: Indices,
) -> Funnel:
    """The paper's rule: of the top phrases with more than two common words, the closest."""
    pool, reworded, barred = data.usage_in(members).screen(pool)
    topic = pool[confidence[pool] > 0]
    rule = "Topic phrases lie on the cluster's side of Fisher's discriminant."
    if not len(topic):
        topic = pool[np.argsort(-confidence[pool], kind="stable")[: settings.m_star]]
        rule = "No phrase lies on the cluster's side of the discriminant; the nearest stand in."
    barred[_WRONG_SIDE] = np.setdiff1d(pool, topic)
    closeness, confidence = scaled(closeness, topic), scaled(confidence, topic)
    scores, topic = rank(closeness, confidence, topic, settings.a)

    top = topic[: settings.m_star]
    common = data.common_words(top.tolist())
    held = np.array([len(data.word_sets[phrase] & common) for phrase in top], int)
    needed = min(_COMMON_WORDS_WANTED, held.max(initial=0))
    final = top[held >= needed]
    final = final[np.lexsort((-closeness[final], ~data.preferred[final]))]
    rules = rule, top_rule(top, _SCORING, settings.a), _common_word_rule(needed)
    dropped = {
        phrase: f"It is a top phrase, but holds {count} of the {needed} common words needed."
        for phrase, count in zip(top.tolist(), held.tolist(), strict=True)
        if count < needed
    }
    coverage = data.copies[members] @ data.says[members] / data.copies[members].sum()
    funnel = Funnel(
        *(_SCORING, closeness, confidence, scores, coverage, topic, top, final),
        rules=rules,
        dropped=dropped,
        barred=barred,
        reworded=reworded,
        common_words=tuple(sorted(data.vectoriser.vocabulary.spellings[each] for each in common)),
    )
    if not len(final):
        return funnel.labelled(fallback_label(data, members), WORD_RULE)
    rule = "The one closest to the cluster's documents is the label."
    return funnel.labelled(funnel.text(final[0], data.texts), rule, (int(final[0]),))


def scaled(scores: Matrix, topic: Indices) -> Matrix:
    """Into [0, 1], with the best topic phrase at 1."""
    if not len(topic):
        return np.zeros(len(scores))
    shifted = scores - min(scores[topic].min(), 0)
    best = shifted[topic].max()
    return (shifted / best).clip(0, 1) if best > 0 else np.isin(np.arange(len(scores)), topic) * 1.0


def _common_word_rule(needed: int) -> str:
    if needed == _COMMON_WORDS_WANTED:
        return "A final candidate holds more than two common words."
    relaxed = f"relaxed to {needed}" if needed else "dropped"
    return f"No top phrase holds more than two common words, so the rule was {relaxed}."
