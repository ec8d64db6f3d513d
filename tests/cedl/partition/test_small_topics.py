"""A topic with 0.5% of a large corpus."""

import random
from itertools import product

import numpy as np
import pytest

from cedl_core import Settings
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.cache import StageCache
from cedl_core.cedl.partition.small_topics import FINEST, with_marked_topics
from cedl_core.methods import run
from tests.planted import planted

ASIDES = ["".join(each) for each in product("bcdfghjklm", ("ar", "el", "im", "uz"), ("on", "ix"))]
TOPICS = ["bread", "football", "galaxy", "loan"] * 1592 + ["origami"] * 32
IS_SMALL = np.array(TOPICS) == "origami"
SETTINGS = Settings(words_only=True, language="en", landmarks=1200)


@pytest.fixture(scope="module")
def cluster_into():
    chance, cache = random.Random(0), StageCache()
    texts = [f"{topic} {topic} {' '.join(chance.sample(ASIDES, 3))}" for topic in TOPICS]
    return lambda k: run(texts, Settings(**vars(SETTINGS) | {"k": k}), cache)


def test_a_large_corpus_offers_a_level_at_which_it_is_a_cluster(cluster_into):
    assert cluster_into(None).clustering.other_ks[-1] == FINEST
    found = cluster_into(FINEST).clustering.assignments
    is_found = found == np.bincount(found[IS_SMALL]).argmax()
    assert 2 * (is_found & IS_SMALL).sum() / (is_found.sum() + IS_SMALL.sum()) >= 0.6


def test_a_small_corpus_offers_no_such_level():
    assert FINEST not in run(planted()[0], SETTINGS).clustering.other_ks


def test_the_scattered_users_of_a_marker_word_are_gathered(cluster_into):
    features = cluster_into(None).features
    scattered, is_small = np.arange(len(features.landmarks)) % 40, IS_SMALL[features.landmark_rows]
    scattered[:2] = 40
    ridge = KernelRidge(features.landmark_vectors)
    groups = with_marked_topics(features, ridge, scattered, features.landmark_copies)
    assert groups.max() == 40
    assert np.array_equal(groups == groups[is_small][0], is_small)
