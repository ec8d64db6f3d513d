from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import cedl_core
from cedl_core import CEDL, CedlError, Settings, fitted
from cedl_core.evaluation.measures import f_measure
from cedl_core.settings import DECLARATIONS
from tests.planted import planted

TEXTS, TOPICS = planted()
ODD_AND_EVEN = np.arange(len(TEXTS)) % 2


def test_it_follows_scikit_learns_conventions():
    model = clone(CEDL(k=3, words_only=True).set_params(random_state=7))
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)
    labels = model.fit_predict(pd.Series(TEXTS))
    assert (model.k_, model.h1_, model.run_.settings.seed) == (3, fitted.NEIGHBOUR_SHARE, 7)
    assert np.array_equal(model.predict(TEXTS), labels)
    assert model.predict(["Rye flour makes a sticky dough.", "", None]).tolist() == [
        labels[0],
        -1,
        -1,
    ]


@pytest.mark.parametrize("name", ["CEDL", "GeneticCoclustering"])
def test_every_setting_of_a_method_is_a_parameter_with_the_same_default(name):
    estimator = getattr(cedl_core, name)
    parameters = {each.name: each.default for each in fields(estimator)}
    assert Settings(seed=parameters.pop("random_state"), **parameters) == Settings()
    assert {n for n, d in DECLARATIONS.items() if estimator.method in d.methods} <= set(parameters)


def test_own_phrases_are_the_only_candidates():
    model = CEDL(k=3, words_only=True, phrases=["Black Holes", "rye flour", "penalty kick"])
    assert set(model.fit(TEXTS).cluster_labels_) == set(model.phrases)


def test_own_embeddings_replace_the_encoder():
    texts = [f"item{number} thing{number}" for number in range(len(TEXTS))]
    embeddings = np.eye(8)[ODD_AND_EVEN] + np.random.default_rng(0).normal(0, 0.05, (len(texts), 8))
    assert f_measure(ODD_AND_EVEN, CEDL(k=2).fit(texts, embeddings=embeddings).labels_) == 1


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_own_matrices_decide_the_clusters_and_rule_out_predict(preset):
    sides = np.eye(2)[ODD_AND_EVEN]
    model = CEDL(k=2, preset=preset, words_only=True, phrases=["winter", "summer"])
    model.fit(TEXTS, S_dd=sides @ sides.T, S_pp=np.eye(2), S_dp=sides)
    assert f_measure(ODD_AND_EVEN, model.labels_) == 1
    assert f_measure(TOPICS, model.labels_) < 0.5
    with pytest.raises(CedlError, match="cannot place new texts"):
        model.predict(TEXTS)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: CEDL(k=0).fit(TEXTS), "k must be a whole number from 1 to 300"),
        (lambda: CEDL(preset="fast").fit(TEXTS), "preset must be one of default, paper"),
        (lambda: CEDL().fit("one text"), "list of texts"),
        (lambda: CEDL().fit([]), "no texts"),
        (lambda: CEDL(stop_words="the").fit(TEXTS), "list of strings"),
        (lambda: CEDL().fit(TEXTS, S_dd=np.eye(3)), "S_dd must be 75 × 75"),
        (lambda: CEDL().fit(TEXTS, S_dp=np.eye(3)), "need `phrases`"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(CedlError, match=message):
        attempt()


@pytest.mark.parametrize("texts", [{"a": "A text.", "b": "More."}, {"A text.", "More."}, None])
def test_what_is_no_list_of_texts_is_refused(texts):
    with pytest.raises(ValueError, match="Pass a list of texts"):
        CEDL().fit(texts)
