"""A label's coverage can be counted by hand, and follows every edit."""

import numpy as np
import pytest

from cedl_core import CEDL, Settings
from cedl_core.corpus import corpus_from_texts
from cedl_core.labelling.coverage import coverage, coverage_in_words
from cedl_core.methods import run
from cedl_core.study import Move, Rename, Study

TEXTS = [
    *["Parking fees are high.", "The fee for parking.", "No parking at all.", "Staff not helpful."],
    *["Helpful staff.", "Windows 10 froze.", "Windows 11 froze.", "Windows 11 froze."],
]


@pytest.fixture(scope="module")
def features():
    return run(TEXTS, Settings(k=1, words_only=True)).features


@pytest.mark.parametrize(
    ("label", "rows"),
    [
        ("parking", 3),
        ("parking fees", 2),
        ("parking (fees)", 2),
        ("parking and staff", 5),
        ("mixed: parking, staff, Windows", 8),
        ("Site: staff", 2),
        ("not helpful", 1),
        ("Windows 11", 2),
        ("Windows 10 and parking fees", 3),
        ("parking gripes", 0),
        ("at all", 1),
        ("more parking", 0),
        ("?", 0),
    ],
)
def test_a_row_says_a_label_if_it_has_the_words_of_one_part(features, label, rows):
    assert coverage(label, np.arange(8), features, TEXTS) == rows / 8


def test_coverage_follows_edits_and_undo():
    texts = ["parking"] * 6 + ["staff"] * 4 + ["music"] * 3
    study = Study(corpus_from_texts(texts))
    study.add(run(texts, Settings(k=3, words_only=True)))
    assert study.coverage[0] == 1
    study.apply(Move([6, 7, 8, 9], 0))
    assert study.coverage[0] == 6 / 10
    study.apply(Rename(0, "Staff"))
    assert study.coverage[0] == 4 / 10
    study.undo()
    assert study.coverage[0] == 6 / 10


def test_the_library_gives_a_share_for_each_label():
    model = CEDL(k=2, words_only=True).fit(["parking"] * 6 + ["staff"] * 4)
    assert model.label_coverage_ == [1, 1]


def test_rounding_claims_neither_all_nor_none():
    said = [coverage_in_words(share).split()[-1] for share in (0, 0.001, 0.999, 1)]
    assert said == ["0%", "1%", "99%", "100%"]
