import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from cedl_core import CedlError, CodebookClassifier
from tests.planted import planted

TEXTS, TOPICS = planted((20, 20, 20))
NAMES = {"bread": "baking", "football": "", "stars": "astronomy"}


@pytest.fixture(scope="module")
def model():
    return CodebookClassifier(NAMES).fit(TEXTS)


def test_names_alone_code_the_texts_and_new_ones(model):
    assert model.labels_.tolist() == TOPICS
    assert model.classes_.tolist() == list(NAMES)
    new = ["The striker scored twice", "My rye loaf did not rise", ""]
    assert model.predict(new).tolist() == ["football", "bread", "(other)"]
    assert pickle.loads(pickle.dumps(model)).predict(new[:1]).tolist() == ["football"]
    assert model.decision_function(new).shape == (3, 3)


def test_the_order_of_the_rows_changes_nothing(model):
    turned = clone(model).fit(TEXTS[::-1])
    np.testing.assert_allclose(
        turned.decision_function(TEXTS[:9]), model.decision_function(TEXTS[:9]), atol=1e-4
    )


def test_a_few_numbered_rows_teach_the_rest_and_stay():
    y = np.full(60, -1)
    y[[0, 1, 20, 21, 40, 41, 42, 43]] = [7, 7, 3, 3, 5, 5, 5, 7]
    labels = CodebookClassifier(words_only=True).fit(TEXTS, y).labels_
    assert labels[43] == 7
    assert np.mean(labels == np.repeat([7, 3, 5], 20)) > 0.9


def test_it_can_be_cross_validated():
    assert cross_val_score(CodebookClassifier(words_only=True), TEXTS, TOPICS, cv=2).min() > 0.95


def test_statements_give_several_codes():
    model = CodebookClassifier(NAMES, statements=True).fit(TEXTS)
    (codes,) = model.predict_codes(["The football match was lost. The sourdough bread was stale."])
    assert sorted(codes) == ["bread", "football"]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_very_few_texts_are_coded(count):
    assert CodebookClassifier(NAMES).fit(TEXTS[:count]).labels_.tolist() == ["bread"] * count


def test_mistakes_are_named():
    with pytest.raises(NotFittedError):
        CodebookClassifier(NAMES).predict(TEXTS)
    with pytest.raises(CedlError, match="no codes"):
        CodebookClassifier().fit(TEXTS)
    with pytest.raises(CedlError, match="y has 1"):
        CodebookClassifier().fit(TEXTS, ["a"])
