"""From labels, and the documents that match each, to a `Clustering`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.assignment.placement import Rule, place_documents
from cedl_core.baselines.terms import OTHER, Terms
from cedl_core.clustering import Cluster, Clustering
from cedl_core.preparation import Prepared
from cedl_core.runtime.progress import Step

_FEWEST_DOCUMENTS = 3
_UNMATCHED = -1


@dataclass(frozen=True, eq=False)
class Topics:
    """What a baseline found."""

    scores: Matrix
    """Topics × terms: how well each term would label each topic."""
    labels: Indices
    """A term for each topic."""
    matches: NDArray[np.bool_]
    """Landmarks × topics: whether the document matches the label."""
    closeness: Matrix
    """Landmarks × topics. Of the labels that a document matches, the closest is its main one."""


def allocate(
    prepared: Prepared, terms: Terms, topics: Topics, k: int, other_ks: tuple[int, ...]
) -> Clustering:
    features = prepared.features
    first = np.sort(np.unique(topics.labels, return_index=True)[1])
    kept = _well_matched(topics, first, features.landmark_copies)
    matches = _pooled(topics.matches, topics.labels, kept)
    closeness = _pooled(topics.closeness, topics.labels, kept)
    groups = main_clusters(matches, closeness, leave_unmatched=prepared.settings.as_published)
    unmatched = groups == _UNMATCHED
    groups[unmatched] = len(kept)
    matches &= np.isin(np.arange(len(kept)), groups)  # A label that is nobody's main one goes.
    also_in = {row: tuple(np.flatnonzero(each).tolist()) for row, each in enumerate(matches)}

    prepared.stage.progress(Step("Placing every document"))
    ruled_out = ~matches & (matches.any(axis=1) | unmatched)[:, None]
    by_label = np.where(ruled_out, closeness.min(), closeness)
    by_other = np.where(unmatched, closeness.max(axis=1).mean(), closeness.min())
    rule = Rule(np.column_stack([by_label, by_other]), also_in)
    placed = place_documents(features, prepared.ridge, groups, rule)
    clusters: list[Cluster] = []
    for number, origin in enumerate(placed.origins.tolist()):
        if origin < len(kept):
            label, scores = topics.labels[kept[origin]], topics.scores[kept[origin]]
        else:
            label, scores = (
                None,
                terms.words @ features.landmark_vectors.words[unmatched].sum(axis=0),
            )
        usage = prepared.label_data.usage.among(np.flatnonzero(groups == origin))
        taken = {each.label.casefold() for each in clusters}
        clusters.append(terms.described(number, label, scores, usage, taken))
    labelled = int((placed.origins < len(kept)).sum())
    notes = _notes(len(topics.labels) - len(first), len(first) - labelled, unmatched.any())
    resolved = {"k": k, "m": len(prepared.candidates)}
    return placed.clustering(clusters, notes=notes, resolved=resolved, other_ks=other_ks)


def main_clusters(matches: NDArray[np.bool_], closeness: Matrix, leave_unmatched: bool) -> Indices:
    """The closest label that each document matches; with no match, -1 or the closest of all."""
    matched = matches.any(axis=1, keepdims=True)
    groups = np.where(matches | ~matched, closeness, -np.inf).argmax(axis=1)
    return np.where(matched.ravel() | (not leave_unmatched), groups, _UNMATCHED)


def _pooled(by_topic: NDArray, labels: Indices, kept: Indices) -> NDArray:
    """Topics that chose the same label are one cluster."""
    return np.column_stack([by_topic[:, labels == labels[each]].max(axis=1) for each in kept])


def _well_matched(topics: Topics, among: Indices, copies: Indices) -> Indices:
    """The topics whose label collects enough documents. In a tiny corpus, one is enough."""
    sizes = copies @ topics.matches[:, among]
    fewest = np.clip(copies.sum() // (_FEWEST_DOCUMENTS * len(topics.labels)), 1, _FEWEST_DOCUMENTS)
    return among[sizes >= min(fewest, sizes.max())]


def _notes(shared: int, dropped: int, has_other: bool) -> tuple[str, ...]:
    notes = {
        f"Topics that chose the same label were joined, which leaves {shared} fewer.": shared,
        f"Labels that collected too few documents were dropped: {dropped} of them.": dropped,
        f"Documents that match no label are in the cluster “{OTHER}”.": has_other,
    }
    return tuple(note for note, applies in notes.items() if applies)
