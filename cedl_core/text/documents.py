"""Rows as distinct documents, in an order that their content decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cedl_core.arrays import Hashes, Indices
from cedl_core.corpus.duplicates import text_hashes


@dataclass(frozen=True, eq=False)
class Documents:
    """Sorted by hash, so row order changes nothing and any first part is a fair sample."""

    hashes: Hashes
    rows: Indices
    """The first row that holds each document."""
    of_row: Indices
    """Each row's document."""

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def copies(self) -> Indices:
        return np.bincount(self.of_row, minlength=len(self))

    def find(self, texts: Sequence[str]) -> Indices:
        """The document that each text is, or -1."""
        wanted = text_hashes(texts)
        nearest = np.searchsorted(self.hashes, wanted).clip(max=len(self) - 1)
        return np.where(self.hashes[nearest] == wanted, nearest, -1)


def distinct_documents(texts: Sequence[str]) -> Documents:
    return Documents(*np.unique(text_hashes(texts), return_index=True, return_inverse=True))
