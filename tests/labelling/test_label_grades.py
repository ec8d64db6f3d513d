"""The grading sheet hides the version, and the tally gives it back."""

import pandas as pd
import pytest

from benchmarks.label_grades import sheet_and_key, tally


@pytest.fixture
def folders(tmp_path):
    for version, clusters in (("old", 20), ("new", 4)):
        numbers = [row % clusters for row in range(200)] + [-1]
        table = {
            "text": [f"about {number} " + "word " * 99 for number in numbers],
            "cluster": numbers,
            "cluster_label": [f"topic {number}" for number in numbers],
        }
        (tmp_path / version).mkdir()
        pd.DataFrame(table).to_csv(tmp_path / version / "tickets.csv", index=False)
    return {version: tmp_path / version for version in ("old", "new")}


def test_the_sheet_is_a_seeded_blind_sample(folders):
    sheet, key = sheet_and_key(folders, seed=0)
    assert sheet.equals(sheet_and_key(folders, seed=0)[0]) and "version" not in sheet
    assert key["version"].value_counts().to_dict() == {"old": 12, "new": 4}
    assert list(key["version"]) != sorted(key["version"], reverse=True)
    for label, documents in zip(sheet["label"], sheet["documents"], strict=True):
        assert documents.count(f"- about {label.split()[1]} ") == 8 and len(documents) < 2000


def test_the_tally_is_by_version_and_needs_every_grade(folders):
    sheet, key = sheet_and_key(folders, seed=0)
    with pytest.raises(SystemExit, match="16 items"):
        list(tally(sheet, key))
    sheet["grade"] = key["version"].map({"old": "vague", "new": " Good"})
    *_, new, old = tally(sheet.iloc[::-1], key)
    assert (new, old) == (("all", "new", 4, 1, 0, 0), ("all", "old", 12, 0, 1, 0))
