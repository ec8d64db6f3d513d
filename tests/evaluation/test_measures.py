from math import isnan, log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core import CedlError
from cedl_core.evaluation.measures import confusion, f_measure, measures, most_unlike_pairs

# Cluster 0 holds a a a b, and cluster 1 holds a b b b b b.
TRUTH = list("aaab" + "abbbbb")
FOUND = [0] * 4 + [1] * 6


def test_eq_19_precision_is_a_share_of_the_cluster():
    assert confusion(TRUTH, FOUND).precisions == pytest.approx([3 / 4, 1 / 6, 1 / 4, 5 / 6])


def test_eq_18_weighs_each_topics_best_f_by_its_size():
    assert f_measure(TRUTH, FOUND) == pytest.approx(0.4 * 3 / 4 + 0.6 * 5 / 6)


def test_eq_18_with_a_small_beta_forgives_a_split_topic():
    truth, split = "aaaabbbb", [0, 0, 1, 1, 2, 2, 3, 3]
    assert f_measure(truth, split) == pytest.approx(2 / 3)
    assert f_measure(truth, split, beta=0.05) == pytest.approx(1.0025 * 0.5 / 0.5025)


def test_eq_20_is_a_plain_mean_over_clusters():
    assert measures(TRUTH, FOUND).purity == pytest.approx((3 / 4 + 5 / 6) / 2)


def test_eq_21_as_printed():
    a = 3 / 4 * log(3 / 4) + 1 / 6 * log(1 / 6)
    b = 1 / 4 * log(1 / 4) + 5 / 6 * log(5 / 6)
    assert measures(TRUTH, FOUND).entropy == pytest.approx(-(0.4 * a + 0.6 * b) / log(2))


def test_eq_21_can_exceed_one_and_is_undefined_for_one_cluster():
    assert measures("abcabc", [0, 0, 0, 1, 1, 1]).entropy == pytest.approx(2 * log(3) / 3 / log(2))
    assert isnan(measures("aabb", [0] * 4).entropy)


def test_eq_22_counts_unlike_pairs():
    assert measures("aaaaabbbcc", [0] * 10).contamination == pytest.approx(31 / 33)


def test_eq_22_weighs_clusters_by_size_and_a_lone_document_is_clean():
    assert confusion("abab" + "a", [0] * 4 + [1]).contaminations().tolist() == [1, 0]
    assert measures("abab" + "a", [0] * 4 + [1]).contamination == pytest.approx(4 / 5)


def test_eq_23_spreads_documents_evenly_over_the_true_topics():
    assert most_unlike_pairs(np.array([8, 6, 1]), 4).tolist() == [24, 13, 0]


def test_an_unplaced_row_counts_against_recall():
    result = measures("aaaabbbb", [0, 0, 0, -1, 1, 1, 1, 1])
    assert result.f == pytest.approx((6 / 7 + 1) / 2)
    assert (result.purity, result.coverage) == (1, 7 / 8)


def test_a_heap_of_unplaced_rows_earns_nothing():
    result = measures("aaaabbbb", [-1] * 4 + [0] * 4)
    assert result.f == 0.5
    assert result.ari < 0.6 and result.nmi < 0.7
    assert measures("aabb", [-1] * 4).f == 0


@pytest.mark.parametrize("kind", [list, pd.Series])
def test_rows_without_a_topic_are_left_out_and_counted(kind):
    result = measures(kind(["a", "a ", "", " ", None, float("nan"), "b"]), [0, 0, 1, 0, 2, -1, 1])
    assert (result.f, result.coverage, result.judged, result.without_topic) == (1, 1, 3, 4)


def test_bad_input_is_named():
    with pytest.raises(CedlError, match="blank"):
        measures(["", " "], [0, 1])
    with pytest.raises(CedlError, match="2 true topics for 3 rows"):
        measures("ab", [0, 1, 1])


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(-1, 4)), min_size=1, max_size=40))
def test_measures_stay_in_range_and_ignore_the_numbering(rows):
    truth, found = zip(*rows, strict=True)
    first = measures(truth, found)
    second = measures(truth, [-1 if number < 0 else 90 - 7 * number for number in found])
    for name in ("f", "f_precision", "purity", "contamination", "nmi", "coverage"):
        assert 0 <= getattr(first, name) <= 1 + 1e-9
        assert getattr(first, name) == pytest.approx(getattr(second, name))
