"""What the user chose to have in the report and the workbook."""

from dataclasses import dataclass, replace
from typing import Self

from cedl_core.evaluation.breakdowns.columns import Grouping


@dataclass(frozen=True)
class Reporting:
    crosstabs: tuple[Grouping, ...] = ()
    """At most one a column."""
    examined: tuple[str, ...] | None = None
    """The columns that are searched for findings. None for the suitable ones and the crosstabs'."""

    def crosstab_by(self, column: str) -> Grouping | None:
        return next((each for each in self.crosstabs if each.column == column), None)

    def with_crosstab(self, grouping: Grouping) -> Self:
        """In the place of the column's earlier one, or after the others."""
        by_column = {each.column: each for each in (*self.crosstabs, grouping)}
        return replace(self, crosstabs=tuple(by_column.values()))
