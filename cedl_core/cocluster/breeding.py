"""The values that each preset gives the search's automatic settings."""

from typing import Any

from scipy.sparse import csr_array

from cedl_core.cocluster.operators import Breeding
from cedl_core.settings import Settings

_FLIPS_A_CHROMOSOME = 2
"""The paper's rate of 0.04, taken for each bit, undoes more than selection gains."""
_PUBLISHED_GENERATIONS, _FEWEST_GENERATIONS = 2000, 100
_PUBLISHED_BUDGET = 400_000_000
"""Generations × searches × filled cells. It bounds the paper preset's time on a large table."""


def breeding_for(settings: Settings, cells: csr_array, k: int) -> Breeding:
    automatic: dict[str, Any] = {
        "population": 16, "mutation": 0.1, "tournament": 2, "generations": 30, "patience": 5,
    }  # fmt: skip
    if settings.as_published:
        affordable = _PUBLISHED_BUDGET // (max(k - 1, 1) * cells.nnz)
        automatic = {
            "population": 400,
            "mutation": min(round(_FLIPS_A_CHROMOSOME / sum(cells.shape), 6), 0.04),
            "tournament": 8,
            "generations": min(max(affordable, _FEWEST_GENERATIONS), _PUBLISHED_GENERATIONS),
            "patience": 50,
        }
    given = {name: getattr(settings, name) for name in Breeding.__dataclass_fields__}
    return Breeding(**automatic | {name: each for name, each in given.items() if each is not None})
