"""Labels for the parts of a split that still make sense beside all the other clusters."""

from dataclasses import replace

import numpy as np

from cedl_core.clustering import Cluster
from cedl_core.study.split_edit import Split
from cedl_core.text.features import Features
from cedl_core.text.word_usage import landmark_usage

_MOST_WORDS = 2
_LEAST_SHARE = 0.4


def in_context(edit: Split, whole: str, features: Features) -> tuple[Cluster, ...]:
    """A part is named by what sets it apart from its siblings, which leaves out what they share.

    So a short label gets back the word of the `whole` that most of the part's documents hold:
    "transfer", split from "extra fee", becomes "transfer (fee)". It is worded as the part's own
    documents have it: "staff (not helpful)".
    """
    reader = features.vectoriser
    labels = reader.vocabulary.count(reader.read([whole, *(each.label for each in edit.parts)]))
    words = labels[[0]].indices
    held = features.of_rows(edit.rows).counts[:, words].toarray() > 0

    usage = landmark_usage(features)

    def worded(place: int, part: Cluster) -> Cluster:
        says_enough = np.isin(labels[[place + 1]].indices, words).any()
        shares = held[edit.placement.assignments == place].mean(axis=0)
        is_long = len(part.label.split()) > _MOST_WORDS or part.label.endswith(")")
        if says_enough or is_long or not any(shares >= _LEAST_SHARE):
            return part
        documents = features.documents.of_row[edit.rows[edit.placement.assignments == place]]
        members = np.flatnonzero(np.isin(features.landmarks, documents))
        word = usage.among(members).word(int(words[shares.argmax()])).text
        if not word:
            return part
        return replace(
            part, label=f"{part.label} ({word})", runners_up=(part.label, *part.runners_up)
        )

    return tuple(worded(place, part) for place, part in enumerate(edit.parts))
