"""Hierarchical CEDL: each cluster is split again, and labelled from its parent's topic phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cedl_core.arrays import Indices, centred
from cedl_core.assignment.classifier import Classifier
from cedl_core.assignment.placement import Placed
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.labels import choose_labels
from cedl_core.cedl.verification import merge_like_labels
from cedl_core.kmeans import k_means, silhouettes
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel
from cedl_core.settings import Settings
from cedl_core.text.features import Features
from cedl_core.tree import Tree

_MOST_CHILDREN = 6
_LANDMARKS_A_CHILD = 5
_FEWEST_LANDMARKS = 3


@dataclass(frozen=True, eq=False)
class Hierarchy:
    features: Features
    space: CoEmbedding
    label_data: LabelData
    settings: Settings
    tree: Tree | None
    """Of the documents. With one, a cluster's children are its branches."""

    def subtopics(self, placed: Placed, funnels: Sequence[Funnel]) -> dict[int, tuple[str, ...]]:
        """Each row's labels below its cluster."""
        assignments = placed.placer.fitted.assignments
        paths: dict[int, tuple[str, ...]] = {}
        for number, funnel in enumerate(funnels):
            for documents, below in self._leaves(np.flatnonzero(assignments == number), funnel, ()):
                paths.update(dict.fromkeys(documents.tolist(), below))
        of_row = self.features.documents.of_row.tolist()
        return {row: path for row, each in enumerate(of_row) if (path := paths.get(each))}

    def _leaves(
        self, documents: Indices, parent: Funnel, path: tuple[str, ...]
    ) -> Iterator[tuple[Indices, tuple[str, ...]]]:
        members = np.flatnonzero(np.isin(self.features.landmarks, documents))
        groups = self._split(members) if len(path) + 1 < self.settings.depth else members * 0
        if not groups.any():
            yield documents, path
            return
        space = replace(self.space, documents=self.space.documents[members])
        label_data, pool = self.label_data.of(members), np.setdiff1d(parent.topic, parent.chosen)
        funnels = choose_labels(space, groups, label_data, self.settings, pool)
        if self.settings.as_published:
            groups = merge_like_labels(groups, funnels, label_data)
        children = self._place(documents, members, groups)
        for child in np.unique(groups):
            funnel = funnels[child]
            yield from self._leaves(documents[children == child], funnel, (*path, funnel.label))

    def _split(self, members: Indices) -> Indices:
        """Into as many children as give the best silhouette."""
        counts = range(2, min(_MOST_CHILDREN, len(members) // _LANDMARKS_A_CHILD) + 1)
        if self.tree:
            branch = self.tree.take(self.features.landmarks[members])
            splits = (branch.branches(count) for count in counts)
        else:
            points = self.space.documents[members]
            splits = (k_means(points, count, self.settings.seed, starts=3) for count in counts)
        sound = (groups for groups in splits if np.bincount(groups).min() >= _FEWEST_LANDMARKS)
        rows = centred(self.label_data.documents.embeddings[members])
        return max(sound, key=lambda each: silhouettes(rows, each).mean(), default=members * 0)

    def _place(self, documents: Indices, members: Indices, groups: Indices) -> Indices:
        """Landmarks keep their child, and the classifier places the other documents."""
        if self.tree:
            return self.tree.take(documents).branches(groups.max() + 1)
        children = np.zeros_like(documents)
        if len(members) < len(documents):
            classifier = Classifier.fit(self.features.landmark_vectors.select(members), groups)
            children = classifier.predict(self.features.vectors.select(documents)).assignments
        children[np.searchsorted(documents, self.features.landmarks[members])] = groups
        return children
