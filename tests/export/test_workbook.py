import io
import zipfile

import pytest

from cedl_core.corpus import corpus_from_texts
from cedl_core.export import workbook
from cedl_core.runtime.errors import CedlError
from cedl_core.study import AlsoIn, Define, Rename, into_passages
from tests.export.studies import clustered, exported, sheets_of, study_beside, study_with
from tests.planted import planted


def said(sheet):
    return " ".join(str(cell) for row in sheet for cell in row)


def test_the_codebook_has_definitions_counts_examples_and_its_base(study):
    study.apply(Define(0, "Anything on this topic."))
    heads, *rows = sheets_of(study)["Codebook"]
    codes = [dict(zip(heads, row, strict=True)) for row in rows]
    assert codes[0]["Definition"] == "Anything on this topic."
    assert [code["n"] for code in codes[:4]] == [20, 20, 20, 60]
    assert codes[0]["%"] == pytest.approx(20 / 60)
    assert codes[0]["Example 1"] == study.corpus.texts[study.clustering.rows_of(0)[0]]
    assert codes[0]["Coverage"] == pytest.approx(study.coverage[0])
    assert "Base: the 60 documents with text (1 blank left out)" in said(rows)


def test_a_repeated_text_is_an_example_once():
    texts, _ = planted((20, 20, 20))
    heads, first, *_ = sheets_of(study_with({"text": texts + [texts[0]] * 60}))["Codebook"]
    assert len(set(first[heads.index("Example 1") :])) == 3


def test_crosstabs_add_up_and_say_whether_further_clusters_count(study):
    study.apply(AlsoIn([0], int(study.clustering.assignments[20])))
    sheets = sheets_of(study, ["year", "session"])
    assert list(sheets) == ["Documents", "Codebook", "Findings", "By year", "By session", "Method"]
    rows = sheets["By session"]
    tables = [at + 3 for at, row in enumerate(rows) if row[0] == "Documents"]
    main, further = ([row[2:] for row in rows[at : at + 4]] for at in tables)
    assert sorted(main) == [[0, 0, 20, 20], [0, 20, 0, 20], [20, 0, 0, 20], [20, 20, 20, 60]]
    assert sum(row[-1] for row in further[:3]) == 60 + len(study.clustering.further[0])
    assert "further clusters do not count" in rows[tables[0] - 2][0]
    assert "Further clusters count" in rows[tables[1] - 2][0]


def test_text_stays_text_and_numbers_stay_numbers():
    texts = ["=1+1", "{=A1}", "http://localhost/x", "<r>a & b</r>", "_x000D_", " a\r\nb ", "007"]
    study = study_beside(**{"=A1": [*texts, "-5", "2.5"], "a/b:[c]": ["x", "y"] * 30})
    study.apply(Rename(0, "=2+2"))
    sheets = sheets_of(study, ["a/b:[c]", "=A1"])
    assert [row[1] for row in sheets["Documents"][:10]] == ["=A1", *texts, -5, 2.5]
    assert "By a b  c" in sheets
    with zipfile.ZipFile(io.BytesIO(exported(study, ".xlsx"))) as archive:
        markup = b"".join(map(archive.read, archive.namelist()))
    assert b"<f>" not in markup and b"<f " not in markup and b"<hyperlink" not in markup


def test_a_text_too_long_for_a_cell_goes_on_in_further_columns():
    long = "a" + "😀" * 20_000 + "word " * 7_000
    sheets = sheets_of(study_beside(note=[long, "short"]))
    heads, first, second, *_ = sheets["Documents"]
    assert heads[1:4] == ["note", "note (part 2)", "note (part 3)"]
    assert "".join(first[1:4]) == long
    assert all(len(cell.encode("utf-16-le")) <= 2 * 32_767 for cell in first[1:4])
    assert second[1:4] == ["short", "", ""]
    assert "go on in “note (part 2)”" in said(sheets["Codebook"])


def test_rows_past_the_limit_go_on_in_further_sheets(study, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 25)
    sheets = sheets_of(study)
    parts = [sheets[name] for name in ("Documents", "Documents 2", "Documents 3")]
    assert [row[0] for part in parts for row in part[1:]] == study.corpus.texts
    assert "Documents 2" in said(sheets["Codebook"])


def test_too_many_columns_are_refused(study, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_COLUMNS", 4)
    with pytest.raises(CedlError, match="CSV or JSON Lines"):
        exported(study, ".xlsx")


def test_passages_bring_each_documents_mix():
    texts, _ = planted((60, 60))
    corpus = into_passages(corpus_from_texts([" ".join(texts[:60]), " ".join(texts[60:])]))
    _, *rows = sheets_of(clustered(corpus, k=2))["Mix by document"]
    assert sorted(row[1:] for row in rows[:2]) == [[0, 1], [1, 0]]
