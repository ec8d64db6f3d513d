import subprocess
import sys

import pytest

from cedl_core.corpus import corpus_from_lines, corpus_from_texts, read_list
from cedl_core.runtime.errors import CedlError

PAPERS = """id,Abstract,Title,cluster
01,Bees dance to point at food.,Bee dances,=1+1
01,[No abstract available],Ant trails,b
02,,,c
03,Bees  dance to point at food.,Bee dances,d
04,,,e
"""


def test_texts_have_the_title_first_and_no_placeholder(read):
    corpus = read("a.csv", PAPERS)
    assert corpus.texts[:3] == ["Bee dances\n\nBees dance to point at food.", "Ant trails", ""]
    assert corpus.table["id"].tolist() == ["01", "01", "02", "03", "04"]
    assert corpus.table["cluster"][0] == "=1+1"


def test_duplicates_are_flagged_and_left_out_only_when_asked(read):
    corpus = read("a.csv", PAPERS)
    assert corpus.duplicates.tolist() == [-1, -1, -1, 0, -1]
    assert (corpus.summary()["records"], corpus.summary()["duplicates"]) == (5, 1)
    assert corpus.without_duplicates().table["cluster"].to_dict() == dict(
        enumerate(["=1+1", "b", "c", "e"])
    )


def test_the_fingerprint_follows_content_and_columns_only(read):
    corpus = read("a.csv", PAPERS)
    assert corpus.fingerprint == read("b.csv", PAPERS.replace(",", ";")).fingerprint
    assert corpus.fingerprint != corpus.with_columns(text="Title").fingerprint
    assert corpus.fingerprint != corpus.with_columns(id=None).fingerprint
    assert corpus_from_texts(["ab", "c"]).fingerprint != corpus_from_texts(["a", "bc"]).fingerprint


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", "abstract,title\nWasps sting.,Wasps\n"),
        ("b.csv", "text\nWasps sting.\n"),
        ("b.csv", "cluster\nWasps sting.\n"),
        ("b.txt", "Wasps sting."),
    ],
)
def test_extending_keeps_every_rows_text(read, name, content):
    first, second = read("a.csv", PAPERS), read(name, content)
    assert first.extended(second).texts == first.texts + second.texts
    assert second.extended(first).texts == second.texts + first.texts


def test_extending_matches_columns(read):
    extended = read("a.csv", PAPERS).extended(read("b.csv", "abstract,title\nThey sting.,Wasps\n"))
    assert extended.table.iloc[-1].tolist() == ["", "They sting.", "Wasps", ""]


def test_pasted_lines_and_texts():
    assert corpus_from_lines(" price \r\n\nNA\rnone").texts == ["price", "NA", "none"]
    corpus = corpus_from_texts(["a cat", None, float("nan")])
    assert (corpus.texts, corpus.is_table) == (["a cat", "", ""], False)
    assert (list(corpus.table), corpus.summary()["text_fields"]) == (["document_text"], ["text"])
    with pytest.raises(CedlError, match="no text"):
        corpus_from_lines(" \n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_entry_of_a_list_is_read(encoding):
    data = "the\r\nall rights reserved \r\n\r\ndéjà\r\nthe".encode(encoding)
    assert read_list(data) == ("the", "all rights reserved", "déjà")


def test_importing_loads_no_formats_library():
    libraries = {"bibtexparser", "docx", "lxml", "markdown_it", "pypdfium2", "python_calamine"}
    program = f"import sys, cedl_core.corpus; print(sorted(sys.modules.keys() & {libraries}))"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert result.stdout.strip() == b"[]"
