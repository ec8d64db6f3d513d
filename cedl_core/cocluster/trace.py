"""What a genetic run keeps, beyond its clusters, to show how it got there."""

from collections.abc import Mapping
from dataclasses import dataclass

from cedl_core.arrays import Matrix
from cedl_core.cocluster.evolution import Curves
from cedl_core.cocluster.fitness import Blocks, chi_squared, directed_tau_b
from cedl_core.cocluster.table import LexicalTable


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
    def block_table(self) -> Matrix:
        return self.blocks.table(self.table.cells)

    def tau_b(self, direction: str) -> float:
        return float(directed_tau_b(self.block_table, direction))

    @property
    def chi_squared_kept(self) -> float:
        """Eq. 2 over Eq. 1: the share of the table's association that its blocks hold."""
        whole = chi_squared(self.table.cells)
        return chi_squared(self.block_table) / whole if whole > 1e-9 else 0.0
