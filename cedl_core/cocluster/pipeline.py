"""Table, search, placement and labels, in order."""

from dataclasses import asdict

import numpy as np

from cedl_core.arrays import Indices, membership, unit_rows
from cedl_core.assignment.placement import Settled, settle
from cedl_core.cache import Stage
from cedl_core.clustering import Clustering
from cedl_core.cocluster.evolution import EVOLVING, Interim
from cedl_core.cocluster.fitness import Blocks
from cedl_core.cocluster.group_count import CHOOSING, islands, suggested, validity_by_k
from cedl_core.cocluster.labels import name_clusters
from cedl_core.cocluster.local_search import excesses
from cedl_core.cocluster.operators import Breeding, breeding_for
from cedl_core.cocluster.search import Outcome, search, stopped_at
from cedl_core.cocluster.table import Cells, LexicalTable, lexical_table, table_settings, weighted
from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.preparation import Prepared
from cedl_core.settings import Settings
from cedl_core.text.features import Features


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

    settled = _placed(prepared, table, outcome.blocks)
    numbers = np.zeros(outcome.blocks.count, np.int64)
    numbers[settled.origins] = np.arange(len(settled.origins))
    blocks = Blocks(numbers[outcome.blocks.documents], numbers[outcome.blocks.words])
    word_groups = np.full(len(features.vectoriser.vocabulary.lemmas), -1)
    word_groups[table.words] = blocks.words
    groups = settled.placer.fitted.assignments[features.landmarks]
    resolved = {**table.filters, **asdict(how), "k": settings.k or blocks.count}
    if outcome.stopped:
        resolved |= {"k": k, "stopped_at": outcome.curves.generations}
    return settled.clustering(
        name_clusters(prepared, groups, word_groups),
        notes=_notes(outcome, how, blocks.count, k),
        resolved=resolved,
        other_ks=tuple(sorted(set(suggested(validity)) - {1, k, blocks.count})),
        trace=GeneticTrace(table, blocks, outcome.curves, validity, outcome.stopped),
    )


def _validity(stage: Stage, table: LexicalTable, settings: Settings) -> dict[int, float]:
    return stage.then(CHOOSING, settings.seed).get(
        lambda: validity_by_k(Cells(table.cells), settings.seed, stage.progress)
    )


def _placed(prepared: Prepared, table: LexicalTable, blocks: Blocks) -> Settled:
    features, found = prepared.features, blocks.documents
    # A landmark whose words were all filtered out joins the co-cluster nearest in meaning.
    embeddings = features.landmark_vectors.embeddings
    nearness = embeddings @ unit_rows(membership(found) @ embeddings[table.documents]).T
    groups = np.where(np.bincount(found) > 0, nearness, -np.inf).argmax(axis=1)
    groups[table.documents] = found
    also_in = blocks.also_in and {
        int(table.documents[row]): further for row, further in blocks.also_in.items()
    }
    others = _by_word_groups(features, table, blocks)
    return settle(features, prepared.ridge, groups, also_in, others)


def _by_word_groups(features: Features, table: LexicalTable, blocks: Blocks) -> Indices:
    """Each document's co-cluster by the rule of the local search, or -1 with no word in it."""
    idf = features.vectoriser.vocabulary.idf[table.words]
    cells = weighted(features.vectors.counts[:, table.words], str(table.filters["weighting"]), idf)
    suits = excesses(cells, blocks.words[None], blocks.count)[:, 0]
    best = np.where(np.bincount(blocks.words) > 0, suits, -np.inf).argmax(axis=1)
    return np.where(np.diff(cells.indptr) > 0, best, -1)


def _notes(outcome: Outcome, how: Breeding, found: int, k: int) -> tuple[str, ...]:
    if outcome.stopped:
        short = f", with {found} of its {k} co-clusters" * (found < k)
        when = f"generation {outcome.curves.generations:,}{short}"
        return (f"The search was stopped at {when}. This is its best so far.",)
    if outcome.unfinished:
        limit = f"its limit of {how.generations:,} generations"
        return (f"The search was still improving at {limit}. Raise the limit to let it finish.",)
    return ()
