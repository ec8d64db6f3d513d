"""Places documents under the labels that a method chose, if their text supports those labels."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from cedl_core.arrays import Flags, Indices, dense
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import Placed, Rule, place_documents
from cedl_core.clustering import Cluster
from cedl_core.labelling.clusters import to_clusters
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.scores import MOST
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.wording import is_mixed, parts_of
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

    A group without a label is labelled by `label_clusters`. Outside the paper preset, so is one
    whose label is not said by most of it.
    """
    count = rule.scores.shape[1]
    if not settings.as_published:
        classified = ridge.held_out_scores(rule.training_groups(groups)).argmax(axis=1)
        likely = np.where(groups >= 0, groups, classified)
        links, labels = _linking_words(data), _for_the_most(labels, likely, data, settings)
        apart, says = _unsupported(data, links, likely, labels), _saying(labels, count, data)
        # A document without a fitting group belongs under a label that it says.
        says &= (apart | (groups < 0))[:, None]
        rule = replace(rule, scores=rule.scores + says * (np.ptp(rule.scores) + 1e-6))
        groups = np.where(says.any(axis=1), rule.scores.argmax(axis=1), groups)
        apart &= ~says.any(axis=1)
        rows, copies = data.copies.sum(), data.copies[apart]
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
    if not settings.as_published:
        given = _said_by_most(given, numbers, data)
    clusters = to_clusters(label_clusters(data, numbers, settings, given=given), data)
    notes = {_OTHER_NOTE: count in groups, _NEW_NOTE: groups.max() > count}
    return placed, clusters, tuple(note for note, applies in notes.items() if applies)


def _for_the_most(
    labels: Mapping[int, str], groups: Indices, data: LabelData, settings: Settings
) -> dict[int, str]:
    """Each group's label or, if that speaks for few of its documents, its leading phrase.

    What has nothing to do with that can then be set apart, and so can a much repeated text.
    """
    data = replace(data, copies=np.ones_like(data.copies))
    unmixed = {group: label for group, label in labels.items() if not is_mixed(label)}
    kept = _said_by_most(unmixed, groups, data)
    if len(kept) == len(labels):
        return kept
    numbers, dense_groups = np.unique(groups, return_inverse=True)
    given = {n: kept[group] for n, group in enumerate(numbers.tolist()) if group in kept}
    funnels = label_clusters(data, dense_groups, settings, given=given)
    leading = (next(iter(parts_of(each.label)), each.label) for each in funnels)
    return dict(zip(numbers.tolist(), leading, strict=True)) | kept


def _said_by_most(labels: Mapping[int, str], groups: Indices, data: LabelData) -> dict[int, str]:
    """Without the labels that name only a part, as "high price" does for answers on the price."""
    says = _saying(labels, groups.max() + 1, data)[np.arange(len(groups)), groups]
    is_said = np.bincount(groups, data.copies * says) > MOST * np.bincount(groups, data.copies)
    return {n: each for n, each in labels.items() if each == OTHER or is_said[n : n + 1].any()}


def _saying(labels: Mapping[int, str], count: int, data: LabelData) -> Flags:
    """Documents × groups: whether it has all the words of a part of the group's label."""
    parts = [(n, part) for n in range(count) for part in parts_of(labels.get(n, ""))]
    words = data.vectoriser.count([part for _, part in parts]).sign()
    held = dense(data.documents.counts.sign() @ words.T) == words.sum(axis=1).clip(1)
    return held @ (np.array([n for n, _ in parts], int)[:, None] == np.arange(count))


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
