import numpy as np
import pytest
from scipy.stats import hypergeom

from cedl_core.evaluation.breakdowns.hypergeometric import hypergeometric_tail


@pytest.mark.parametrize("most", [5, 300, 200_000])
def test_the_tail_is_scipys(most):
    draw = np.random.default_rng(0)
    total = draw.integers(1, most, 300)
    marked, drawn = draw.integers(0, total + 1, (2, 300))
    mean = marked * drawn / total
    below = (mean - draw.uniform(0, 4, 300) * np.sqrt(mean)).astype(int)
    hits = np.maximum(below, np.maximum(marked + drawn - total, 0))
    expected = hypergeom.cdf(hits, total, marked, drawn)
    assert hypergeometric_tail(hits, total, marked, drawn) == pytest.approx(expected, rel=1e-7)
