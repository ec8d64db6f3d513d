"""Clusters by any group column and over time."""

from cedl_core.evaluation.breakdowns.columns import (
    Choices,
    Grouping,
    choices_in,
    may_be_dates,
)
from cedl_core.evaluation.breakdowns.crosstab import (
    COUNT,
    MEASURES,
    OF_CLUSTER,
    OF_GROUP,
    Breakdown,
)
from cedl_core.evaluation.breakdowns.dates import Dates, read_dates
from cedl_core.evaluation.breakdowns.groups import Groups, groups_of
from cedl_core.evaluation.breakdowns.periods import best_unit, periods_of, units_for

__all__ = [
    "COUNT", "MEASURES", "OF_CLUSTER", "OF_GROUP", "Breakdown", "Choices", "Dates", "Grouping",
    "Groups", "best_unit", "choices_in", "groups_of", "may_be_dates", "periods_of", "read_dates",
    "units_for",
]  # fmt: skip
