"""What a real spreadsheet program makes of the workbook and the CSV."""

import csv
import shutil
import subprocess

import pytest

from cedl_core.study import Rename
from tests.export.studies import exported, study_beside

SOFFICE = shutil.which("soffice")
pytestmark = pytest.mark.skipif(SOFFICE is None, reason="needs LibreOffice (soffice) on the PATH")

COLUMNS = {
    "postcode": ["02135", "007", "10001"],
    "case": ["12345678901234567", "9007199254740993", "5"],
    "answer": ["=1+1", "Zoë’s café, “naïve” 日本語", 'two\nlines, "quoted"'],
    "amount": ["-5", "1.5", "20"],
}
# The import dialog's UTF-8 and “Format quoted field as text”, as docs/exports.md says.
_OPENED_AS = {"book.xlsx": [], "table.csv": ["--infilter=CSV:44,34,76,1,,0,true"]}
# Commas, double quotes, UTF-8, cells as they are shown, and a file for each sheet.
_SAVED_AS = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """Each sheet's columns, as LibreOffice shows them."""
    folder, study = tmp_path_factory.mktemp("office"), study_beside(**COLUMNS)
    study.apply(Rename(int(study.clustering.assignments[0]), "=2+2"))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    saving = ["--convert-to", _SAVED_AS, "--outdir", folder / "out"]
    for name, opening in _OPENED_AS.items():
        file = folder / name
        file.write_bytes(exported(study, file.suffix, ["answer"]))
        command = [SOFFICE, profile, "--headless", *opening, *saving, file]
        subprocess.run(command, check=True, timeout=300)
    sheets = {}
    for file in (folder / "out").iterdir():
        with file.open(encoding="utf-8-sig", newline="") as lines:
            columns = zip(*csv.reader(lines), strict=True)
            sheets[file.stem] = {name: cells for name, *cells in columns}
    return sheets


def test_the_workbook_shows_every_cell_as_typed(shown):
    documents = shown["book-Documents"]
    assert {name: documents[name][:3] for name in COLUMNS} == COLUMNS
    assert len(documents["text"]) == 60
    assert documents["cluster_label"][0] == "=2+2" and "=2+2" in shown["book-Codebook"]["Label"]
    assert "book-By answer" in shown


def test_the_csv_shows_every_cell_as_typed_and_runs_no_formula(shown):
    table = shown["table-table"]
    defused = COLUMNS | {"answer": ["'=1+1", *COLUMNS["answer"][1:]]}
    assert {name: table[name][:3] for name in COLUMNS} == defused
    assert len(table["text"]) == 60 and table["cluster_label"][0] == "'=2+2"
