"""The landmarks, as the search for clusters sees them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.cedl.refinement import refine
from cedl_core.discriminant import Discriminant
from cedl_core.kmeans import k_means

_FINE_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Landscape:
    places: Matrix
    """Z_d."""
    meanings: Matrix
    sayings: csr_array
    """Landmarks × phrases: 1 where it says the phrase."""
    copies: Indices
    discriminant: Discriminant

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def weights(self) -> Matrix:
        """An answer given many times can be a cluster by itself, but outweighs no topic."""
        return np.minimum(self.copies, 3).astype(np.float32)

    def view(self, count: int) -> Matrix:
        """A spectral partition into `count` parts lives in the first `count` dimensions."""
        return unit_rows(self.places[:, :count])

    def fine(self, count: int, seed: int, starts: int = 3) -> Indices:
        groups = k_means(self.view(count), count, seed, starts)
        return refine(self.discriminant, groups, _FINE_ROUNDS)
