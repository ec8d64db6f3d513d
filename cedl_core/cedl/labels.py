"""Stage 4 as published: from topic phrases to one label a cluster (Eq. 15–16)."""

import numpy as np

from cedl_core.arrays import Indices, Matrix, membership, unit_rows
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.topic_phrases import discriminant_scores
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
from cedl_core.settings import Settings

_COMMON_WORDS_WANTED = 3


def describe(
    space: CoEmbedding, groups: Indices, label_data: LabelData, settings: Settings, pool: Indices
) -> list[Funnel]:
    """Narrow the phrases in `pool` down to one label a cluster (stages 3 and 4)."""
    confidence = discriminant_scores(space, groups)
    closeness = closeness_scores(space, groups)
    return [
        narrow(
            closeness[:, c],
            confidence[:, c],
            np.flatnonzero(groups == c),
            label_data,
            settings,
            pool,
        )
        for c in range(confidence.shape[1])
    ]


def closeness_scores(space: CoEmbedding, groups: Indices) -> Matrix:
    """Phrases × clusters: the sum of cosines with the cluster's documents (Eq. 15)."""
    return unit_rows(space.phrases) @ (membership(groups) @ unit_rows(space.documents)).T


def narrow(
    closeness: Matrix,
    confidence: Matrix,
    members: Indices,
    label_data: LabelData,
    settings: Settings,
    pool: Indices,
) -> Funnel:
    pool, reworded, barred = as_said(label_data.among(members), pool, label_data.texts)
    topic = pool[confidence[pool] > 0]
    topic_rule = "Topic phrases lie on the cluster's side of Fisher's discriminant."
    if not len(topic):
        topic = pool[np.argsort(-confidence[pool], kind="stable")[: settings.m_star]]
        topic_rule = (
            "No phrase lies on the cluster's side of the discriminant; the nearest stand in."
        )
    barred[WRONG_SIDE] = np.setdiff1d(pool, topic)
    closeness, confidence = scaled(closeness, topic), scaled(confidence, topic)
    scores, topic = rank(closeness, confidence, topic, settings.a)
    top = topic[: settings.m_star]

    common = label_data.common_words(top.tolist())
    held = np.array([len(label_data.word_sets[phrase] & common) for phrase in top], int)
    needed = min(_COMMON_WORDS_WANTED, held.max(initial=0))
    final = top[held >= needed]
    final = final[np.lexsort((-closeness[final], ~label_data.preferred[final]))]
    chosen = tuple(final[:1].tolist())
    rules = (
        topic_rule,
        top_rule(len(top), settings.a),
        _common_word_rule(needed),
        "The one closest to the cluster's documents is the label." if chosen else WORD_RULE,
    )
    dropped = {
        phrase: f"It is a top phrase, but holds {count} of the {needed} common words needed."
        for phrase, count in zip(top.tolist(), held.tolist(), strict=True)
        if count < needed
    }
    texts = [reworded.get(phrase, label_data.texts[phrase]) for phrase in chosen]
    label = texts[0] if texts else label_data.from_words(members)
    phrases = label_data.further_phrases(topic.tolist(), chosen, reworded)
    return Funnel(
        closeness, confidence, scores, topic, top, label_data.spell(common), final, chosen, label,
        rules, dropped, phrases, barred, reworded,
    )  # fmt: skip


def _common_word_rule(needed: int) -> str:
    if needed == _COMMON_WORDS_WANTED:
        return "A final candidate holds more than two common words."
    relaxed = f"relaxed to {needed}" if needed else "dropped"
    return f"No top phrase holds more than two common words, so the rule was {relaxed}."
