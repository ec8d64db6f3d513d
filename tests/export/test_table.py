import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core.corpus import corpus_from_texts, read_uploads
from cedl_core.corpus.non_answers import BLANK
from cedl_core.export.findings import Findings
from cedl_core.export.formats import export
from cedl_core.export.table import renaming_notes, result_table
from cedl_core.runtime.errors import CedlError
from cedl_core.study import SET_ASIDE, AlsoIn, Merge, Move, Rename, SetAside
from tests.export.studies import clustered, exported, study_beside
from tests.planted import planted

ADDED = ["cluster", "cluster_label", "cluster_phrases", "cluster_score", "also_in"]


def csv_rows(study):
    return list(
        csv.DictReader(io.StringIO(exported(study, ".csv").decode("utf-8-sig"), newline=""))
    )


def json_rows(study):
    return [json.loads(line) for line in exported(study, ".jsonl").decode().splitlines()]


def test_every_row_and_column_comes_back_with_the_five_added(study):
    table = result_table(Findings.of(study))
    assert list(table) == ["text", "session", "year", *ADDED]
    assert table[list(study.corpus.table)].equals(study.corpus.table)
    assert table.iloc[-1][ADDED].tolist() == [-1, BLANK, "", 0, ""]


def test_loose_texts_get_a_document_text_column():
    rows = csv_rows(clustered(corpus_from_texts(planted((20, 20, 20))[0])))
    assert list(rows[0]) == ["document_text", *ADDED]


def test_the_path_column_is_there_only_for_a_hierarchy(study):
    findings = Findings.of(study)
    deep = replace(findings.clustering, subtopics={0: ("rye", "crust")})
    table = result_table(replace(findings, respondents=replace(findings.respondents, placed=deep)))
    assert table.cluster_path[:2].tolist() == [
        f"{table.cluster_label[0]} > rye > crust",
        table.cluster_label[1],
    ]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_exports_follow_the_edits(study, suffix):
    first, second, third = study.clustering.assignments[[0, 20, 40]].tolist()
    study.apply(Merge([first, second], "Leisure"))
    merged = int(study.clustering.assignments[0])
    for edit in (Rename(third, "Sky"), Move([1], third), SetAside([2]), AlsoIn([3], third)):
        study.apply(edit)
    table = read_uploads([(f"out{suffix}", exported(study, suffix))]).table
    assert table.text.tolist() == study.corpus.table.text.tolist()
    assert table.cluster_label[[0, 1, 2, 20, 40]].tolist() == [
        "Leisure", "Sky", SET_ASIDE, "Leisure", "Sky",
    ]  # fmt: skip
    assert table.cluster[[0, 1, 2]].tolist() == [str(merged), str(third), "-1"]
    assert table.also_in[3] == str(third)


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_ids_and_a_column_named_cluster_come_back_unchanged(suffix):
    ids = ["1234567890123456789", "1234567890123456788", "007", "007", "12"]
    study = study_beside(key=ids, cluster=["north", "south"])
    table = read_uploads([(f"out{suffix}", exported(study, suffix))]).table
    assert table.key[:5].tolist() == ids
    assert table.cluster[:2].tolist() == ["north", "south"]
    assert table["cluster (2)"].astype(int).tolist() == study.clustering.assignments.tolist()
    assert "“cluster (2)”" in renaming_notes(Findings.of(study))[0]


def test_csv_defuses_formulas_and_nothing_else():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-cmd|x"]
    harmless = [
        "-5",
        "+3.5",
        "-1,234.50",
        "-5%",
        "-1e-3",
        "-",
        "a=b",
        "NA",
        'é, "ü"\r\nnext',
        " x ",
    ]
    study = study_beside(**{"=name": formulas + harmless})
    study.apply(Rename(0, "=2+2"))
    rows = csv_rows(study)
    assert exported(study, ".csv").startswith(b"\xef\xbb\xbf")
    assert [row["'=name"] for row in rows[:17]] == [f"'{each}" for each in formulas] + harmless
    assert "'=2+2" in {row["cluster_label"] for row in rows}


def test_csv_runs_nothing_where_excel_splits_at_semicolons():
    risky = ["a;=1+1", "a; @SUM(A1)", 'a;"=1', "a\n=1+1", "a\r\n- cmd|x", "a;-2+3;+A1", "a;-"]
    harmless = ["a; b", "3;-5;+2.5%", "list:\n- one thing\n- another", "a = b; c"]
    study = study_beside(note=risky + harmless)
    notes = [row["note"] for row in csv_rows(study)[:11]]
    assert [each.replace("'", "") for each in notes] == risky + harmless
    assert notes[7:] == harmless
    lines = exported(study, ".csv").decode("utf-8-sig").splitlines()
    cells = [cell.strip(' "') for row in csv.reader(lines, delimiter=";") for cell in row]
    signed = [cell.split('"')[0].split(",")[0] for cell in cells if cell.startswith(tuple("=+-@"))]
    assert signed == ["-5", "+2.5%", "- one thing", "- another"]


def test_json_lines_has_numbers_lists_and_untouched_text():
    study = study_beside(change=["-5", "1.5"], code=["12", "007"], **{"100%s": ["=1+1"]})
    first, _, third, *_ = json_rows(study)
    assert [first[name] for name in ("change", "code", "100%s")] == [-5, "12", "=1+1"]
    assert third["change"] is None
    assert first["cluster_phrases"] == list(study.clustering.cluster(first["cluster"]).phrases)
    assert isinstance(first["also_in"], list)


@given(st.lists(st.text() | st.text('",\r\n\\\u2028\x85'), min_size=1, max_size=5))
def test_any_text_survives_csv_and_json_lines(cells):
    cells = [f"a{cell}" for cell in cells]
    study = study_beside(note=cells)
    assert [row["note"] for row in json_rows(study)[: len(cells)]] == cells
    for row, cell in zip(csv_rows(study), cells, strict=False):
        assert row["note"].replace("'", "") == cell.replace("'", "")
        assert row["note"] == cell or set(cell) & set(";\r\n")


def test_a_failed_export_leaves_the_old_file_and_nothing_else(study, tmp_path, monkeypatch):
    def fill_the_disk(findings, file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    path = tmp_path / "out" / "table.jsonl"
    path.parent.mkdir()
    path.write_bytes(b"old")
    monkeypatch.setattr("cedl_core.export.table.write_json_lines", fill_the_disk)
    with pytest.raises(CedlError, match="No space left"):
        export(Findings.of(study), path)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]
