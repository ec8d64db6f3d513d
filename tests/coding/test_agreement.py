import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score

from cedl_core.coding.agreement import agreement
from cedl_core.coding.review import random_order


def noisy(rows, seed):
    chance = np.random.default_rng(seed)
    truth = chance.choice(3, rows, p=[0.6, 0.3, 0.1])
    return truth, np.where(chance.random(rows) < 0.7, truth, chance.choice(3, rows))


def measured(truth, found):
    return agreement(truth[:, None].tolist(), found[:, None].tolist(), range(3))


def test_the_figures_are_those_of_scikit_learn():
    truth, found = noisy(200, 0)
    result = measured(truth, found)
    assert result.accuracy.value == np.mean(truth == found)
    wilson = binomtest(int(np.sum(truth == found)), 200).proportion_ci(method="wilson")
    assert result.accuracy[1:] == pytest.approx(tuple(wilson))
    for code, own in result.by_code.items():
        measures = (precision_score, recall_score, cohen_kappa_score)
        expected = [measure(truth == code, found == code) for measure in measures]
        assert [each.value for each in own[2:]] == pytest.approx(expected)


def test_the_intervals_of_a_random_sample_hold_the_truth():
    truth, found = noisy(2000, 1)
    texts, whole, held = list(map(str, range(2000))), measured(truth, found), []
    for seed in range(100):
        rows = random_order(texts, seed)[:100]
        sample = measured(truth[rows], found[rows])
        pairs = zip(*([e.accuracy, *e.by_code[1][2:]] for e in (sample, whole)), strict=True)
        held.append([own.low <= true.value <= own.high for own, true in pairs])
    assert np.sum(held, axis=0).min() >= 90


def test_a_code_that_nobody_gave_has_no_figures():
    table = agreement([[0], [0], []], [[0], [], []], [0, 1]).table({0: "a", 1: "b"})
    assert table.iloc[1].tolist() == ["b", 0, 0, "–", "–", "–"]


def test_the_sample_does_not_depend_on_the_order_of_the_rows():
    texts = [f"text {n}" for n in range(50)]
    drawn = [[each[n] for n in random_order(each, 0)] for each in (texts, texts[::-1])]
    assert drawn[0] == drawn[1] != texts
