import numpy as np
import pytest

from cedl_core import Settings
from cedl_core.cache import Stage, StageCache
from cedl_core.methods import run
from cedl_core.preparation import Supplied, prepare
from cedl_core.preview import Preview
from tests.planted import planted

TEXTS = planted()[0]


def steps_and_result(settings, previews=True):
    steps = []
    return steps, run(TEXTS, settings, progress=steps.append, previews=previews).clustering


@pytest.mark.parametrize("words_only", [True, False])
def test_the_landmarks_clusters_come_early_at_no_cost_and_change_nothing(words_only):
    settings = Settings(landmarks=36, k=3, words_only=words_only)
    steps, found = steps_and_result(settings)
    stages = [step.stage for step in steps]
    (early,) = (place for place, step in enumerate(steps) if step.detail)
    preview = steps[early].detail
    assert early < stages.index("Scoring every document")
    assert set(preview.labels) == set(found.labels.values())
    assert (preview.landmarks, preview.title) == (36, "3 clusters")
    assert sum(preview.shares) == pytest.approx(1)
    assert stages.count("Proposing clusters") == stages.count("Choosing labels") == 1

    plain = steps_and_result(settings, previews=False)[1]
    assert found.labels == plain.labels
    assert np.array_equal(found.assignments, plain.assignments)
    assert np.array_equal(found.scores, plain.scores)


@pytest.mark.parametrize("more", [{}, {"landmarks": 36, "preset": "paper"}])
def test_a_small_corpus_and_a_run_without_a_tree_have_no_preview(more):
    steps, _ = steps_and_result(Settings(k=3, words_only=True, **more))
    assert not any(step.detail for step in steps)


def test_many_clusters_are_previewed_by_their_themes():
    assert Preview(3000, 90, ("a", "b"), (0.6, 0.4)).title == "90 clusters under 2 themes"


def test_phrases_found_during_the_encoding_are_those_found_afterwards():
    settings, steps, cache = Settings(k=3), [], StageCache()
    ahead = run(TEXTS, settings, cache, steps.append).clustering.trace.candidates
    assert "Finding phrases" not in [step.stage for step in steps]
    later = prepare(TEXTS, settings, Stage(), Supplied(), offer_ks=False).candidates
    assert ahead.pool.texts == later.pool.texts
    assert np.array_equal(ahead.vectors.embeddings, later.vectors.embeddings)
    assert (ahead.counts != later.counts).nnz == 0
