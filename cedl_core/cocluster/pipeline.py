"""Genetic co-clustering in order: the table, the choice of k, the search, labels and placement."""

from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from cedl_core.arrays import Indices, dissolved
from cedl_core.assignment.placement import Rule
from cedl_core.clustering import Clustering
from cedl_core.cocluster.evolution import (
    EVOLVING,
    Breeding,
    Checkpoint,
    Curves,
    Evolution,
    Interim,
    breeding_for,
)
from cedl_core.cocluster.fitness import Blocks, excess
from cedl_core.cocluster.local_search import excesses, search_all
from cedl_core.cocluster.published import search_in_turn
from cedl_core.cocluster.table import Cells, LexicalTable, lexical_table, table_settings
from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.support import place_under_labels
from cedl_core.preparation import Prepared
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.settings import Settings

_MOST_COPIES = 3
"""A much repeated text must not label a co-cluster that the search found among the others."""
CHOOSING = "Choosing the number of co-clusters"
_TRIED = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 65, 80)
_BRIEF_SEARCH = Breeding(
    population=6, crossover=0.6, mutation=0.1, tournament=2, generations=4, patience=2,
    epsilon=1e-3, direction="documents",
)  # fmt: skip
_TRIED_PAST_THE_BEST = 5


@dataclass(frozen=True, eq=False)
class Outcome:
    blocks: Blocks
    curves: Curves
    unfinished: bool = False
    """Some search was still improving at its last generation."""
    stopped: bool = False


def cluster(prepared: Prepared, interim: Interim | None = None) -> Clustering:
    """With the last `Step.detail` of a cancelled run, the result is that run's best so far.

    The next run with the same settings and cache then goes on from there.
    """
    settings, features = prepared.settings, prepared.features
    stage = prepared.stage.then("Building the lexical table", *table_settings(settings))
    table = stage.get(lambda: lexical_table(features, settings))
    cells = Cells(table.cells)
    validity: dict[int, float] = {}
    if prepared.offer_ks or not settings.k:
        choosing = stage.then(CHOOSING, settings.seed)
        validity = choosing.get(lambda: validity_by_k(cells, settings.seed, stage.progress))
    k = settings.k or islands(table.cells) or suggested(validity)[0]
    how = breeding_for(settings, table.cells, k)
    searching = stage.then(EVOLVING, k, how, settings.overlap, settings.seed)
    stop = searching.then("Stopped").key
    if interim:
        stage.cache.put(stop, interim.checkpoint)
        best = without_empty(cells, interim.best_so_far())
        outcome = Outcome(best, interim.curves, stopped=True)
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
    data = prepared.label_data.of(table.documents)
    data = replace(data, copies=np.minimum(data.copies, _MOST_COPIES))
    numbers, groups = np.unique(blocks.documents, return_inverse=True)
    funnels = label_clusters(data, groups, prepared.settings)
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


def search(
    table: csr_array,
    k: int,
    how: Breeding,
    settings: Settings,
    progress: Progress = silent,
    resume_from: Checkpoint | None = None,
) -> Outcome:
    """At most k co-clusters, none with an empty block."""
    cells, k = Cells(table), min(k, *table.shape)
    evolution = Evolution(how, np.random.default_rng(settings.seed), progress, resume_from)
    if settings.as_published or k == 1:
        blocks = search_in_turn(cells, k, settings.overlap, evolution)
    else:
        blocks = search_all(cells, k, evolution)
    return Outcome(without_empty(cells, blocks), evolution.curves, evolution.unfinished)


def without_empty(cells: Cells, blocks: Blocks) -> Blocks:
    """The documents and words of an empty block join the co-cluster that suits them best."""
    filled = blocks.table(cells.by_document).diagonal() > 0
    if not filled.any():
        return Blocks(np.zeros_like(blocks.documents), np.zeros_like(blocks.words))

    def reassigned(own: np.ndarray, table: csr_array, other: np.ndarray) -> np.ndarray:
        scores = excesses(table, other[None], blocks.count)[:, 0]
        return dissolved(own, np.flatnonzero(~filled), scores)

    kept = set(np.flatnonzero(filled).tolist())
    return Blocks(
        reassigned(blocks.documents, cells.by_document, blocks.words),
        reassigned(blocks.words, cells.by_word, blocks.documents),
        blocks.also_in
        and {row: tuple(sorted(kept & set(each))) for row, each in blocks.also_in.items()},
    )


def validity_by_k(cells: Cells, seed: int, progress: Progress) -> dict[int, float]:
    """The diagonal's excess share, less what the same search finds once the words are shuffled.

    τ_b itself falls as k rises, so it would always choose 2; and a sparse table yields blocks by
    chance, the more so the more groups there are.
    """
    shuffled, scores = _shuffled(cells, seed), dict[int, float]()
    for place, k in enumerate(k for k in _TRIED if k <= min(cells.by_document.shape)):
        progress(Step(CHOOSING, place / len(_TRIED)))
        scores[k] = _diagonal_excess(cells, k, seed) - _diagonal_excess(shuffled, k, seed)
        if place - _TRIED.index(suggested(scores)[0]) >= _TRIED_PAST_THE_BEST:
            break
    return scores


def suggested(scores: dict[int, float]) -> list[int]:
    """The best k, then the best below it and the best well above it."""
    ranked = sorted(scores, key=lambda k: -round(scores[k], 6))
    if not ranked:
        return [1]
    broader = [k for k in ranked if k < ranked[0]]
    finer = [k for k in ranked if k >= 1.5 * ranked[0]]
    return [ranked[0], *broader[:1], *finer[:1]]


def islands(table: csr_array) -> int | None:
    """How many sets of documents share no word with the others, if the table falls apart so.

    One-word answers do. Shuffling them changes nothing, so the index cannot choose.
    """
    count, island = connected_components(block_array([[None, table], [table.T, None]]))
    largest = np.bincount(island[: table.shape[0]]).max()
    return min(count, _TRIED[-1]) if 2 * largest <= table.shape[0] else None


def _diagonal_excess(cells: Cells, k: int, seed: int) -> float:
    blocks = search_all(cells, k, Evolution(_BRIEF_SEARCH, np.random.default_rng(seed)))
    return float(excess(blocks.table(cells.by_document)).trace())


def _shuffled(cells: Cells, seed: int) -> Cells:
    """Documents as long and words as widespread, but nothing to link them."""
    table = cells.by_document.tocoo()
    columns = np.random.default_rng(seed).permutation(table.col)
    return Cells(csr_array((table.data, (table.row, columns)), shape=table.shape))
