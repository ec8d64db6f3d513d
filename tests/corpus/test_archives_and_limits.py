import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pandas as pd
import pytest

from cedl_core.corpus import archives, limits, read_corpus, read_uploads
from cedl_core.runtime.errors import CedlError

CSV = b"id,text\n1,bees dance\n2,ants march\n3,wasps sting\n"
FILES = {"bees/10.txt": "ten", "bees/2.txt": "two", "ants/1.md": "one", "ants/.DS_Store": "x"}


@pytest.fixture
def lower(monkeypatch):
    return lambda name, most: monkeypatch.setitem(vars(getattr(limits, name)), "most", most)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_a_compressed_file_is_read_as_what_it_holds(read, packer, monkeypatch):
    monkeypatch.setattr(archives, "_KEPT_WHILE_COUNTING", 10)
    suffix = {gzip: "gz", bz2: "bz2", lzma: "xz"}[packer]
    corpus = read(f"a.csv.{suffix}", packer.compress(CSV))
    assert (corpus.format, len(corpus)) == ("csv", 3)


def test_a_folder_a_zip_and_a_tar_give_the_same_rows(tmp_path, read, zipped):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.add(tmp_path, "zoo")
    packed = [read("zoo.zip", zipped(FILES)), read("zoo.tar.gz", buffer.getvalue())]
    for corpus in [read_corpus([tmp_path]), *packed]:
        assert corpus.texts == ["one", "two", "ten"]
        assert corpus.table["folder"].tolist() == ["ants", "bees", "bees"]
        assert corpus.table["source"][1].endswith("/bees/2.txt")
        assert corpus.notes == ()


def test_a_bad_member_is_named_and_the_rest_is_read(read, zipped):
    data = zipped({"a.txt": "bees dance", "b.txt": "ants march"}, zipfile.ZIP_STORED)
    corpus = read("zoo.zip", data.replace(b"bees", b"BEES"))
    assert corpus.texts == ["ants march"]
    assert corpus.notes[0].startswith("zoo.zip/a.txt was left out: it is damaged")


def test_one_files_metadata_does_not_become_text_through_another():
    corpus = read_uploads(
        [
            ("a.csv", b"name,description,source\nKettle,It boils water in a minute,shop\n"),
            ("b.csv", b"name,comment\nAnn Li,The lid came off after a week\n"),
        ]
    )
    assert corpus.texts == ["Kettle\n\nIt boils water in a minute", "The lid came off after a week"]
    assert corpus.table["file_source"].tolist() == ["a.csv", "b.csv"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(CedlError, match=r"no file or folder .*absent\.csv"):
        read_corpus(tmp_path / "absent.csv")


def test_no_archive_path_escapes(tmp_path, monkeypatch, read, zipped):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    corpus = read("a.zip", zipped({"../up.txt": "bees", "..\\back.txt": "ants", "/top.txt": "x"}))
    assert sorted(corpus.table["source"]) == ["a.zip/back.txt", "a.zip/top.txt", "a.zip/up.txt"]
    assert list(tmp_path.rglob("*")) == [inner]


@pytest.mark.parametrize("entity", ['SYSTEM "{}"', '"ha ha ha"'])
def test_no_xml_entity_is_fetched_or_expanded(tmp_path, read, entity):
    (private := tmp_path / "private.txt").write_text("not for the corpus", encoding="utf-8")
    declared = entity.format(private.as_uri())
    with pytest.raises(CedlError, match="declares XML entities"):
        read("a.xml", f"<!DOCTYPE r [<!ENTITY e {declared}>]><r><d>&e;</d><d>bees</d></r>")


def test_size_is_refused(tmp_path, read, lower):
    lower("FILE_SIZE", 0)
    (path := tmp_path / "a.csv").write_bytes(CSV)
    for attempt in (lambda: read_corpus(path), lambda: read("a.csv", CSV)):
        with pytest.raises(CedlError, match=r"a\.csv.*limit of 0 MB a file"):
            attempt()


def test_unpacked_size_is_refused(read, zipped, lower):
    lower("UNPACKED_SIZE", 1)
    half = b"a " * 300_000
    pd.DataFrame({"text": ["a" * 2000] * 1000}).to_parquet(parquet := io.BytesIO())
    for name, data in {
        "a.gz": gzip.compress(half * 2),
        "a.zip": zipped({"a.txt": half, "b.txt": half}),
        "b.zip": zipped({"a.gz": gzip.compress(half), "b.gz": gzip.compress(half)}),
        "a.docx": zipped({"[Content_Types].xml": "", "word/document.xml": half * 2}),
        "a.parquet": parquet.getvalue(),
    }.items():
        with pytest.raises(CedlError, match="limit of 1 MB in all, once unpacked"):
            read(name, data)


def test_nesting_is_refused(read, zipped):
    data = zipped({"a.zip": zipped({"a.csv.gz": gzip.compress(CSV)})})
    assert len(read("a.zip", data)) == 3
    with pytest.raises(CedlError, match="3 archives inside one another"):
        read("a.zip", zipped({"a.zip": data}))


@pytest.mark.parametrize("depth", [60, 5000])
def test_deep_fields_are_refused(read, depth):
    for name, content in {
        "a.json": '{"a":' * depth + '"bees"' + "}" * depth,
        "a.xml": "<x>" * depth + "bees" + "</x>" * depth,
    }.items():
        with pytest.raises(CedlError, match="50 levels"):
            read(name, content)


def test_rows_are_refused_in_every_format(read, workbook, lower):
    lower("ROWS", 3)
    assert len(read("a.csv", CSV)) == 3
    pd.DataFrame({"text": ["bees"] * 9}).to_parquet(parquet := io.BytesIO())
    for name, content in {
        "a.csv": CSV + b"4,flies buzz\n",
        "b.csv": "text\n" + '"bees"\n' * 9,
        "a.jsonl": '{"text": "bees"}\n' * 9,
        "a.txt": "bees\n" * 20,
        "a.ris": "TY  - JOUR\nTI  - Bees\nER  - \n" * 9,
        "a.xlsx": workbook(A=[["text"]] + [["bees"]] * 9),
        "a.parquet": parquet.getvalue(),
    }.items():
        with pytest.raises(CedlError, match=f"{name}.*limit of 3 rows"):
            read(name, content)
    with pytest.raises(CedlError, match="limit of 3 rows"):
        read_uploads([("a.csv", CSV), ("b.csv", CSV)])


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(read, workbook):
    data = workbook(A={0: ["text"], 1_000_000: [None] * 16_000 + ["bees"]})
    with pytest.raises(CedlError, match="cells"):
        read("a.xlsx", data)


def test_too_many_files_are_refused(read, zipped, lower):
    lower("FILES", 3)
    with pytest.raises(CedlError, match="limit of 3 files"):
        read("a.zip", zipped(FILES))
