import numpy as np

from cedl_core.cache import StageCache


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
