"""Stage 2: the landmarks' clusters. The paper preset needs only `kmeans.py`.

The default preset chooses k in `cluster_count`, and looks for that many clusters in `search`, by
the score in `objective`. `small_topics` adds those that k-means would miss. In either preset,
`seeding` takes over where the user gave seeds.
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
