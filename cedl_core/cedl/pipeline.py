"""The five stages, in order."""

from dataclasses import replace

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.assignment.placement import Placed, Rule, landmark_groups, place_documents
from cedl_core.cedl.coembedding import CoEmbedding, EmbeddingStage, embedding_stage
from cedl_core.cedl.hierarchy import Hierarchy
from cedl_core.cedl.labels import choose_labels, closeness_scores
from cedl_core.cedl.partition import Partition, seeding, small_topics
from cedl_core.cedl.partition.cluster_count import FINE_COUNTS, finest_count, good_counts
from cedl_core.cedl.partition.objective import SearchData
from cedl_core.cedl.partition.search import fine_counts, overclustering
from cedl_core.cedl.trace import CedlTrace
from cedl_core.cedl.verification import verify
from cedl_core.clustering import Clustering
from cedl_core.kmeans import centroid_scores, k_means
from cedl_core.labelling.clusters import distinctly_labelled, to_clusters
from cedl_core.labelling.funnel import Funnel
from cedl_core.preparation import Prepared
from cedl_core.settings import Settings


def cluster(prepared: Prepared) -> Clustering:
    prepared, notes = _without_unmatched_seeds(prepared)
    settings, label_data = prepared.settings, prepared.label_data
    counts = good_counts(prepared) if prepared.offer_ks or not settings.k else []
    k = max(settings.k or counts[0], len(settings.seeds))

    # Stage 1: documents and phrases in one space.
    embedded, view = _embed(prepared, k)
    # Stage 2: clusters of landmarks.
    asked = k, settings.seed, settings.seeds, prepared.restarts
    stage = embedded.stage.then("Finding clusters", *asked)
    found = stage.get(lambda: _partition(prepared, embedded.embedding, k))
    # Stages 3 and 4: each cluster's topic phrases, and its label.
    labelling = stage.then("Choosing labels", settings.a, settings.m_star)
    funnels = labelling.get(lambda: _funnels(prepared, view, found.groups))
    # Stage 5: verification. The default preset has refined and dissolved clusters in stage 2.
    if settings.as_published and not settings.seeds:
        found, stage = verify(view, found.groups, funnels, label_data), labelling

    placed = stage.then("Placing every document").get(lambda: _place(prepared, found))
    funnels = [funnels[origin] for origin in placed.origins]
    subtopics: dict[int, tuple[str, ...]] = {}
    if settings.depth > 1:
        stage = labelling.then("Splitting clusters", settings.depth)
        subtopics = stage.get(lambda: _hierarchy(prepared).subtopics(placed, funnels))
    nearest = _phrase_clusters(view, found.groups, placed.origins)
    m, l = embedded.embedding.phrases.shape
    clustering = placed.clustering(
        to_clusters(funnels, label_data),
        subtopics=subtopics,
        # Whoever left k open expects no particular number of clusters.
        notes=notes + (found.notes if settings.k or settings.as_published else ()),
        resolved={"k": k, **embedded.shares, "m": m, "l": l},
        other_ks=tuple(sorted(set(counts) - {k})),
        trace=_trace(prepared, embedded, dict(enumerate(funnels)), nearest),
    )
    return replace(clustering, model=None) if prepared.supplied.has_matrices else clustering


def trace_of(prepared: Prepared, clustering: Clustering) -> CedlTrace:
    """Stages 1, 3 and 4 for clusters that are given, as those of a saved study are."""
    embedded, view = _embed(prepared, len(clustering.clusters))
    numbers, groups = landmark_groups(prepared.features, clustering)
    everything = np.arange(len(prepared.candidates))
    funnels = choose_labels(view, groups, prepared.label_data, prepared.settings, everything)
    nearest = numbers[_phrase_clusters(view, groups, np.arange(len(numbers)))]
    return _trace(prepared, embedded, dict(zip(numbers.tolist(), funnels, strict=True)), nearest)


def _without_unmatched_seeds(prepared: Prepared) -> tuple[Prepared, tuple[str, ...]]:
    idle = seeding.unmatched_seeds(prepared.features, prepared.settings.seeds)
    seeds = tuple(each for each in prepared.settings.seeds if each not in idle)
    notes = tuple(f"No document is about “{each.phrase}”, so it got no cluster." for each in idle)
    return replace(prepared, settings=replace(prepared.settings, seeds=seeds)), notes


def _embed(prepared: Prepared, k: int) -> tuple[EmbeddingStage, CoEmbedding]:
    """Stage 1, and the view of it that labels are chosen in."""
    embedded = embedding_stage(prepared, k, max(fine_counts(k)[-1], finest_count(prepared)))
    return embedded, _view(embedded, prepared.settings, overclustering(k).ample)


def _view(
    embedded: EmbeddingStage, settings: Settings, dimensions: int | None = None
) -> CoEmbedding:
    if settings.as_published:
        return embedded.embedding
    return embedded.embedding.on_sphere(settings.l or dimensions)


def _partition(prepared: Prepared, embedding: CoEmbedding, k: int) -> Partition:
    settings = prepared.settings
    if settings.seeds:
        anchors = seeding.anchor_seeds(prepared.features, settings.seeds)
        data = SearchData.of(prepared, embedding.documents)
        groups = seeding.seeded_partition(data, anchors, k, settings.seed)
        groups = seeding.kept_to_themes(groups, anchors, data, settings.seeds)
        note = "Documents near a seed, but not on its theme, got a further cluster."
        return Partition(groups, notes=(note,) * int(groups.max() >= k))
    # Refining by the texts would overrule matrices that the user supplied.
    if settings.as_published or prepared.supplied.has_matrices:
        points = (embedding if settings.as_published else embedding.on_sphere(k)).documents
        groups = k_means(points, k, settings.seed)
        return Partition(groups, Rule(centroid_scores(points, groups)))
    data = SearchData.of(prepared, embedding.documents)
    return small_topics.partition_with_small_topics(prepared, data, k)


def _funnels(prepared: Prepared, embedding: CoEmbedding, groups: Indices) -> list[Funnel]:
    settings, everything = prepared.settings, np.arange(len(prepared.candidates))
    funnels = choose_labels(embedding, groups, prepared.label_data, settings, everything)
    given = seeding.seed_labels(groups, prepared.features, settings.seeds)
    return distinctly_labelled(funnels, groups, prepared.label_data, given) if given else funnels


def _place(prepared: Prepared, found: Partition) -> Placed:
    """Near-copies of a repeated text stay with it, and a seed's documents with their seed."""
    features, seeds = prepared.features, prepared.settings.seeds
    fixed = small_topics.groups_of_copies(prepared, found.groups)
    examples = features.documents.find([text for seed in seeds for text in seed.examples])
    is_example = np.isin(features.landmarks, examples)
    fixed[features.landmarks[is_example]] = found.groups[is_example]
    anchored = seeding.anchor_seeds(features, seeds) >= 0
    return place_documents(features, prepared.ridge, found.groups, found.rule, fixed, anchored)


def _hierarchy(prepared: Prepared) -> Hierarchy:
    # The view that labels the clusters has too few dimensions to see inside them.
    embedding = _view(embedding_stage(prepared, None, FINE_COUNTS[-1]), prepared.settings)
    return Hierarchy(prepared.features, embedding, prepared.label_data, prepared.settings)


def _phrase_clusters(embedding: CoEmbedding, groups: Indices, origins: Indices) -> Indices:
    closeness = closeness_scores(embedding, groups)[:, origins]
    return (closeness / np.bincount(groups)[origins]).argmax(axis=1)


def _trace(
    prepared: Prepared, embedded: EmbeddingStage, funnels: dict[int, Funnel], nearest: Indices
) -> CedlTrace:
    eigenvalues = embedded.embedding.eigenvalues
    return CedlTrace(prepared.candidates, embedded.sharpening, eigenvalues, funnels, nearest)
