"""Stage 4: from topic phrases to one label a cluster (Eq. 15–16).

The paper preset follows the printed rule. The default hands the co-embedding's scores to
`labelling/`, because Eq. 15 alone favours a narrow phrase near the cluster's centre. Both take
Eq. 16 from `labelling/funnel.py`.
"""

from dataclasses import replace

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership, unit_rows
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.topic_phrases import discriminant_scores
from cedl_core.labelling.clusters import WORD_RULE, fallback_label
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import WRONG_SIDE, Funnel, ranked_funnel, score_phrases, top_rule
from cedl_core.labelling.selection import label_clusters
from cedl_core.settings import Settings

_COMMON_WORDS_WANTED = 3
_CLOSENESS_EXPONENT, _FISHER_EXPONENT = 0.25, 0.15


def choose_labels(
    space: CoEmbedding, groups: Indices, data: LabelData, settings: Settings, pool: Indices
) -> list[Funnel]:
    """Narrow the phrases in `pool` down to one label a cluster."""
    closeness, fisher = closeness_scores(space, groups), discriminant_scores(space, groups)
    if settings.as_published:
        members = (np.flatnonzero(groups == cluster) for cluster in range(groups.max() + 1))
        return [
            published_label(*each, data, settings, pool)
            for each in zip(closeness.T, fisher.T, members, strict=True)
        ]
    closeness = (closeness / np.bincount(groups)).clip(0.02) ** _CLOSENESS_EXPONENT
    confidence = (fisher / np.abs(fisher).max(axis=0, initial=1e-9)).clip(0.05) ** _FISHER_EXPONENT
    scores = score_phrases(data, groups, closeness, confidence, on_side=fisher > 0)
    return label_clusters(data, groups, settings, scores, pool)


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
    barred[WRONG_SIDE] = np.setdiff1d(pool, topic)
    funnel = ranked_funnel(closeness, confidence, topic, data, settings)

    top, common = funnel.top, data.common_words(funnel.top.tolist())
    held = np.array([len(data.word_sets[phrase] & common) for phrase in top], int)
    needed = min(_COMMON_WORDS_WANTED, held.max(initial=0))
    final = top[held >= needed]
    final = final[np.lexsort((-funnel.closeness[final], ~data.preferred[final]))]
    rules = rule, top_rule(top, settings.a), _common_word_rule(needed)
    dropped = {
        phrase: f"It is a top phrase, but holds {count} of the {needed} common words needed."
        for phrase, count in zip(top.tolist(), held.tolist(), strict=True)
        if count < needed
    }
    funnel = replace(
        funnel, final=final, rules=rules, dropped=dropped, barred=barred, reworded=reworded
    )
    if not len(final):
        return funnel.labelled(fallback_label(data, members), WORD_RULE)
    rule = "The one closest to the cluster's documents is the label."
    return funnel.labelled(funnel.text(final[0], data.texts), rule, (int(final[0]),))


def _common_word_rule(needed: int) -> str:
    if needed == _COMMON_WORDS_WANTED:
        return "A final candidate holds more than two common words."
    relaxed = f"relaxed to {needed}" if needed else "dropped"
    return f"No top phrase holds more than two common words, so the rule was {relaxed}."
