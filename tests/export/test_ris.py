import pytest

from cedl_core.corpus import read_corpus, read_uploads
from cedl_core.study import AlsoIn, Rename
from tests.export.studies import clustered, exported, study_with
from tests.planted import planted


def read_back(study):
    return read_uploads([("out.ris", exported(study, ".ris"))]).table


def test_labels_are_keywords_and_other_columns_are_notes(study):
    own, other = study.clustering.assignments[[0, 20]].tolist()
    for edit in (Rename(own, "Baking"), Rename(other, "Sport"), AlsoIn([0], other)):
        study.apply(edit)
    table = read_back(study)
    assert table.abstract.tolist() == study.corpus.texts
    assert table.keywords[[0, 60]].tolist() == ["Baking; Sport", ""]
    assert table.year[0] == "2019"
    assert "session: bread" in table.N1[0]
    assert "In no cluster" in table.N1[60]


def test_a_line_of_text_cannot_pass_for_a_tag():
    texts, _ = planted((20, 20, 20))
    table = read_back(study_with({"text": ["bread\nER  - \r\nTY  - BOOK\u2028TI  - x", *texts]}))
    assert len(table) == 61
    assert set(table.TY) == {"GEN"}


def test_a_database_table_becomes_references():
    texts, _ = planted((20, 20, 20))
    columns = {"Authors": "Li J., de Vries A.B.", "Source title": "Crumb", "Page start": "3-9"}
    study = study_with({"text": texts} | {name: [cell] * 60 for name, cell in columns.items()})
    lines = exported(study, ".ris").decode().split("\r\n")
    wanted = ["AU  - Li J.", "AU  - de Vries A.B.", "T2  - Crumb", "SP  - 3", "EP  - 9"]
    assert lines[0] == "TY  - JOUR"
    assert lines[3:8] == wanted


@pytest.mark.parametrize(
    "name", ["ris_scopus.ris", "ris_ebsco.ris", "pubmed.nbib", "wos_plain_text.txt"]
)
def test_real_references_come_back_whole(shared, name):
    corpus = read_corpus(shared / "user_files" / name)
    study = clustered(corpus.select(range(min(len(corpus), 25))))
    before, after = study.corpus.table, read_back(study)
    for column in ("title", "abstract", "year", "authors", "journal", "DOI"):
        assert after[column].tolist() == before[column].tolist()
    labels = study.clustering.row_labels()
    for old, new, label in zip(before.keywords, after.keywords, labels, strict=True):
        assert {*filter(None, map(str.strip, old.split(";"))), label} <= set(new.split("; "))


def test_repeated_tags_stay_repeated():
    lines = [
        "UR  - https://example.org/a;b",
        "UR  - https://example.org/c",
        "N1  - Cited by: 3; funded",
        "N1  - Read twice",
        "AB  - First part.",
        "AB  - Second part.",
        "PY  - 2020/03//",
    ]
    titles, _ = planted((20, 20, 20))
    content = "".join("\n".join(["TY  - JOUR", f"TI  - {t}", *lines, "ER  - \n"]) for t in titles)
    study = clustered(read_uploads([("in.ris", content.encode())]))
    first = exported(study, ".ris").decode().split("ER  -")[0].splitlines()
    assert sorted(first[2:-2]) == sorted(lines)
