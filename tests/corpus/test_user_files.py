import json

from cedl_core.corpus import read_corpus, read_uploads


def test_every_real_export_is_read_with_no_option(shared):
    folder = shared / "user_files"
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    keys = ("format", "records", "with_text", "text_fields")
    for name, wanted in expected.items():
        corpus = read_corpus(folder / name)
        summary = corpus.summary()
        assert {key: summary[key] for key in keys} == {key: wanted[key] for key in keys}, name
        assert any(wanted["contains"] in text for text in corpus.texts), name


def test_files_give_the_same_texts_together_as_alone(shared):
    names = ["ris_ebsco.ris", "csv_embase.csv", "pdf_udhr_french.pdf", "carrot2_seattle.xml"]
    paths = [shared / "user_files" / name for name in names]
    together = read_uploads([(path.name, path.read_bytes()) for path in paths])
    assert together.texts == [text for path in paths for text in read_corpus(path).texts]
    assert together.format == "mixed"


def test_two_exports_of_one_search_are_duplicates(shared):
    folder = shared / "user_files"
    corpus = read_corpus(folder / "wos_plain_text.txt", folder / "wos_tab_utf16.txt")
    assert corpus.duplicates.tolist() == [-1] * 50 + list(range(50))


def test_a_copy_without_doi_year_or_pages_is_a_duplicate(shared):
    folder = shared / "user_files"
    corpus = read_corpus(folder / "csv_embase.csv", folder / "ris_embase_bom_n2.ris")
    assert corpus.summary()["duplicates"] == 6


def test_every_input_that_was_once_misread_is_read_right(shared):
    folder = shared / "failing_inputs"
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    for name, wanted in expected.items():
        corpus = read_corpus(folder / name)
        summary, text = corpus.summary(), "\n".join(corpus.texts)
        assert all(summary[key] == wanted[key] for key in summary.keys() & wanted.keys()), name
        assert wanted.get("contains", "") in text, name
        assert wanted.get("absent", "\0") not in text, name
