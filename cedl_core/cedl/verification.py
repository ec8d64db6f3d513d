"""Stage 5 as published: merge like labels, allow overlap, dissolve and reallocate.

The default preset takes nothing from here: it refines its clusters in stage 2.
"""

from collections.abc import Sequence

import numpy as np

from cedl_core.arrays import Indices, Matrix, cosine, dissolved, membership, unit_rows
from cedl_core.assignment.placement import Rule
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.partition import Partition
from cedl_core.kmeans import centroid_scores
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel
from cedl_core.text.negation import are_negated

_ALIKE = 0.9
_FEWEST_ROWS = 3
_DOUBTFUL_SHARE = 0.1


def verify(
    space: CoEmbedding, groups: Indices, funnels: Sequence[Funnel], label_data: LabelData
) -> Partition:
    relevance = label_relevance(space, groups, funnels)
    merged = merge_like_labels(groups, funnels, label_data)
    kept = dissolve_small(relevance, merged, label_data.copies)
    final = reallocate(relevance, kept)

    found, distinct, large = (len(np.unique(each)) for each in (groups, merged, kept))
    notes = dissolved_note(distinct - large)
    if distinct < found:
        notes = (f"Clusters with like labels were merged, leaving {distinct}.", *notes)
    # A document is scored by the labels if they moved it, and otherwise by k-means.
    by_label, by_centre = (
        each[:, : merged.max() + 1] / (each.std(axis=1).mean() + 1e-9)
        for each in (relevance, centroid_scores(space.documents, merged))
    )
    scores = np.where((final != merged)[:, None], by_label, by_centre)
    return Partition(final, Rule(scores, overlaps(relevance, merged)), notes)


def label_relevance(space: CoEmbedding, groups: Indices, funnels: Sequence[Funnel]) -> Matrix:
    """Documents × clusters: the cosine with the label, or with the centre if it is no phrase."""
    anchors = membership(groups) @ unit_rows(space.documents)
    for group, funnel in enumerate(funnels):
        if funnel.chosen:
            anchors[group] = space.phrases[funnel.chosen[0]]
    return cosine(space.documents, anchors)


def merge_like_labels(groups: Indices, funnels: Sequence[Funnel], label_data: LabelData) -> Indices:
    """Clusters whose labels are the same, or nearly the same words, join the largest of them.

    A label is not like its own negation.
    """
    from scipy.sparse.csgraph import connected_components

    labels = np.array([funnel.label.casefold() for funnel in funnels])
    alike = labels == labels[:, None]
    phrased = [group for group, funnel in enumerate(funnels) if funnel.chosen]
    words = label_data.candidates.vectors.words[[funnels[group].chosen[0] for group in phrased]]
    alike[np.ix_(phrased, phrased)] |= cosine(words, words) >= _ALIKE
    negated = are_negated(labels.tolist(), label_data.vectoriser.language)
    alike &= negated == negated[:, None]
    _, family = connected_components(alike, directed=False)
    return ((family == family[:, None]) * np.bincount(groups)).argmax(axis=1)[groups]


def overlaps(relevance: Matrix, groups: Indices) -> dict[int, tuple[int, ...]]:
    """A document also joins a cluster if it is as near its label as any member is (Eq. 17)."""
    is_member = groups[:, None] == np.arange(relevance.shape[1])
    thresholds = np.where(is_member, relevance, -np.inf).max(axis=0)
    joins = (relevance >= thresholds) & ~is_member & is_member.any(axis=0)
    return {
        document: tuple(np.flatnonzero(joins[document]).tolist())
        for document in np.flatnonzero(joins.any(axis=1)).tolist()
    }


def dissolve_small(relevance: Matrix, groups: Indices, copies: Indices) -> Indices:
    """The documents of a trivial cluster go to their best other one, unless most are that small."""
    rows = np.bincount(groups, copies, minlength=relevance.shape[1])
    stays = rows >= _FEWEST_ROWS
    if stays.sum() < max(2, np.count_nonzero(rows) / 2):
        return groups
    return dissolved(groups, np.flatnonzero(~stays), relevance)


def dissolved_note(count: int) -> tuple[str, ...]:
    clusters = "One cluster was" if count == 1 else f"{count} clusters were"
    text = f"{clusters} dissolved into the others for having fewer than {_FEWEST_ROWS} documents."
    return (text,) if count else ()


def reallocate(relevance: Matrix, groups: Indices) -> Indices:
    """Each cluster's least relevant tenth goes to whichever label is nearest."""
    alive = np.unique(groups)
    nearest = alive[relevance[:, alive].argmax(axis=1)]
    moved = groups.copy()
    for group in alive:
        members = np.flatnonzero(groups == group)
        order = np.argsort(relevance[members, group], kind="stable")
        doubtful = members[order[: int(_DOUBTFUL_SHARE * len(members))]]
        moved[doubtful] = nearest[doubtful]
    return moved
