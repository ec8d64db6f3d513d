import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from cedl_core import CedlError, Settings, methods
from cedl_core.arrays import centred
from cedl_core.evaluation.scorecard import internal_measures
from cedl_core.evaluation.separability import separability
from cedl_core.evaluation.stability import DISSOLVES, SOLID, best_overlaps, has_structure, stability
from cedl_core.runtime.progress import Cancelled
from tests.every_method import EVERY_METHOD
from tests.planted import planted

TEXTS, TRUTH = planted()
WORDS = Settings(words_only=True, k=3)


@pytest.fixture(scope="module")
def run():
    return methods.run(TEXTS, WORDS)


def salad(seed):
    chance, words = random.Random(seed), " ".join(TEXTS).split()
    return [" ".join(chance.choices(words, k=18)) for _ in range(120)]


def test_cohesion_and_silhouette_match_their_definitions(run):
    groups = run.clustering.assignments
    points = centred(run.features.of_rows(np.arange(len(TEXTS))).embeddings)
    found = internal_measures(run.features, groups)
    own = points[groups == 0]
    assert found.cohesions[0] == pytest.approx((own @ own.T)[np.triu_indices(25, 1)].mean(), 1e-3)
    assert found.silhouette == pytest.approx(
        silhouette_score(points, groups, metric="cosine"), 1e-3
    )


def test_random_clusters_have_no_cohesion_and_numbers_may_have_gaps(run):
    found = internal_measures(run.features, np.random.default_rng(0).choice([-1, 2, 7], 75))
    assert found.clusters.tolist() == [2, 7]
    assert abs(found.cohesion) < 0.05
    assert internal_measures(run.features, np.full(75, -1)).silhouette == 0


def test_overlap_is_the_best_jaccard_index():
    assert best_overlaps(np.array([[6, 2], [0, 4]])) == pytest.approx([6 / 8, 4 / 6])


def test_planted_clusters_are_solid(run):
    found = stability(run, rounds=3)
    assert {found.verdict(number) for number in range(3)} == {SOLID}
    assert found.summary == "Of 3 clusters, 3 are solid."


def test_an_arbitrary_cluster_is_likely_to_dissolve(run):
    assignments = run.clustering.assignments.copy()
    assignments[::8] = 9
    clusters = (*run.clustering.clusters, replace(run.clustering.clusters[0], number=9))
    found = stability(
        run, replace(run.clustering, assignments=assignments, clusters=clusters), rounds=3
    )
    assert found.verdict(9) == DISSOLVES
    assert "1 is likely to dissolve" in found.summary


@pytest.mark.parametrize("seed", range(3))
def test_word_salad_is_said_to_have_no_structure(seed):
    found = stability(methods.run(salad(seed), WORDS), rounds=1)
    assert found.summary.startswith("No structure")
    assert {found.verdict(number) for number in found.overlaps} == {DISSOLVES}


def test_structure_is_not_judged_on_a_few_documents(run):
    assert has_structure(run.features.landmark_vectors.counts[:10]) is None


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_every_method_can_be_resampled(settings):
    fitted = methods.run([*TEXTS, "", TEXTS[0]], replace(settings, k=3, landmarks=60))
    overlaps = stability(fitted, rounds=1).overlaps
    assert list(overlaps) == list(fitted.clustering.labels)
    assert 0.3 < np.nanmax(list(overlaps.values())) <= 1


def test_resampling_encodes_no_document_again(monkeypatch):
    fitted = methods.run(TEXTS, Settings(k=3))
    monkeypatch.setattr("cedl_core.text.vectoriser._encode_part", None)
    assert stability(fitted, rounds=1).verdict(0) == SOLID


def test_resampling_can_be_cancelled(run):
    def cancel(step):
        if step.done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        stability(run, progress=cancel)


def test_true_topics_are_separable_and_shuffled_ones_are_not(run):
    found = separability(run.features, TRUTH, repeats=2)
    assert (found.lfda.mean, found.svm.mean, found.documents) == (1, 1, 75)
    shuffled = separability(run.features, random.Random(0).sample(TRUTH, 75), repeats=2)
    assert max(shuffled.lfda.mean, shuffled.svm.mean) < 0.55


def test_separability_leaves_out_copies_blanks_and_rare_topics():
    features = methods.run([*TEXTS, *TEXTS], WORDS).features
    found = separability(features, ["rare", "", *TRUTH[2:]] * 2, repeats=1)
    assert (found.documents, found.topics, found.rare_topics) == (73, 3, 1)
    with pytest.raises(CedlError, match="two true topics"):
        separability(features, ["one"] * 150)
