"""What a coded run holds beyond its clusters, which are the codes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cedl_core.coding.codebook import Code, Decisions


@dataclass(frozen=True, eq=False)
class Coding:
    codes: Mapping[int, Code] = field(default_factory=dict)
    """By cluster number. A cluster's own label and definition are newer, if it was edited."""
    coded_column: str = ""
    checked_column: str = ""
    checked: Decisions = field(default_factory=dict)
    """For each answer that a person checked, the codes that the classifier would give it."""
    sampled: int = 0
    """How many of those, from the first, are a random sample of all that the classifier coded."""
    weak: frozenset[int] = frozenset()
    """The codes whose rows are unlike their wording."""
    empty: frozenset[int] = frozenset()
    """The codes that are no row's main one. Unlike an empty cluster, they stay."""
