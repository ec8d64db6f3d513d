import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, eye_array

from cedl_core.arrays import (
    cosine,
    gram_eigenvectors,
    leading_eigenvectors,
    ridged_inverse,
    sums_of_each,
    unit_rows,
)


@pytest.mark.parametrize("rows", [0, 1, 256, 700])
def test_sparse_rows_have_the_cosines_of_dense_ones(rows):
    chance = np.random.default_rng(0)
    left, right = (chance.poisson(0.05, (n, 30)).astype(np.float32) for n in (rows, 40))
    assert_allclose(cosine(csr_array(left), csr_array(right)), cosine(left, right), atol=1e-6)


def test_scaled_rows_share_nothing_with_the_given_ones():
    given = csr_array(([3.0, 4.0], [2, 0], [0, 2, 2]), shape=(2, 3))
    scaled = unit_rows(given)
    scaled.sort_indices()
    assert_allclose(scaled.toarray(), [[0.8, 0, 0.6], [0, 0, 0]])
    assert_allclose(given.toarray(), [[4, 0, 3], [0, 0, 0]])


def test_the_ridged_inverse_is_the_inverse():
    rows = np.random.default_rng(0).normal(size=(301, 40)).astype(np.float32) / 6
    gram = rows @ rows.T
    assert_allclose(ridged_inverse(gram, 0.5), np.linalg.inv(gram + np.eye(301) / 2), atol=1e-4)


@pytest.mark.parametrize("count", [135, 200])
def test_as_many_eigenvectors_come_as_were_asked_for_though_negative_ones_are_larger(count):
    values = np.r_[np.linspace(1, 0.05, 250), np.linspace(-0.1, -2, 550)]
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(800, 800)))[0]
    symmetric = (axes * values @ axes.T).astype(np.float32)
    found, vectors = leading_eigenvectors(symmetric, count)
    assert_allclose(found, values[:count], rtol=1e-2)
    assert_allclose(symmetric @ vectors, vectors * found, atol=1e-2)


def test_each_separate_block_gets_an_eigenvector_and_no_others_are_made_up():
    blocks = np.kron(np.eye(12), np.ones((30, 30)) - np.eye(30)).astype(np.float32)
    assert_allclose(leading_eigenvectors(blocks, 40)[0], [29] * 12, rtol=1e-3)
    assert not len(leading_eigenvectors(0 * blocks, 40)[0])


def test_rows_that_share_nothing_get_the_same_vectors_every_time():
    rows = csr_array(eye_array(200, dtype=np.float32))
    first, second = (gram_eigenvectors(rows, 10)[1] for _ in range(2))
    assert first.shape == (200, 10)
    assert_allclose(first, second)


@pytest.mark.parametrize("rows", [0, 1, 50])
def test_one_pass_sums_the_groups_of_several_partitions(rows):
    chance = np.random.default_rng(0)
    points, partitions = chance.random((rows, 4)), chance.integers(-1, 5, (3, rows))
    wanted = [[points[groups == each].sum(axis=0) for each in range(6)] for groups in partitions]
    assert_allclose(sums_of_each(points, partitions, 6), wanted)
