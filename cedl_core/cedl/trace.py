"""What a CEDL run keeps, beyond its clusters, to show how it got there."""

from collections.abc import Mapping
from dataclasses import dataclass

from cedl_core.arrays import Indices, Matrix
from cedl_core.cedl.funnel import Funnel
from cedl_core.cedl.similarity import Sharpening
from cedl_core.text.candidates import Candidates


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
        """The candidate that this text is a variant of, if any."""
        pool = self.candidates.pool
        key = pool.variants.keys_of([text])[0]
        return next(iter((pool.keys == key).nonzero()[0].tolist()), None)
