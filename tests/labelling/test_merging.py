"""A merged cluster is labelled after all its parts."""

import pytest

from cedl_core import Settings
from cedl_core.corpus import corpus_from_texts
from cedl_core.methods import run
from cedl_core.study import Ban, Merge, Study, open_study, save_study

SUBJECTS = ["Windows 10", "Windows 11", "helpful staff", "no staff", "tomato soup", "lentil stew"]


@pytest.fixture(scope="module")
def fitted():
    texts = [each for more, each in enumerate(SUBJECTS) for _ in range(15 - more)]
    return texts, run(texts, Settings(k=len(SUBJECTS)))


def merged(fitted, *labels):
    study = Study(corpus_from_texts(fitted[0]))
    study.add(fitted[1])
    numbers = {label: number for number, label in study.clustering.labels.items()}
    return study, study.apply(Merge([numbers[each] for each in labels])).clusters[0]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Windows 11", "Windows 10"], "Windows"),
        (["tomato soup", "lentil stew"], "tomato soup and lentil stew"),
        (["no staff", "helpful staff"], "helpful staff and no staff"),
        (["tomato soup", "Windows 10"], "mixed: Windows 10, tomato soup"),
    ],
)
def test_the_label_covers_every_part(fitted, labels, expected):
    study, number = merged(fitted, *labels)
    assert (study.clustering.labels[number], study.coverage[number]) == (expected, 1)


def test_the_label_is_saved_and_gives_way_to_a_ban(fitted, tmp_path):
    study, number = merged(fitted, "tomato soup", "Windows 10", "helpful staff")
    save_study(study, tmp_path / "study.cedl")
    study = open_study(tmp_path / "study.cedl")
    assert study.clustering.labels[number] == "mixed: Windows 10, helpful staff, tomato soup"
    study.apply(Ban("staff"))
    assert study.clustering.labels[number] == "mixed: Windows 10, tomato soup"
