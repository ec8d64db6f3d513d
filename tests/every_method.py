"""The settings that the tests of every method run on."""

from itertools import product

import pytest

from cedl_core.settings import DECLARATIONS, METHODS, Settings

# The paper's population of 400 takes seconds on any corpus.
_QUICK = {("genetic", "paper"): {"population": 40, "patience": 20}}

EVERY_METHOD = [
    pytest.param(
        Settings(method=method, preset=preset, words_only=True, **_QUICK.get((method, preset), {})),
        id=f"{method}-{preset}",
    )
    for method, preset in product(METHODS, DECLARATIONS["preset"].choices)
]
