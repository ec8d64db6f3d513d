"""Planted checkerboards."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from cedl_core.cocluster.evolution import breeding_for
from cedl_core.cocluster.pipeline import search, suggested, validity_by_k
from cedl_core.cocluster.table import Cells
from cedl_core.runtime.progress import silent
from cedl_core.settings import Settings


def checkerboard(sizes, noise=0.1):
    chance = np.random.default_rng(0)
    documents = chance.permutation(np.repeat(range(len(sizes)), sizes))
    words = chance.permutation(np.repeat(range(len(sizes)), 15))
    return chance.poisson(np.where(documents[:, None] == words, 1.2, noise)), documents, words


def searched(table, k, **changes):
    cells, settings = csr_array(table, dtype=np.float32), Settings(method="genetic", **changes)
    return search(cells, k, breeding_for(settings, cells, k), settings)


@pytest.mark.parametrize(
    ("sizes", "changes"),
    [
        ((20, 20), {}),
        ((60, 25, 12, 8), {}),
        ((15,) * 10, {}),
        ((20, 20, 20), {"direction": "words"}),
        ((30, 15), {"preset": "paper"}),
        ((20, 20, 20), {"preset": "paper"}),
        ((20, 20, 20), {"preset": "paper", "overlap": 0.2}),
    ],
)
def test_a_planted_checkerboard_is_recovered(sizes, changes):
    table, documents, words = checkerboard(sizes)
    blocks = searched(table, len(sizes), **changes).blocks
    assert adjusted_rand_score([*documents, *words], [*blocks.documents, *blocks.words]) > 0.95


@pytest.mark.parametrize("overlap", [0, 0.3])
def test_only_the_overlapping_variant_lets_a_document_into_two(overlap):
    table, documents, words = checkerboard((20, 20, 20), noise=0)
    mixed = [2 * (words != left_out) for left_out in range(3)]
    blocks = searched(np.vstack([table, mixed]), 3, preset="paper", overlap=overlap).blocks
    assert adjusted_rand_score(documents, blocks.documents[:60]) == 1
    assert [row >= 60 for row in blocks.also_in] == [True] * bool(overlap)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_best_never_falls_and_the_search_ends_by_itself(preset):
    outcome = searched(checkerboard((20, 20), noise=0.7)[0], 2, preset=preset)
    curves = outcome.curves
    assert (np.diff(curves.best) >= 0).all()
    assert (curves.mean <= curves.best + 1e-9).all()
    assert not outcome.unfinished


@pytest.mark.parametrize("k", [2, 4, 7])
def test_the_validity_index_finds_the_planted_k(k):
    cells = Cells(csr_array(checkerboard((20,) * k)[0], dtype=np.float32))
    assert suggested(validity_by_k(cells, 0, silent))[0] == k


@given(
    arrays(int, st.tuples(st.integers(1, 7), st.integers(1, 7)), elements=st.integers(0, 2)),
    st.integers(1, 8),
    st.sampled_from([{}, {"preset": "paper"}, {"preset": "paper", "overlap": 0.5}]),
)
def test_no_block_is_empty_on_any_table(table, k, changes):
    table[0, 0] = 1
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    outcome = searched(table, k, population=6, generations=3, **changes)
    blocks, used = outcome.blocks, np.unique(outcome.blocks.documents)
    assert set(blocks.words) == set(used)
    assert len(used) <= k
    assert (blocks.table(csr_array(table)).diagonal()[used] > 0).all()
    assert np.isfinite(outcome.curves.best).all()
