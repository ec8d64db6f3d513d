"""No method files rows under a label that their text has nothing to do with."""

import numpy as np
import pytest

from cedl_core import Settings
from cedl_core.cocluster.trace import block_summary, word_table
from cedl_core.labelling.support import OTHER
from cedl_core.labelling.wording import parts_of
from cedl_core.methods import run
from tests.planted import planted

WORDS_ONLY = ["dkm", "lingo", "genetic"]
COUNTS = {"wifi": 11, "slow wifi": 3, "noise": 8, "towels": 6, "breakfast": 5, "pool": 4, "gym": 1}
COUNTS |= {"bad wifi": 1, "bad towels": 1, "bad pool": 1}  # One word must not link their topics.
ANSWERS = [answer for answer, count in COUNTS.items() for _ in range(count)]
TOPICAL = planted((20, 20, 20))[0]


def supports(text, label):
    return any(word in text.lower() for part in parts_of(label.lower()) for word in part.split())


@pytest.mark.parametrize("k", [None, 2, 4, 9])
@pytest.mark.parametrize("method", WORDS_ONLY)
def test_a_short_answer_is_under_its_own_word_or_other(method, k):
    found = run(ANSWERS, Settings(method=method, k=k)).clustering
    labels = dict(zip(ANSWERS, found.row_labels(), strict=True))
    others = {answer for answer, label in labels.items() if not supports(answer, label)}
    assert all(labels[answer] == OTHER for answer in others)
    assert bool(others) == any(OTHER in note for note in found.notes)
    assert k or others <= {"gym"}


@pytest.mark.parametrize(
    "repeated", ["Kindly unsubscribe me from the newsletter.", "Unsubscribe me this winter."]
)
@pytest.mark.parametrize("k", [None, 3, 4])
@pytest.mark.parametrize("method", ["cedl", *WORDS_ONLY])
def test_a_text_in_half_the_rows_has_a_label_of_its_own_and_drowns_no_topic(method, k, repeated):
    found = run(TOPICAL + [repeated] * 60, Settings(method=method, k=k, words_only=True)).clustering
    assert supports(repeated, found.row_labels()[-1])
    assert found.sizes[found.assignments[-1]] < 65


@pytest.mark.parametrize("method", WORDS_ONLY)
def test_one_stray_row_adds_no_cluster_to_those_asked_for(method):
    assert len(run([*TOPICAL, "Zyzzyva"], Settings(method=method, k=3)).clustering.clusters) == 3


def test_a_cluster_that_was_set_apart_is_no_co_cluster():
    result = run(TOPICAL + ["Kindly unsubscribe me."] * 60, Settings(method="genetic", k=3))
    found = result.clustering
    words = word_table(found.trace, result.features.vectoriser.vocabulary.spellings)
    summary = block_summary(found.trace, words, found.labels, found.sizes)
    assert list(summary["Co-cluster"]) == [found.labels[number] for number in (1, 2, 3)]
    assert found.trace.count == 3 and np.isfinite(found.trace.tau_b("documents"))
