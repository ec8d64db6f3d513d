import pickle
import weakref

import numpy as np
import pytest

from cedl_core.cache import StageCache
from cedl_core.runtime.garbage import without_garbage_collection


def test_the_least_recently_used_result_goes_first():
    cache, computed = StageCache(capacity=2500), []

    def get(key):
        return cache.get(key, lambda: computed.append(key) or {"rows": np.zeros(100)})

    for key in "abacab":
        get(key)
    assert computed == ["a", "b", "c", "b"]
    assert cache.size <= 2500


def test_a_result_larger_than_the_cache_is_still_kept_until_the_next():
    cache = StageCache(capacity=10)
    first = cache.get("a", lambda: np.zeros(100))
    assert cache.get("a", lambda: None) is first


def test_what_several_results_share_counts_once():
    cache, features = StageCache(capacity=3_000_000), np.zeros(250_000)
    for level in range(10):
        cache.put(level, {"features": features, "own": np.zeros(10)})
    assert all(cache.find(level) for level in range(10))
    assert 2_000_000 < cache.size < 2_100_000
    assert pickle.loads(pickle.dumps(cache)).size == pytest.approx(cache.size, rel=0.01)
    cache.put("other", {"features": features.copy()})
    assert not any(cache.find(level) for level in range(10))


def test_a_result_that_is_dropped_is_freed_at_once():
    cache = StageCache(capacity=10)
    with without_garbage_collection():
        first = weakref.ref(cache.put("a", np.zeros(100)))
        cache.put("b", np.zeros(100))
        assert first() is None
