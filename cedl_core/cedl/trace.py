"""What a CEDL run keeps, beyond its clusters, to show how it got there."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.cedl.similarity import Sharpening
from cedl_core.labelling.funnel import Funnel
from cedl_core.text.phrases.candidates import Candidates


@dataclass(frozen=True, eq=False)
class CedlTrace:
    candidates: Candidates
    sharpening: Sharpening
    eigenvalues: Matrix
    funnels: Mapping[int, Funnel]
    """By cluster number."""
    phrase_clusters: Indices
    """The cluster that each phrase is nearest to."""

    @property
    def phrases(self) -> tuple[str, ...]:
        return self.candidates.pool.texts

    def find_phrase(self, text: str) -> int | None:
        """The candidate that is written as this text, or that it is a variant of, if any."""
        pool = self.candidates.pool
        written = [n for n, each in enumerate(pool.texts) if each.casefold() == text.casefold()]
        keys = pool.variants.keys_of(pool.variants.casings(text))
        return next(iter([*written, *np.flatnonzero(np.isin(pool.keys, keys)).tolist()]), None)
