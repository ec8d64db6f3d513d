import numpy as np
import pytest

from cedl_core import read_corpus
from cedl_core.cli import main
from cedl_core.corpus import read_uploads
from cedl_core.runtime.errors import TextColumnError
from cedl_core.study import open_study
from cedl_core.study.additions.growth import known_rows, with_text_like
from tests.planted import planted

LIKED, DISLIKED = "What did you like?", "What should change?"


def form(columns=(LIKED, DISLIKED), rows=range(20), ids=True):
    liked, disliked = planted((30, 30))[0][::2], planted((0, 0, 15, 15))[0]
    lines = [["id", *columns], *([f"r{n}", liked[n], disliked[n] + " " + liked[n]] for n in rows)]
    return "\n".join(",".join(line[not ids :]) for line in lines).encode()


def read(data, **options):
    return read_uploads([("june.csv", data)], **options)


@pytest.mark.parametrize("question", [LIKED, DISLIKED])
def test_the_studys_question_is_taken_and_a_reworded_one_is_asked_about(question):
    study = read(form(), text=question)
    assert with_text_like(study, read(form())).text_columns == (question,)
    reworded = form([name + " (if any)" * (name == question) for name in (LIKED, DISLIKED)])
    with pytest.raises(TextColumnError, match=r"no column “What .*\?”.*“What .* \(if any\)”"):
        with_text_like(study, read(reworded))
    confirmed = read(reworded, text=f"{question} (if any)")
    assert with_text_like(study, confirmed) is confirmed


def test_rows_are_known_by_id_and_text_or_as_a_whole_file():
    def known(rows, ids=True):
        return known_rows(
            read(form(ids=ids), text=LIKED), read(form(rows=rows, ids=ids), text=LIKED)
        )

    assert known(range(18, 25)).tolist() == [0, 1]
    assert len(known(range(25), ids=False)) == len(known(range(20), ids=False)) == 20
    assert not len(known(range(18, 25), ids=False))
    restarted = form(rows=range(20, 25)).replace(b"r2", b"r")
    assert not len(known_rows(read(form(), text=LIKED), read(restarted, text=LIKED)))


@pytest.fixture
def cedl(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        capsys.readouterr()
        return main([*arguments, "-q"]), capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    (tmp_path / "may.csv").write_bytes(form())
    (tmp_path / "june.csv").write_bytes(form(rows=range(15, 25)))
    assert run(*CLUSTER, "--save", "may.cedl")[0] == 0
    return run


CLUSTER = "cluster", "may.csv", "--text", LIKED, "-k", "2", "--words-only", "--out", "out.csv"


def test_the_command_refuses_a_reworded_question_by_its_name(cedl, tmp_path):
    (tmp_path / "june.csv").write_bytes(form([f"{LIKED} (if any)", DISLIKED]))
    status, said = cedl("assign", "may.cedl", "june.csv", "--out", "june-out.csv")
    assert (status, LIKED in said, "--text" in said) == (2, True, True)
    assert not (tmp_path / "june-out.csv").exists()


def test_known_rows_are_placed_but_not_added_and_a_grown_study_is_not_replaced(cedl):
    status, said = cedl("assign", "may.cedl", "june.csv", "--out", "o.csv", "--save", "both.cedl")
    assert (status, "already has 5 of the 10 rows" in said) == (0, True)
    assert (len(read_corpus("o.csv")), len(open_study("both.cedl").corpus)) == (10, 25)
    status, said = cedl(*CLUSTER, "--save", "both.cedl")
    assert (status, "other documents" in said) == (2, True)
    assert len(open_study("both.cedl").corpus) == 25
    assert cedl(*CLUSTER, "--save", "may.cedl")[0] == 0


def test_one_failed_output_does_not_cost_the_others(cedl, tmp_path, monkeypatch):
    def full(*given):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("cedl_core.study.storage.file._write", full)
    (tmp_path / "out.csv").unlink()
    status, said = cedl(*CLUSTER, "--save", "new.cedl")
    assert (status, "No space left" in said, "Written: out.csv" in said) == (2, True, True)
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        *["june.csv", "may.cedl", "may.csv", "out.csv"]
    ]


def test_the_draft_of_a_killed_save_goes_with_the_next(cedl, tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr("pathlib.Path.unlink", lambda *given, **more: None)
        killed.setattr("pathlib.Path.replace", lambda *given: None)
        cedl(*CLUSTER, "--save", "may.cedl")
    assert len(list(tmp_path.glob(".*part*"))) == 2
    cedl(*CLUSTER, "--save", "may.cedl")
    assert not list(tmp_path.glob(".*part*"))


def test_duplicates_that_the_command_drops_can_be_brought_back_in_its_study(cedl, tmp_path):
    (tmp_path / "may.csv").write_bytes(form(rows=[0, 1, 0, *range(2, 20), 19]))
    for _ in range(2):
        assert cedl(*CLUSTER, "--drop-duplicates", "--save", "once.cedl")[0] == 0
    study, table = open_study("once.cedl"), read_corpus("out.csv").table
    found = study.clustering.assignments
    assert np.flatnonzero(found < 0).tolist() == [2, 21]
    assert found[found >= 0].tolist() == table["cluster"].astype(int).tolist()
    study.bring_back_duplicates()
    assert study.clustering.assignments[[2, 21]].tolist() == found[[0, 20]].tolist()
