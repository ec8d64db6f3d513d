"""Table, search, placement and labels, in order."""

from dataclasses import asdict, replace

import numpy as np

from cedl_core.arrays import Indices, dense, membership
from cedl_core.assignment.placement import Rule
from cedl_core.cache import Stage
from cedl_core.clustering import Clustering
from cedl_core.cocluster.evolution import EVOLVING, Breeding, Interim, breeding_for
from cedl_core.cocluster.fitness import Blocks
from cedl_core.cocluster.local_search import excesses
from cedl_core.cocluster.search import (
    CHOOSING,
    Outcome,
    islands,
    search,
    stopped_at,
    suggested,
    validity_by_k,
)
from cedl_core.cocluster.table import Cells, LexicalTable, lexical_table, table_settings
from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.labelling.scoring import score_phrases
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.support import place_under_labels
from cedl_core.preparation import Prepared
from cedl_core.settings import Settings

_MOST_COPIES = 3
"""A much repeated text must not label a co-cluster that the search found among the others."""
_WITHOUT_OWN_WORDS = 0.3
"""The confidence in a phrase that has none of its co-cluster's words."""


def cluster(prepared: Prepared, interim: Interim | None = None) -> Clustering:
    """With the last `Step.detail` of a cancelled run, the result is that run's best so far.

    The next run with the same settings and cache then goes on from there.
    """
    settings, features = prepared.settings, prepared.features
    stage = prepared.stage.then("Building the lexical table", *table_settings(settings))
    table = stage.get(lambda: lexical_table(features, settings))
    validity = _validity(stage, table, settings) if prepared.offer_ks or not settings.k else {}
    k = settings.k or islands(table.cells) or suggested(validity)[0]
    how = breeding_for(settings, table.cells, k)
    searching = stage.then(EVOLVING, k, how, settings.overlap, settings.seed)
    stop = searching.then("Stopped").key
    if interim:
        stage.cache.put(stop, interim.checkpoint)
        outcome = stopped_at(table.cells, interim)
    else:
        outcome = searching.get(
            lambda: search(table.cells, k, how, settings, stage.progress, stage.cache.find(stop))
        )

    groups, rule = _rule(len(features.landmarks), table, outcome.blocks)
    labels = _labels(prepared, table, outcome.blocks)
    placed, clusters, notes = place_under_labels(
        features, prepared.ridge, prepared.label_data, settings, groups, labels, rule
    )
    numbers = np.zeros(max(outcome.blocks.count, placed.origins.max() + 1), np.int64)
    numbers[placed.origins] = np.arange(len(placed.origins))
    blocks = Blocks(numbers[outcome.blocks.documents], numbers[outcome.blocks.words])
    found = len(labels)
    resolved = {**table.filters, **asdict(how), "k": settings.k or found}
    if outcome.stopped:
        resolved |= {"k": k, "stopped_at": outcome.curves.generations}
    return placed.clustering(
        clusters,
        notes=_notes(outcome, how, found, k) + notes,
        resolved=resolved,
        other_ks=tuple(sorted(set(suggested(validity)) - {1, k, found})),
        trace=GeneticTrace(table, blocks, outcome.curves, validity, outcome.stopped),
    )


def _validity(stage: Stage, table: LexicalTable, settings: Settings) -> dict[int, float]:
    return stage.then(CHOOSING, settings.seed).get(
        lambda: validity_by_k(Cells(table.cells), settings.seed, stage.progress)
    )


def _rule(landmarks: int, table: LexicalTable, blocks: Blocks) -> tuple[Indices, Rule]:
    """The table's rows keep their co-clusters, scored by how far they overuse each one's words."""
    groups = np.full(landmarks, -1)
    groups[table.documents] = blocks.documents
    scores = np.zeros((len(groups), blocks.count))
    scores[table.documents] = excesses(table.cells, blocks.words[None], blocks.count)[:, 0]
    scores[table.documents] /= table.cells.sum(axis=1)[:, None]
    also_in = blocks.also_in and {
        int(table.documents[row]): further for row, further in blocks.also_in.items()
    }
    return groups, Rule(scores, also_in)


def _labels(prepared: Prepared, table: LexicalTable, blocks: Blocks) -> dict[int, str]:
    """Each co-cluster's label, with more confidence in a phrase that is made of its own words."""
    data = prepared.label_data.of(table.documents)
    data = replace(data, copies=np.minimum(data.copies, _MOST_COPIES))
    numbers, groups = np.unique(blocks.documents, return_inverse=True)
    words = data.candidates.vectors.counts.sign()
    own = dense(words[:, table.words] @ membership(blocks.words, blocks.count)[numbers].T)
    share = own / words.sum(axis=1).clip(1)[:, None]
    scores = score_phrases(
        data, groups, confidence=_WITHOUT_OWN_WORDS + (1 - _WITHOUT_OWN_WORDS) * share
    )
    # Flatter scores leave more final candidates, so that a broad co-cluster can have a pair.
    scores = replace(scores, closeness=scores.closeness**0.5)
    funnels = label_clusters(data, groups, prepared.settings, scores)
    return dict(zip(numbers.tolist(), (funnel.label for funnel in funnels), strict=True))


def _notes(outcome: Outcome, how: Breeding, found: int, k: int) -> tuple[str, ...]:
    if outcome.stopped:
        short = f", with {found} of its {k} co-clusters" * (found < k)
        when = f"generation {outcome.curves.generations:,}{short}"
        return (f"The search was stopped at {when}. This is its best so far.",)
    if outcome.unfinished:
        limit = f"its limit of {how.generations:,} generations"
        return (f"The search was still improving at {limit}. Raise the limit to let it finish.",)
    return ()
