"""The 0/1 table, SPSS and REFI-QDA, read back as their programs would."""

import csv
import io
import shutil
import subprocess
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from lxml import etree

from cedl_core.corpus import Corpus
from cedl_core.corpus.tables.cells import table_from_columns
from cedl_core.export.findings import Findings
from cedl_core.export.formats import format_of
from cedl_core.study import AlsoIn, Define, Rename, into_passages, into_statements
from tests.export.studies import HOSTILE, clustered, exported, study_beside
from tests.planted import planted

NAMES = {"q": "urn:QDA-XML:project:1.0"}
LONG = {
    "Q12_TEXT": "é" * 700,
    "Q12_TEXT_other": "b" * 1_200,
    "aaaaa2": "c" * 800,
    "意见和建议": "好😀" * 3_000,
}
ODD_NAMES = ["1st", "to", "Age", "age", "What is your job?", "#", "ß" * 50, "ß" * 51, "cluster_0"]


@pytest.fixture(scope="module")
def answers():
    """Each answer makes two points. The last three are a non-answer, a blank and a symbol."""
    texts, _ = planted((20, 20, 20))
    points = [text.split(".")[0] + "." for text in texts]
    texts = [f"😀 {points[n]}\r\n{points[(n + 20) % 60]} \x0b<&>" for n in range(60)]
    table = {"id": [f"r/{n % 62}" for n in range(63)], "text": [*texts, "Nothing", "", "?"]}
    table |= {"age": [str(20 + n) for n in range(62)] + [""], "shop": [HOSTILE[1]] * 63}
    return clustered(into_statements(Corpus(table_from_columns(table), ("text",), id_column="id")))


def test_the_longer_ending_names_the_format():
    assert format_of(Path("a.Wide.csv")).suffix == ".wide.csv"
    assert format_of(Path("wide.csv")).suffix == ".csv"


def test_the_mean_of_a_0_1_column_is_its_share_of_the_base(answers):
    table = pd.read_csv(io.BytesIO(exported(answers, ".wide.csv")))
    findings = Findings.of(answers)
    assert len(table) == 63
    for code in findings.codes:
        column = table[f"cluster_{code.cluster.number} {code.cluster.label}"]
        assert (column.sum(), column.count()) == (code.count, findings.base)
        assert np.isnan(column[61])
    assert table.filter(regex=r"^cluster_\d").sum(axis=1).max() > 1
    assert table.filter(like="(nothing)").sum(axis=1).to_numpy().nonzero()[0].tolist() == [60]


def test_a_further_cluster_is_a_1_too(study):
    other = (int(study.clustering.assignments[0]) + 1) % 3
    study.apply(AlsoIn(np.array([0]), other))
    rows = list(csv.DictReader(io.StringIO(exported(study, ".wide.csv").decode())))
    assert sorted(list(rows[0].values())[-3:]) == ["0", "1", "1"]


@pytest.fixture(scope="module")
def sav(tmp_path_factory):
    columns = {name: ["x"] for name in ODD_NAMES} | {name: [text] for name, text in LONG.items()}
    columns |= {"postcode": ["007", "10001"], "amount": ["-5", "1.25"], "day": ["2024-02-29"]}
    columns |= {name: ["x"] for name in ("年龄段", "年龄性别", "Возраст", "возраст мужа")}
    study = study_beside(**columns)
    study.apply(Rename(0, "配送" * 60))
    path = tmp_path_factory.mktemp("spss") / "table.sav"
    path.write_bytes(exported(study, ".sav"))
    return study, path


def test_spss_gets_valid_names_labels_and_every_cell(sav):
    study, path = sav
    table, about = pyreadstat.read_sav(path)
    names = dict(zip(about.column_labels, about.column_names, strict=True))
    assert [names[each] for each in ODD_NAMES] == [
        *("v_1st", "v_to", "Age", "age_2", "What_is_your_job", "v"),
        *("ß" * 32, "ß" * 31 + "_2", "cluster_0"),
    ]
    assert table[names["text"]].tolist() == study.corpus.texts
    for name, text in LONG.items():
        parts = [names[each] for each in names if each.split(" (part")[0] == name]
        assert "".join(table.loc[0, parts]) == text
    assert table.loc[0, ["postcode", "amount", "day"]].tolist() == ["007", -5, date(2024, 2, 29)]
    assert table.loc[2, ["amount", "day"]].isna().all()
    assert table["cluster"].tolist() == study.clustering.assignments.tolist()
    assert about.variable_value_labels["cluster"][0] == "配送" * 19 + "配…"
    assert names[study.clustering.labels[1]] == "cluster_1"
    assert about.variable_value_labels["cluster_1"] == {0: "Not mentioned", 1: "Mentioned"}


@pytest.mark.skipif(not shutil.which("pspp-convert"), reason="needs PSPP on the PATH")
def test_pspp_reads_the_same_variables_without_a_warning(sav, tmp_path):
    _, path = sav
    done = subprocess.run(["pspp-convert", path, tmp_path / "t.csv"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    table = pd.read_csv(tmp_path / "t.csv")
    assert list(table) == pyreadstat.read_sav(path)[1].column_names
    assert {LONG["Q12_TEXT"], LONG["Q12_TEXT_other"], LONG["aaaaa2"]} <= set(table.loc[0])


def project_of(study):
    """The project, and each coded text with the names of its codes."""
    archive = ZipFile(io.BytesIO(exported(study, ".qdpx")))
    project = etree.fromstring(archive.read("project.qde"))
    guids = project.xpath("//@guid")
    assert len(guids) == len(set(guids)) and set(project.xpath("//@targetGUID")) <= set(guids)
    codes = {each.get("guid"): each.get("name") for each in project.iterfind(".//q:Code", NAMES)}
    coded = []
    for source in project.iterfind("q:Sources/q:TextSource", NAMES):
        text = archive.read(source.get("plainTextPath").replace("internal:/", "sources")).decode()
        assert "\r" not in text
        for each in source.iterfind("q:PlainTextSelection", NAMES):
            span = slice(int(each.get("startPosition")), int(each.get("endPosition")))
            coded.append((text[span], [codes[guid] for guid in each.xpath(".//@targetGUID")]))
    return project, coded


def test_each_statement_is_a_coded_selection_of_its_answer(answers):
    project, coded = project_of(answers)
    statements = zip(answers.corpus.texts, answers.clustering.row_labels(), strict=True)
    expected = [(text.split(), label) for text, label in statements if text]
    assert [(text.split(), codes[0]) for text, codes in coded] == expected
    cases = project.findall("q:Cases/q:Case", NAMES)
    assert len(cases) == 62
    assert [cases[n].get("name") for n in (0, -1)] == ["r 0", "r 0 (2)"]
    assert cases[1].findtext(".//q:IntegerValue", namespaces=NAMES) == "21"
    assert HOSTILE[1] in cases[1].xpath(".//q:TextValue/text()", namespaces=NAMES)


def test_without_statements_whole_documents_are_coded(study):
    other = (int(study.clustering.assignments[0]) + 1) % 3
    study.apply(AlsoIn(np.array([0]), other))
    study.apply(Define(0, HOSTILE[0]))
    project, coded = project_of(study)
    assert [text for text, _ in coded] == study.corpus.texts[:60]
    assert coded[0][1] == [study.clustering.row_labels()[0], study.clustering.labels[other]]
    assert project.findtext(".//q:Code/q:Description", namespaces=NAMES) == HOSTILE[0]


def test_passages_are_selections_of_their_documents():
    texts, _ = planted((60, 60, 60))
    table = table_from_columns({"text": [" ".join(texts[n::3]) for n in range(3)]})
    study = clustered(into_passages(Corpus(table, ("text",))))
    project, coded = project_of(study)
    assert len(project.findall(".//q:TextSource", NAMES)) == 3 < len(coded)
    assert [text for text, _ in coded] == study.corpus.texts
