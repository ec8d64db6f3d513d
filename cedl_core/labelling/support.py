"""Places documents under the labels that a method chose, if their text supports those labels."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from cedl_core.arrays import Flags, Indices
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import Placed, Rule, place_documents
from cedl_core.clustering import Cluster
from cedl_core.labelling.clusters import to_clusters
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.selection import label_clusters
from cedl_core.settings import Settings
from cedl_core.text.features import Features

OTHER = "Other"
_FEWEST_ROWS, _MOST_WORDS_OF_A_SHORT_ANSWER = 3, 2
_LEAST_SHARE_BEYOND_K = 0.02
"""Fewer stray rows than this are not worth a cluster more than the user asked for."""
_OTHER_NOTE = f"Documents that match no label are in the cluster “{OTHER}”."
_NEW_NOTE = "Similar documents that matched no label were given a cluster of their own."


def place_under_labels(
    features: Features,
    ridge: KernelRidge,
    data: LabelData,
    settings: Settings,
    groups: Indices,
    labels: Mapping[int, str],
    rule: Rule,
) -> tuple[Placed, list[Cluster], tuple[str, ...]]:
    """The placement, its clusters, and notes on them. A landmark of group -1 is classified.

    A group without a label is labelled by `label_clusters`.
    """
    count = rule.scores.shape[1]
    if not settings.as_published:
        classified = ridge.held_out_scores(rule.training_groups(groups)).argmax(axis=1)
        likely = np.where(groups >= 0, groups, classified)
        links = _linking_words(data)
        apart = _unsupported(data, links, likely, labels)
        rows, copies, groups = data.copies.sum(), data.copies[apart], groups.copy()
        if not settings.k or copies.sum() >= _LEAST_SHARE_BEYOND_K * rows:
            fewest = rows / (settings.k + 1) if settings.k else _FEWEST_ROWS
            groups[apart] = count + _regrouped(links[apart], copies, fewest)
    # The first group after the method's own is "Other". Such groups suit only their members.
    is_member = groups[:, None] == np.arange(count, groups.max() + 1)
    further = np.where(is_member, rule.scores.max(), rule.scores.min())
    rule, labels = replace(rule, scores=np.c_[rule.scores, further]), {**labels, count: OTHER}

    placed = place_documents(features, ridge, groups, rule)
    given = {n: labels[group] for n, group in enumerate(placed.origins.tolist()) if group in labels}
    numbers = placed.placer.fitted.assignments[features.landmarks]
    clusters = to_clusters(label_clusters(data, numbers, settings, given=given), data)
    notes = {_OTHER_NOTE: count in groups, _NEW_NOTE: groups.max() > count}
    return placed, clusters, tuple(note for note, applies in notes.items() if applies)


def _linking_words(data: LabelData) -> csr_array:
    """Documents × words. A short answer keeps only its commonest word.

    Otherwise "bad food" and "bad parking" would link "food" to "parking".
    """
    words = data.documents.counts.sign()
    documents, columns = words.nonzero()
    commonest = csr_array(words * (data.copies @ words)).argmax(axis=1)
    is_long = np.diff(words.indptr) > _MOST_WORDS_OF_A_SHORT_ANSWER
    words.data = words.data * (is_long[documents] | (columns == commonest[documents]))
    return words


def _unsupported(
    data: LabelData, links: csr_array, groups: Indices, labels: Mapping[int, str]
) -> Flags:
    """Whether each document has nothing to do with its group's label.

    It supports the label if it has one of its words, or if a chain of shared words within the group
    leads to a document that does. A text that is repeated more often than the label is used must
    have such a word itself.
    """
    words, copies = data.documents.counts, data.copies
    label_words = data.vectoriser.count([labels.get(n, "") for n in range(groups.max() + 1)])
    matches, anchors = ((each * label_words[groups]).sum(axis=1) > 0 for each in (words, links))
    outnumbers = ~matches & (copies > np.bincount(groups, copies * matches)[groups])
    components = _components(links, np.where(outnumbers, -1, groups))
    return ~matches & ~np.isin(components, components[anchors]) & np.isin(groups, list(labels))


def _regrouped(words: csr_array, copies: Indices, fewest: float) -> Indices:
    """From 1 up for each set of linked documents that has the `fewest` rows, and 0 for the rest."""
    components = _components(words, np.zeros(len(copies), np.int64))
    is_large = np.bincount(components, copies) >= fewest
    return np.where(is_large, np.cumsum(is_large), 0)[components]


def _components(words: csr_array, groups: Indices) -> Indices:
    """Each document's connected component, where a word links the documents of one group."""
    documents, columns = words.nonzero()
    links = np.unique(groups[documents] * words.shape[1] + columns, return_inverse=True)[1]
    edges = csr_array((np.ones(len(links)), (documents, links)), (len(groups), len(links)))
    return connected_components(block_array([[None, edges], [edges.T, None]]))[1][: len(groups)]
