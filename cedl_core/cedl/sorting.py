"""Chooses all the labels together, so that each tells its cluster from the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cedl_core.arrays import Indices, Matrix, centred, dense
from cedl_core.labelling.data import LabelData

_SHARPNESS = 15.0
_ROUNDS = 2


class Option(NamedTuple):
    phrases: tuple[int, ...]
    label: str
    appeal: float
    """Added to the share of its cluster that the label would attract."""


def choose_together(
    options: Sequence[Sequence[Option]], groups: Indices, label_data: LabelData
) -> list[Option | None]:
    """In turn, each cluster takes the option under which most documents find their own label."""
    pulls = _Pulls(
        label_data, [phrase for each in options for one in each for phrase in one.phrases]
    )
    weights = label_data.copies
    sizes = np.bincount(groups, weights)
    picks: list[Option | None] = [None] * len(options)
    current = np.array(
        [pulls.of(each[:1])[0] if each else np.ones(len(groups)) for each in options]
    )
    for cluster in np.tile(np.argsort(-sizes, kind="stable"), _ROUNDS).tolist():
        picks[cluster] = None
        taken = {label_data.gist(pick.phrases) for pick in picks if pick}
        written = {pick.label.casefold() for pick in picks if pick}
        free = [
            option
            for option in options[cluster]
            if label_data.gist(option.phrases) not in taken
            and option.label.casefold() not in written
        ]
        if not free:
            continue
        tried = pulls.of(free)
        current[cluster] = 0
        own = np.where(groups == cluster, tried, current[groups, np.arange(len(groups))])
        found = (own / (current.sum(axis=0) + tried)) @ weights
        best = int(np.argmax(found / sizes[cluster] + [option.appeal for option in free]))
        picks[cluster], current[cluster] = free[best], tried[best]
    return picks


class _Pulls:
    """How strongly a label draws each landmark, by its meaning and by its words."""

    def __init__(self, label_data: LabelData, phrases: list[int]) -> None:
        used = np.unique(np.array(phrases, np.int64))
        documents, vectors = label_data.documents, label_data.candidates.vectors
        embeddings = centred(vectors.embeddings)[used]
        self._row = {phrase: row for row, phrase in enumerate(used.tolist())}
        self._alike = embeddings @ embeddings.T
        self._near = embeddings @ centred(documents.embeddings).T
        self._near += dense(vectors.words[used] @ documents.words.T)

    def of(self, options: Sequence[Option]) -> Matrix:
        first, last = ([self._row[option.phrases[end]] for option in options] for end in (0, -1))
        lengths = np.sqrt(np.maximum(2 + 2 * self._alike[first, last], 0.5))[:, None]
        return np.exp(_SHARPNESS * (self._near[first] + self._near[last]) / lengths, dtype=float)
