"""From a table to its co-clusters, by either preset."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cedl_core.cocluster.evolution import Checkpoint, Curves, Interim, Log
from cedl_core.cocluster.fitness import Blocks
from cedl_core.cocluster.local_search import excesses, search_all
from cedl_core.cocluster.operators import Breeding
from cedl_core.cocluster.published import search_in_turn
from cedl_core.cocluster.table import Cells
from cedl_core.runtime.progress import Progress, silent
from cedl_core.settings import Settings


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
