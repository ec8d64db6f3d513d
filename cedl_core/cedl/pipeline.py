"""The five stages, in order."""

from dataclasses import replace

import numpy as np

from cedl_core.arrays import Indices, Matrix, renumbered
from cedl_core.assignment.placement import Placed, Rule, landmark_groups, place_documents
from cedl_core.cedl.coembedding import CoEmbedding, EmbeddingStage, embedding_stage
from cedl_core.cedl.hierarchy import Hierarchy
from cedl_core.cedl.labels import choose_labels, closeness_scores
from cedl_core.cedl.partition.cluster_count import (
    FINE_COUNTS,
    FOR_ENCODINGS,
    FOR_LSA,
    CountScores,
    score_counts,
)
from cedl_core.cedl.partition.refinement import SearchData
from cedl_core.cedl.partition.search import fine_counts, overclustering
from cedl_core.cedl.partition.seeding import (
    anchor_seeds,
    kept_to_themes,
    seed_labels,
    seeded_partition,
    unmatched_seeds,
)
from cedl_core.cedl.partition.small_topics import (
    FINEST,
    groups_of_copies,
    offers_finest,
    partition_around,
    repeated_texts,
    with_marked_topics,
)
from cedl_core.cedl.trace import CedlTrace
from cedl_core.cedl.verification import Partition, dissolve_small, dissolved_note, verify
from cedl_core.clustering import Clustering
from cedl_core.kmeans import centroid_scores, k_means
from cedl_core.labelling.clusters import distinctly_labelled, to_clusters
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel
from cedl_core.preparation import Prepared
from cedl_core.settings import Settings


def cluster(prepared: Prepared) -> Clustering:
    settings, features = prepared.settings, prepared.features
    idle = unmatched_seeds(features, settings.seeds)
    settings = replace(settings, seeds=tuple(each for each in settings.seeds if each not in idle))
    prepared = replace(prepared, settings=settings) if idle else prepared
    notes = tuple(f"No document is about “{each.phrase}”, so it got no cluster." for each in idle)
    levels = cluster_counts(prepared).levels if prepared.offer_ks or not settings.k else []
    levels = [level + len(repeated_texts(prepared)) for level in levels]
    levels += [FINEST] * (bool(levels) and offers_finest(features))
    k = max(settings.k or levels[0], len(settings.seeds))
    space = embedding_stage(prepared, k, max(fine_counts(k)[-1], _finest_count(prepared)))
    stage = space.stage.then(
        "Finding clusters", k, settings.seed, settings.seeds, prepared.restarts
    )
    found = stage.get(lambda: _partition(prepared, space, k))

    label_data = prepared.label_data
    embedding = _view(space, settings, overclustering(k).ample)
    labelling = stage.then("Choosing labels", settings.a, settings.m_star)
    funnels = labelling.get(lambda: _funnels(prepared, embedding, found.groups, label_data))
    if settings.as_published and not settings.seeds:
        found, stage = verify(embedding, found.groups, funnels, label_data), labelling

    placed = stage.then("Placing every document").get(lambda: _place(prepared, found))
    by_number = dict(enumerate(funnels[origin] for origin in placed.origins))
    nearest = _phrase_clusters(embedding, found.groups, placed.origins)
    subtopics: dict[int, tuple[str, ...]] = {}
    if settings.depth > 1:
        subtopics = labelling.then("Splitting clusters", settings.depth).get(
            lambda: _subtopics(prepared, placed, list(by_number.values()), label_data)
        )
    clustering = placed.clustering(
        to_clusters(list(by_number.values()), label_data),
        subtopics=subtopics,
        # Whoever left k open expects no particular number of clusters.
        notes=notes + (found.notes if settings.k or settings.as_published else ()),
        resolved=_resolved(space, k),
        other_ks=tuple(sorted(set(levels) - {k})),
        trace=CedlTrace(
            prepared.candidates, space.sharpening, space.embedding.eigenvalues, by_number, nearest
        ),
    )
    return replace(clustering, model=None) if prepared.supplied.has_matrices else clustering


def trace_of(prepared: Prepared, clustering: Clustering) -> CedlTrace:
    """Stages 1, 3 and 4 for clusters that are given, as those of a saved study are."""
    features, k = prepared.features, len(clustering.clusters)
    space = embedding_stage(prepared, k, max(fine_counts(k)[-1], _finest_count(prepared)))
    embedding = _view(space, prepared.settings, overclustering(k).ample)
    numbers, groups = landmark_groups(features, clustering)
    label_data = prepared.label_data
    everything = np.arange(len(prepared.candidates))
    funnels = choose_labels(embedding, groups, label_data, prepared.settings, everything)
    return CedlTrace(
        prepared.candidates,
        space.sharpening,
        space.embedding.eigenvalues,
        dict(zip(numbers.tolist(), funnels, strict=True)),
        numbers[_phrase_clusters(embedding, groups, np.arange(len(numbers)))],
    )


def cluster_counts(prepared: Prepared) -> CountScores:
    """How well each k suits the corpus."""
    space = embedding_stage(prepared, None, _finest_count(prepared))
    stage = space.stage.then(
        "Choosing the number of clusters", prepared.settings.seed, prepared.max_k
    )
    encoded = prepared.features.vectoriser.encoded or prepared.supplied.embeddings is not None
    weights = FOR_ENCODINGS if encoded else FOR_LSA
    seed, documents = prepared.settings.seed, len(prepared.features.documents)
    return stage.get(
        lambda: score_counts(
            _search_data(prepared, space), seed, weights, documents, prepared.max_k
        )
    )


def _finest_count(prepared: Prepared) -> int:
    """A space needs as many dimensions as the finest cut that is made in it."""
    return fine_counts(prepared.max_k)[-1] if prepared.max_k else FINE_COUNTS[-1]


def _search_data(prepared: Prepared, space: EmbeddingStage) -> SearchData:
    features = prepared.features
    embeddings, copies = features.landmark_vectors.embeddings, features.landmark_copies
    occurrences = prepared.candidates.counts.sign()
    return SearchData(space.embedding.documents, embeddings, occurrences, copies, prepared.ridge)


def _partition(prepared: Prepared, space: EmbeddingStage, k: int) -> Partition:
    settings = prepared.settings
    if settings.seeds:
        anchors = anchor_seeds(prepared.features, settings.seeds)
        data = _search_data(prepared, space)
        groups = seeded_partition(data, anchors, k, settings.seed)
        return Partition(kept_to_themes(groups, anchors, data, settings.seeds))
    if settings.as_published:
        return _by_k_means(space.embedding.documents, k, settings.seed)
    if prepared.supplied.has_matrices:  # Refining by the texts would overrule the user's matrices.
        return _by_k_means(space.embedding.on_sphere(k).documents, k, settings.seed)
    data = _search_data(prepared, space)
    groups, rows = partition_around(
        repeated_texts(prepared), data, k, settings.seed, prepared.restarts
    )
    if k >= FINEST and offers_finest(prepared.features):
        groups = with_marked_topics(prepared.features, prepared.ridge, groups, rows)
    scores = prepared.ridge.held_out_memberships(groups)
    kept = renumbered(dissolve_small(scores, groups, rows))
    return Partition(kept, notes=dissolved_note(int(groups.max() - kept.max())))


def _by_k_means(points: Matrix, k: int, seed: int) -> Partition:
    groups = k_means(points, k, seed)
    return Partition(groups, Rule(centroid_scores(points, groups)))


def _place(prepared: Prepared, found: Partition) -> Placed:
    """Near-copies of a repeated text stay with it, and a seed's documents with their seed."""
    features = prepared.features
    fixed = groups_of_copies(repeated_texts(prepared), features, found.groups)
    anchored = anchor_seeds(features, prepared.settings.seeds) >= 0
    fixed[features.landmarks[anchored]] = found.groups[anchored]
    return place_documents(features, prepared.ridge, found.groups, found.rule, fixed)


def _view(space: EmbeddingStage, settings: Settings, dimensions: int | None = None) -> CoEmbedding:
    """The space that labels are chosen in."""
    if settings.as_published:
        return space.embedding
    return space.embedding.on_sphere(settings.l or dimensions)


def _funnels(
    prepared: Prepared, embedding: CoEmbedding, groups: Indices, label_data: LabelData
) -> list[Funnel]:
    settings, everything = prepared.settings, np.arange(len(prepared.candidates))
    funnels = choose_labels(embedding, groups, label_data, settings, everything)
    given = seed_labels(groups, prepared.features, settings.seeds)
    return distinctly_labelled(funnels, groups, label_data, given) if given else funnels


def _subtopics(
    prepared: Prepared, placed: Placed, funnels: list[Funnel], label_data: LabelData
) -> dict[int, tuple[str, ...]]:
    settings = prepared.settings
    # The view that labels the clusters has too few dimensions to see inside them.
    embedding = _view(embedding_stage(prepared, None, FINE_COUNTS[-1]), settings)
    hierarchy = Hierarchy(prepared.features, embedding, label_data, settings)
    return hierarchy.subtopics(placed.placer.fitted.assignments, funnels)


def _phrase_clusters(embedding: CoEmbedding, groups: Indices, origins: Indices) -> Indices:
    closeness = closeness_scores(embedding, groups)[:, origins]
    return (closeness / np.bincount(groups)[origins]).argmax(axis=1)


def _resolved(space: EmbeddingStage, k: int) -> dict[str, float]:
    h1, h2 = space.shares
    m, l = space.embedding.phrases.shape
    return {"k": k, "h1": h1, "h2": h2, "m": m, "l": l}
