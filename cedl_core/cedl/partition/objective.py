"""What the search knows of the landmarks, and how it refines and scores a partition of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, dense, membership, unit_rows
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.assignment.placement import without_draining
from cedl_core.kmeans import k_means, silhouettes_of_sums
from cedl_core.preparation import Prepared

_FINE_ROUNDS = 4
# Beside the silhouette, whose weight is 1.
_WORST_SILHOUETTE, _NEGATIVE_SHARE, _SHARED_WORDS, _LEAST_SHARED_WORDS = 0.33, 0.35, 1.29, 0.44
_CUT_TOPICS, _LARGEST, _EVENNESS, _EVENNESS_OF_MANY, _MANY = 0.63, 0.44, 0.059, 0.047, 25
_USUAL_SILHOUETTE, _USUAL_LANDMARKS = 0.12, 800


@dataclass(frozen=True, eq=False)
class SearchData:
    coordinates: Matrix
    """Z_d."""
    occurrences: csr_array
    """Landmarks × phrases: 1 where the phrase occurs."""
    ridge: KernelRidge

    @classmethod
    def of(cls, prepared: Prepared, coordinates: Matrix) -> "SearchData":
        return cls(coordinates, prepared.candidates.counts.sign(), prepared.ridge)

    def __len__(self) -> int:
        return len(self.coordinates)

    @property
    def embeddings(self) -> Matrix:
        return self.ridge.vectors.embeddings

    def view(self, count: int) -> Matrix:
        """A spectral partition into `count` parts lives in the first `count` dimensions."""
        return unit_rows(self.coordinates[:, :count])

    def fine(self, count: int, seed: int, starts: int = 3) -> Indices:
        groups = k_means(self.view(count), count, seed, starts)
        return refine(self.ridge, groups, _FINE_ROUNDS)


def refine(
    ridge: KernelRidge, groups: Indices, rounds: int, fixed: Indices | None = None
) -> Indices:
    """Move each landmark to where the others would classify it. `fixed` landmarks stay."""
    count = int(groups.max()) + 1
    votes = ridge.votes(groups, count)
    for _ in range(rounds):
        wanted = ridge.held_out_scores(groups, votes).argmax(axis=1)
        if fixed is not None:
            wanted[fixed] = groups[fixed]
        wanted = without_draining(groups, wanted)
        movers = np.flatnonzero(wanted != groups)
        if not len(movers):
            break
        votes += ridge.votes(wanted[movers], count, movers)
        votes -= ridge.votes(groups[movers], count, movers)
        groups = wanted
    return groups


def separation(silhouette: float) -> float:
    """Above 0 where topics stand further apart than is usual."""
    return np.log(max(silhouette, 0.01) / _USUAL_SILHOUETTE)


def low_separation(silhouette: float, landmarks: int) -> float:
    """How large and diffuse a corpus is: 0 if it is small, or its topics are clear."""
    return max(-separation(silhouette), 0) * np.log(np.clip(landmarks / _USUAL_LANDMARKS, 1, 2.5))


@dataclass(frozen=True, eq=False)
class ClusterStatistics:
    """Sums over each cluster. They add up, so a merged partition is scored without a new pass."""

    groups: Indices
    cosines: Matrix
    """Clusters × landmarks, of embeddings."""
    occurrences: Matrix
    """Clusters × phrases."""
    word_products: Matrix
    """Clusters × clusters."""

    @classmethod
    def of(cls, data: SearchData, groups: Indices) -> "ClusterStatistics":
        members = membership(groups)
        words = members @ data.ridge.words
        return cls(
            groups,
            members @ data.embeddings @ data.embeddings.T,
            dense(members @ data.occurrences),
            dense(words @ words.T),
        )

    def merged(self, owners: Indices) -> "ClusterStatistics":
        """`owners` has the new cluster of each old one."""
        parts = np.eye(owners.max() + 1, dtype=np.float32)[owners].T
        products = parts @ self.word_products @ parts.T
        return ClusterStatistics(
            owners[self.groups], parts @ self.cosines, parts @ self.occurrences, products
        )

    @cached_property
    def shares(self) -> Matrix:
        return np.bincount(self.groups) / len(self.groups)

    @cached_property
    def silhouettes(self) -> Matrix:
        return silhouettes_of_sums(self.cosines.T, self.groups, np.bincount(self.groups))

    @property
    def negative_share(self) -> float:
        """The share of landmarks that lie nearer another cluster."""
        return float((self.silhouettes < 0).mean())

    @property
    def imbalance(self) -> float:
        """0 for clusters of one size."""
        return float(self.shares @ np.log(len(self.shares) * self.shares))

    @cached_property
    def phrase_correlation(self) -> Matrix:
        """For each cluster, the best correlation of being in it with using a phrase."""
        return self._phrase_correlation(self.occurrences, self.shares)

    @cached_property
    def objective(self) -> float:
        """Tight, with words of their own, no topic cut in two, and not too unequal in size."""
        shares, count = self.shares, len(self.shares)
        if count == 1:
            return -np.inf
        lengths = np.sqrt(self.word_products.diagonal()) + 1e-9
        alike = self.word_products / np.outer(lengths, lengths) - 2 * np.eye(count)
        shared = alike.max(axis=1)
        cohesion = np.bincount(self.groups, self.silhouettes) / np.bincount(self.groups)
        # Among many clusters, one wrong merge moves the entropy less than it helps the rest.
        evenness = _EVENNESS * np.log(count) + _EVENNESS_OF_MANY * max(count - _MANY, 0)
        return float(
            shares @ cohesion
            + _WORST_SILHOUETTE * cohesion.min()
            - _NEGATIVE_SHARE * self.negative_share
            - _SHARED_WORDS * shares @ shared
            - _LEAST_SHARED_WORDS * shared.min()
            - _CUT_TOPICS * shares @ self._gains_by_joining(alike.argmax(axis=1))
            - evenness * self.imbalance
            - _LARGEST * shares.max()
        )

    @property
    def explained(self) -> float:
        """The scatter between the clusters' embeddings."""
        rows, sizes = len(self.groups), np.bincount(self.groups)
        within = self.cosines[self.groups, np.arange(rows)] / sizes[self.groups]
        return max(float(within.mean() - self.cosines.sum() / rows**2), 1e-6)

    def _gains_by_joining(self, others: Indices) -> Matrix:
        """Two halves of one topic correlate better with a phrase together than the weaker alone."""
        together = self._phrase_correlation(
            self.occurrences + self.occurrences[others], self.shares + self.shares[others]
        )
        weaker = np.minimum(self.phrase_correlation, self.phrase_correlation[others])
        return (together - weaker).clip(0)

    def _phrase_correlation(self, occurrences: Matrix, shares: Matrix) -> Matrix:
        used = self.occurrences.sum(axis=0) / len(self.groups)
        spread = np.outer(shares * (1 - shares), used * (1 - used)).clip(1e-6) ** 0.5
        excess = occurrences / len(self.groups) - np.outer(shares, used)
        return (excess / spread).max(axis=1, initial=0)
