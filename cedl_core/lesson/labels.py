"""Stage 4 for one of the lesson's clusters, from the points to the label (Eq. 15–16)."""

import numpy as np
import pandas as pd

from cedl_core.arrays import cosine
from cedl_core.lesson.stages import Walk


def cosines(walk: Walk, cluster: int) -> pd.DataFrame:
    """The cluster's topic phrases, best score first, × its documents."""
    phrases = walk.places.iloc[len(walk.documents) + walk.funnels[cluster].topic]
    members = walk.places.iloc[np.flatnonzero(walk.groups == cluster)]
    values = cosine(phrases.to_numpy(), members.to_numpy())
    return pd.DataFrame(values, phrases.index, members.index)


def score_table(walk: Walk, cluster: int) -> pd.DataFrame:
    """Each topic phrase, best score first. The columns follow from each other left to right."""
    funnel = walk.funnels[cluster]
    topic = funnel.topic
    held = np.where(np.isin(topic, funnel.top), walk.common_words[cluster][topic], np.nan)
    return pd.DataFrame({
        "Phrase": [walk.phrases[phrase] for phrase in topic],
        "Σ cos": cosines(walk, cluster).sum(axis=1).to_numpy(),
        "Closeness": funnel.closeness[topic],
        "Discriminant": walk.discriminants.iloc[topic, cluster].to_numpy(),
        "Confidence": funnel.confidence[topic],
        "Score": funnel.scores[topic],
        "Common words": held,
        "Reached": [funnel.reached(phrase) for phrase in topic],
    })  # fmt: skip


def verdict(walk: Walk, cluster: int) -> str:
    """How the label won, which it can do without the highest score."""
    funnel = walk.funnels[cluster]
    if not funnel.chosen:
        return "No phrase would do, so the label is the cluster's weightiest word."
    needed = walk.common_words[cluster][funnel.final].min()
    words = "They have no word in common, so all go on."
    if needed:
        words = f"Those with {needed} of the common words ({', '.join(funnel.common_words)}) go on."
    best = funnel.topic[0]
    but = "" if best in funnel.chosen else f", though “{walk.phrases[best]}” has the highest score"
    return (
        f"The score picks the top {len(funnel.top)}. {words} Of these, “{funnel.label}” is the "
        f"closest, so it wins{but}."
    )
