"""Studies that released versions saved open whole. See make_fixtures.py."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from cedl_core.study import (
    Rename,
    StudyStore,
    add_documents,
    assign,
    open_study,
    save_study,
)
from cedl_core.study.storage.database import FORMAT
from cedl_core.study.storage.file import study_from_bytes
from tests.planted import planted
from tests.study.storage.make_fixtures import SAVED, shown
from tests.study.studies import assert_coherent, corpus_of

STEMS = [path.name.removesuffix(".cedl.gz") for path in sorted(SAVED.glob("*.cedl.gz"))]


def saved(stem, ending="cedl"):
    return gzip.decompress((SAVED / f"{stem}.{ending}.gz").read_bytes())


@pytest.mark.parametrize("stem", STEMS)
def test_every_row_run_and_undo_step_is_as_it_was_also_when_saved_again(stem, tmp_path):
    study = study_from_bytes(saved(stem), stem)
    save_study(study, tmp_path / "unbuilt.cedl")
    expected = json.loads(saved(stem, "json"))
    assert shown(study) == expected
    save_study(study, tmp_path / "built.cedl")
    assert shown(open_study(tmp_path / "built.cedl")) == expected
    assert shown(open_study(tmp_path / "unbuilt.cedl")) == expected


@pytest.mark.parametrize("stem", [each for each in STEMS if "passages" not in each])
def test_every_run_has_its_trace_and_takes_new_rows(stem):
    study = study_from_bytes(saved(stem), stem)
    stars = "The space telescope follows the distant galaxy and the black hole near the valley."
    for run in study.runs:
        study.make_current(run)
        assert (run.fitted_rows, run.added_rows) == (30, 3)
        assert (run.run.clustering.trace is None) == (run.run.settings.method in ("dkm", "lingo"))
        assert assign(study, corpus_of([stars])).assignments[0] == run.clustering.assignments[25]
    assert len(add_documents(study, corpus_of(*planted((3, 3, 3), seed=4)))) == 9
    assert_coherent(study.clustering)


def test_passages_of_format_1_can_be_whole_documents_again():
    corpus = study_from_bytes(saved("format_1_of_passages"), "").corpus
    assert corpus.whole.table["title"].tolist() == ["Baking", "Sport", ""]
    assert corpus.whole.texts[0].split() == " ".join(planted((40, 40))[0][:40]).split()


def test_the_store_lists_an_old_study_and_upgrades_it_with_its_next_change(tmp_path, monkeypatch):
    store, id = StudyStore(home=tmp_path), "1" * 32
    store.folder.mkdir()
    (path := store.folder / f"{id}.cedl").write_bytes(saved("format_1_every_method"))
    (info,) = store.list()
    assert (info.rows, info.runs, info.text_columns, info.problem) == (33, 4, ("text",), None)
    study = store.open(id)
    study.rebuild()
    study.apply(Rename(min(study.clustering.labels), "Newer"))
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (FORMAT,)
    monkeypatch.delattr("cedl_core.methods.cluster")
    assert "Newer" in store.open(id).clustering.labels.values()


def test_format_2_keeps_its_undo_steps():
    study = study_from_bytes(saved("format_2_with_history"), "")
    assert study.next_redo.description == "Renamed the study to “With history”"
    while study.undo():
        assert_coherent(study.clustering)
    assert (len(study.corpus), len(study.runs), study.current.edits) == (30, 1, ())
