"""From a table to its co-clusters, by either preset."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cedl_core.cocluster.evolution import Curves, Log
from cedl_core.cocluster.fitness import Blocks
from cedl_core.cocluster.local_search import excesses, search_all
from cedl_core.cocluster.operators import Breeding
from cedl_core.cocluster.table import Cells
from cedl_core.cocluster.taboo import as_blocks, search_in_turn
from cedl_core.progress import Progress, silent
from cedl_core.settings import Settings


@dataclass(frozen=True, eq=False)
class Outcome:
    blocks: Blocks
    also_in: dict[int, tuple[int, ...]] | None
    """The co-clusters of each row that has several. None where the preset has no rule for it."""
    curves: Curves
    stopped: bool
    unfinished: bool


def search(
    table: csr_array, k: int, how: Breeding, settings: Settings, progress: Progress = silent
) -> Outcome:
    """At most k co-clusters, none with an empty block."""
    cells, k = Cells(table), min(k, *table.shape)
    chance, also_in = np.random.default_rng(settings.seed), None
    log = Log(progress, max(k - 1, 1) if settings.as_published else 1)
    if settings.as_published or k == 1:
        taboo = search_in_turn(cells, k, settings.overlap, how, chance, log)
        blocks, also_in = as_blocks(cells, taboo)
    else:
        blocks = search_all(cells, k, how, chance, log)
    blocks = without_empty(cells, blocks)
    left = set(blocks.documents.tolist())
    also_in = also_in and {row: tuple(sorted(left & set(each))) for row, each in also_in.items()}
    return Outcome(blocks, also_in, log.curves, log.stopped, log.unfinished)


def without_empty(cells: Cells, blocks: Blocks) -> Blocks:
    """The documents and words of an empty block join the co-cluster that suits them best."""
    filled = blocks.table(cells.by_document).diagonal() > 0
    if not filled.any():
        return Blocks(np.zeros_like(blocks.documents), np.zeros_like(blocks.words))

    def rehoused(own: np.ndarray, table: csr_array, other: np.ndarray) -> np.ndarray:
        suits = excesses(table, other[None], blocks.count)[:, 0]
        return np.where(filled[own], own, np.where(filled, suits, -np.inf).argmax(axis=1))

    return Blocks(
        rehoused(blocks.documents, cells.by_document, blocks.words),
        rehoused(blocks.words, cells.by_word, blocks.documents),
    )
