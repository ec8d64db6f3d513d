"""Stage 2: the landmarks' clusters. The paper preset needs only `kmeans.py`, and here only its k.

`proposals` makes many partitions, `levels` chooses k from them, `consensus` finds what those of
one scale agree on, and `growth` nests that into one tree. `repeats` finds the texts that get a
branch of their own. In either preset, `seeding` takes over where the user gave seeds.
"""

from dataclasses import dataclass

from cedl_core.arrays import Indices
from cedl_core.assignment.placement import Rule


@dataclass(frozen=True, eq=False)
class Partition:
    """A group for each landmark. Groups keep their numbers in stage 5, so some may be empty."""

    groups: Indices
    rule: Rule | None = None
    """What decided the groups, unless the classifier did."""
    notes: tuple[str, ...] = ()
