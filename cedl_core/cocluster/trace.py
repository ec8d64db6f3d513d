"""What a genetic run keeps beyond its clusters, and the tables that present it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cedl_core.arrays import Matrix, dense, membership
from cedl_core.cocluster.evolution import Curves
from cedl_core.cocluster.fitness import (
    Blocks,
    chi_squared,
    chi_squared_distances,
    directed_tau_b,
    excess,
)
from cedl_core.cocluster.table import LexicalTable
from cedl_core.settings import Settings

_LEADING_WORDS = 6


@dataclass(frozen=True, eq=False)
class GeneticTrace:
    table: LexicalTable
    blocks: Blocks
    """Numbered as the clusters were at the fit."""
    curves: Curves
    validity: Mapping[int, float]
    """The validity index of each k that was tried, if any was."""
    stopped: bool
    """A listener cut the search short, so the same settings would give another result."""

    @property
    def count(self) -> int:
        """Of co-clusters. A cluster of documents that support no co-cluster's label is none."""
        return len(np.unique(self.blocks.documents))

    @property
    def block_table(self) -> Matrix:
        return self.blocks.table(self.table.cells)

    def tau_b(self, direction: str) -> float:
        return float(directed_tau_b(self.block_table, direction))

    @property
    def chi_squared_kept(self) -> float:
        """Eq. 2 over Eq. 1: the share of the table's association that its blocks hold."""
        whole = chi_squared(self.table.cells)
        return chi_squared(self.block_table) / whole if whole > 1e-9 else 0.0


def curve_notes(trace: GeneticTrace, settings: Settings) -> list[str]:
    """Why the fitness curve is flat, or ends away from the result's τ_b, if it does."""
    best, result = trace.curves.best, trace.tau_b(settings.direction)
    last, notes = f"{best[-1]:.3f}", []
    if len(best) > 1 and np.ptp(best) < 0.0005 and not settings.as_published:
        notes.append("The line is flat: local search got there before any breeding.")
    if last == f"{result:.3f}":
        return notes
    if settings.as_published and trace.curves.search.any():
        reason = "Each search scores only its own co-cluster against the rest, in a 2 × 2 table."
    elif settings.as_published:
        reason = "A co-cluster with no words of its own joined another after the search."
    else:
        reason = (
            "Fitness is τ_b less a penalty for nearly empty groups, and each document moves to "
            "its best group after the search."
        )
    whole = f"τ_b of the finished table is {result:.3f}"
    return [*notes, f"The curve ends at {last}, but {whole}. {reason}"]


def word_table(trace: GeneticTrace, spellings: Sequence[str]) -> pd.DataFrame:
    """Every word of the table, by co-cluster, the most overrepresented there first."""
    cells, blocks = trace.table.cells, trace.blocks
    by_group = dense(membership(blocks.documents, blocks.count) @ cells)
    own = blocks.words, np.arange(len(blocks.words))
    profiles = membership(blocks.words, blocks.count) @ cells.T
    words = pd.DataFrame({
        "cluster": blocks.words,
        "Word": [spellings[word] for word in trace.table.words.tolist()],
        "Documents": np.bincount(cells.indices),
        "Used here": by_group[own] / by_group.sum(axis=0),
        "χ² distance": chi_squared_distances(cells.T, profiles).T[own],
    })  # fmt: skip
    return words.iloc[np.lexsort((-excess(by_group)[own], blocks.words))]


def block_summary(
    trace: GeneticTrace, words: pd.DataFrame, labels: Mapping[int, str], sizes: Mapping[int, int]
) -> pd.DataFrame:
    """One row a co-cluster. `words` is its `word_table`, and `sizes` counts every input row."""
    blocks, numbers = trace.blocks, np.unique(trace.blocks.documents)
    table = trace.block_table[np.ix_(numbers, numbers)]
    leading = words.groupby("cluster")["Word"].agg(lambda own: ", ".join(own[:_LEADING_WORDS]))
    summary = pd.DataFrame({
        "Co-cluster": [labels[number] for number in numbers],
        "Documents": [sizes[number] for number in numbers],
        "Words": np.bincount(blocks.words, minlength=blocks.count)[numbers],
        "Own words": table.diagonal() / table.sum(axis=1),
        "Leading words": leading.reindex(numbers),
    })  # fmt: skip
    if len(numbers) > 1:
        distances = chi_squared_distances(membership(blocks.documents)[numbers] @ trace.table.cells)
        np.fill_diagonal(distances, np.inf)
        summary["Nearest"] = [labels[number] for number in numbers[distances.argmin(axis=1)]]
    return summary
