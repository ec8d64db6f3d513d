"""Where the documents of one run went in another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import UNPLACED, Clustering


@dataclass(frozen=True, eq=False)
class Flows:
    """`counts` is sources × targets. Both list cluster numbers, and then `UNPLACED`."""

    sources: list[int]
    targets: list[int]
    counts: Indices

    @property
    def partners(self) -> dict[int, int]:
        """The pairing of clusters, one to one, that keeps the most documents together."""
        return {self.sources[row]: self.targets[column] for row, column in self._pairs()}

    @property
    def kept(self) -> int:
        """The rows that are in partner clusters, or unplaced in both."""
        return int(sum(self.counts[pair] for pair in self._pairs()) + self.counts[-1, -1])

    def _pairs(self) -> list[tuple[int, int]]:
        from scipy.optimize import linear_sum_assignment

        rows, columns = linear_sum_assignment(self.counts[:-1, :-1], maximize=True)
        return [pair for pair in zip(rows, columns, strict=True) if self.counts[pair]]


def flows(before: Clustering, after: Clustering) -> Flows:
    sources, targets = [*before.labels, UNPLACED], [*after.labels, UNPLACED]
    cells = _places(before, sources) * len(targets) + _places(after, targets)
    counts = np.bincount(cells, minlength=len(sources) * len(targets))
    return Flows(sources, targets, counts.reshape(len(sources), -1))


def _places(clustering: Clustering, numbers: list[int]) -> Indices:
    places = np.zeros(max(numbers) + 2, np.int64)
    places[numbers] = np.arange(len(numbers))
    return places[clustering.assignments]


def aligned_labels(reference: Clustering, clusterings: Sequence[Clustering]) -> list[list[str]]:
    """Each one's labels and sizes: the partners of the reference's clusters, then the rest."""
    columns = []
    for each in clusterings:
        partners = flows(reference, each).partners
        numbers = [partners.get(number) for number in by_size(reference)]
        numbers += [number for number in by_size(each) if number not in partners.values()]
        columns.append(
            ["" if n is None else f"{each.labels[n]} ({each.sizes[n]:,})" for n in numbers]
        )
    longest = max(map(len, columns))
    return [column + [""] * (longest - len(column)) for column in columns]


def by_size(clustering: Clustering) -> list[int]:
    """Edits leave the numbers out of order."""
    return sorted(clustering.labels, key=lambda number: -clustering.sizes[number])
