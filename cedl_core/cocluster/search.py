"""From a table to its co-clusters, by either preset, and the choice of their number."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from cedl_core.cocluster.evolution import Breeding, Checkpoint, Curves, Interim, Log
from cedl_core.cocluster.fitness import Blocks, excess
from cedl_core.cocluster.local_search import excesses, search_all
from cedl_core.cocluster.published import search_in_turn
from cedl_core.cocluster.table import Cells
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.settings import Settings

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
    chance, log = np.random.default_rng(settings.seed), Log(progress, resume_from=resume_from)
    if settings.as_published or k == 1:
        blocks = search_in_turn(cells, k, settings.overlap, how, chance, log)
    else:
        blocks = search_all(cells, k, how, chance, log)
    return Outcome(without_empty(cells, blocks), log.curves, log.unfinished)


def stopped_at(table: csr_array, interim: Interim) -> Outcome:
    return Outcome(without_empty(Cells(table), interim.best_so_far()), interim.curves, stopped=True)


def without_empty(cells: Cells, blocks: Blocks) -> Blocks:
    """The documents and words of an empty block join the co-cluster that suits them best."""
    filled = blocks.table(cells.by_document).diagonal() > 0
    if not filled.any():
        return Blocks(np.zeros_like(blocks.documents), np.zeros_like(blocks.words))

    def rehoused(own: np.ndarray, table: csr_array, other: np.ndarray) -> np.ndarray:
        suits = excesses(table, other[None], blocks.count)[:, 0]
        return np.where(filled[own], own, np.where(filled, suits, -np.inf).argmax(axis=1))

    kept = set(np.flatnonzero(filled).tolist())
    return Blocks(
        rehoused(blocks.documents, cells.by_document, blocks.words),
        rehoused(blocks.words, cells.by_word, blocks.documents),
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

    One-word answers do. Shuffling them changes nothing, so the index has no opinion.
    """
    count, island = connected_components(block_array([[None, table], [table.T, None]]))
    largest = np.bincount(island[: table.shape[0]]).max()
    return min(count, _TRIED[-1]) if 2 * largest <= table.shape[0] else None


def _diagonal_excess(cells: Cells, k: int, seed: int) -> float:
    blocks = search_all(cells, k, _BRIEF_SEARCH, np.random.default_rng(seed), Log())
    return float(excess(blocks.table(cells.by_document)).trace())


def _shuffled(cells: Cells, seed: int) -> Cells:
    """Documents as long and words as widespread, but nothing to link them."""
    table = cells.by_document.tocoo()
    columns = np.random.default_rng(seed).permutation(table.col)
    return Cells(csr_array((table.data, (table.row, columns)), shape=table.shape))
