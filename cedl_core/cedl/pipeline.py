"""The five stages, in order."""

from dataclasses import replace

import numpy as np

from cedl_core.arrays import Indices, renumbered
from cedl_core.assignment.placement import Settled, landmark_groups, settle
from cedl_core.cedl.coembedding import CoEmbedding
from cedl_core.cedl.hierarchy import Hierarchy, Labeller
from cedl_core.cedl.labels import closeness_scores, describe
from cedl_core.cedl.naming import name
from cedl_core.cedl.partition.cluster_count import (
    FINE_COUNTS,
    FOR_ENCODINGS,
    FOR_LSA,
    Counts,
    score_counts,
)
from cedl_core.cedl.partition.refinement import SearchData
from cedl_core.cedl.partition.search import fine_counts, overshoots
from cedl_core.cedl.partition.seeding import (
    anchor_seeds,
    named_by_seeds,
    seeded_partition,
    unfounded,
)
from cedl_core.cedl.partition.small_topics import (
    FINEST,
    groups_of_copies,
    offers_finest,
    partition_around,
    repeated_texts,
    with_marked_topics,
)
from cedl_core.cedl.space import Space, space_for
from cedl_core.cedl.trace import CedlTrace
from cedl_core.cedl.verification import Verified, dissolve_small, dissolved_note, verify
from cedl_core.clustering import Cluster, Clustering
from cedl_core.kmeans import k_means
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel
from cedl_core.preparation import Prepared
from cedl_core.settings import Settings

_RUNNERS_UP = 8


def cluster(prepared: Prepared) -> Clustering:
    settings, features = prepared.settings, prepared.features
    idle = unfounded(features, settings.seeds)
    settings = replace(settings, seeds=tuple(each for each in settings.seeds if each not in idle))
    prepared = replace(prepared, settings=settings) if idle else prepared
    notes = tuple(f"No document is about “{each.phrase}”, so it got no cluster." for each in idle)
    levels = cluster_counts(prepared).levels if prepared.offer_ks or not settings.k else []
    levels = [level + len(repeated_texts(prepared)) for level in levels]
    levels += [FINEST] * (bool(levels) and offers_finest(features))
    k = max(settings.k or levels[0], len(settings.seeds))
    space = space_for(prepared, k, max(fine_counts(k)[-1], _finest_count(prepared)))
    stage = space.stage.then("Finding clusters", k, settings.seed, settings.seeds, prepared.few)
    found = stage.get(lambda: _partition(prepared, space, k))

    label_data = prepared.label_data
    embedding = _view(space, settings, overshoots(k).ample)
    labelling = stage.then("Choosing labels", settings.a, settings.m_star)
    funnels = labelling.get(lambda: _funnels(prepared, embedding, found.groups, label_data))
    if settings.as_published and not settings.seeds:
        found, stage = verify(embedding, found.groups, funnels, label_data), labelling

    settled = stage.then("Placing every document").get(lambda: _settle(prepared, found))
    by_number = dict(enumerate(funnels[origin] for origin in settled.origins))
    nearest = _phrase_clusters(embedding, found.groups, settled.origins)
    subtopics: dict[int, tuple[str, ...]] = {}
    if settings.depth > 1:
        subtopics = labelling.then("Splitting clusters", settings.depth).get(
            lambda: _subtopics(prepared, settled, list(by_number.values()), label_data)
        )
    clustering = settled.clustering(
        [_described(number, funnel, label_data) for number, funnel in by_number.items()],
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
    space = space_for(prepared, k, max(fine_counts(k)[-1], _finest_count(prepared)))
    embedding = _view(space, prepared.settings, overshoots(k).ample)
    numbers, groups = landmark_groups(features, clustering)
    label_data = prepared.label_data
    everything = np.arange(len(prepared.candidates))
    funnels = _labeller(prepared.settings)(
        embedding, groups, label_data, prepared.settings, everything
    )
    return CedlTrace(
        prepared.candidates,
        space.sharpening,
        space.embedding.eigenvalues,
        dict(zip(numbers.tolist(), funnels, strict=True)),
        numbers[_phrase_clusters(embedding, groups, np.arange(len(numbers)))],
    )


def cluster_counts(prepared: Prepared) -> Counts:
    """How well each k suits the corpus."""
    space = space_for(prepared, None, _finest_count(prepared))
    stage = space.stage.then(
        "Choosing the number of clusters", prepared.settings.seed, prepared.few
    )
    encoded = prepared.features.vectoriser.encoded or prepared.supplied.embeddings is not None
    weights = FOR_ENCODINGS if encoded else FOR_LSA
    seed, documents = prepared.settings.seed, len(prepared.features.documents)
    return stage.get(
        lambda: score_counts(_search_data(prepared, space), seed, weights, documents, prepared.few)
    )


def _finest_count(prepared: Prepared) -> int:
    """A space needs as many dimensions as the finest cut that is made in it."""
    return fine_counts(prepared.few)[-1] if prepared.few else FINE_COUNTS[-1]


def _search_data(prepared: Prepared, space: Space) -> SearchData:
    features = prepared.features
    embeddings, copies = features.landmark_vectors.embeddings, features.landmark_copies
    occurrences = prepared.candidates.counts.sign()
    return SearchData(space.embedding.documents, embeddings, occurrences, copies, prepared.ridge)


def _partition(prepared: Prepared, space: Space, k: int) -> Verified:
    settings, places = prepared.settings, space.embedding.documents
    if settings.seeds:
        anchors = anchor_seeds(prepared.features, settings.seeds)
        return Verified(seeded_partition(_search_data(prepared, space), anchors, k, settings.seed))
    if settings.as_published:
        return Verified(k_means(places, k, settings.seed))
    if prepared.supplied.has_matrices:  # Refining by the texts would overrule the user's matrices.
        return Verified(k_means(space.embedding.on_sphere(k).documents, k, settings.seed))
    data = _search_data(prepared, space)
    groups, rows = partition_around(
        repeated_texts(prepared), data, k, settings.seed, once=bool(prepared.few)
    )
    if k >= FINEST and offers_finest(prepared.features):
        groups = with_marked_topics(prepared.features, prepared.ridge, groups, rows)
    scores = prepared.ridge.held_out(groups)
    kept = renumbered(dissolve_small(scores, groups, rows))
    return Verified(kept, notes=dissolved_note(int(groups.max() - kept.max())))


def _settle(prepared: Prepared, found: Verified) -> Settled:
    settings, features = prepared.settings, prepared.features
    copies = groups_of_copies(repeated_texts(prepared), features, found.groups)
    firm = settings.as_published or bool(settings.seeds) or prepared.supplied.has_matrices
    return settle(features, prepared.ridge, found.groups, found.also_in, copies, firm)


def _view(space: Space, settings: Settings, dimensions: int | None = None) -> CoEmbedding:
    """The space that labels are chosen in."""
    if settings.as_published:
        return space.embedding
    return space.embedding.on_sphere(settings.l or dimensions)


def _labeller(settings: Settings) -> Labeller:
    return describe if settings.as_published else name


def _funnels(
    prepared: Prepared, embedding: CoEmbedding, groups: Indices, label_data: LabelData
) -> list[Funnel]:
    settings, everything = prepared.settings, np.arange(len(prepared.candidates))
    funnels = _labeller(settings)(embedding, groups, label_data, settings, everything)
    return named_by_seeds(funnels, groups, prepared.features, settings.seeds, label_data)


def _subtopics(
    prepared: Prepared, settled: Settled, funnels: list[Funnel], label_data: LabelData
) -> dict[int, tuple[str, ...]]:
    settings = prepared.settings
    # The view that labels the clusters has too few dimensions to see inside them.
    embedding = _view(space_for(prepared, None, FINE_COUNTS[-1]), settings)
    hierarchy = Hierarchy(prepared.features, embedding, label_data, settings, _labeller(settings))
    return hierarchy.subtopics(settled.placer.fitted.assignments, funnels)


def _described(number: int, funnel: Funnel, label_data: LabelData) -> Cluster:
    ranked = dict.fromkeys(
        funnel.text(each, label_data.texts) for each in [*funnel.final, *funnel.top]
    )
    others = [text for text in ranked if text != funnel.label]
    return Cluster(number, funnel.label, funnel.phrases, tuple(others[:_RUNNERS_UP]))


def _phrase_clusters(embedding: CoEmbedding, groups: Indices, origins: Indices) -> Indices:
    closeness = closeness_scores(embedding, groups)[:, origins]
    return (closeness / np.bincount(groups)[origins]).argmax(axis=1)


def _resolved(space: Space, k: int) -> dict[str, float]:
    h1, h2 = space.shares
    m, l = space.embedding.phrases.shape
    return {"k": k, "h1": h1, "h2": h2, "m": m, "l": l}
