import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core import Corpus, methods
from cedl_core.corpus import read_uploads
from cedl_core.study import (
    SetAside,
    Study,
    add_documents,
    document_mix,
    document_names,
    has_long_documents,
    into_passages,
    is_passages,
    open_study,
    save_study,
)
from tests.planted import planted
from tests.study.studies import corpus_of, words_only


def reports(seed=0):
    """One on bread, one that is a quarter bread and the rest football, and one with no text."""
    texts, _ = planted((100, 120), seed)
    bodies = [" ".join(texts[:60]), "\n\n".join(texts[60:]), ""]
    columns = {"title": ["Report", "Report", ""], "body": bodies, "year": ["1999", "2004", ""]}
    return Corpus(pd.DataFrame(columns, dtype="str"), ("title", "body"), date_column="year")


def test_passages_keep_their_documents_columns_and_end_with_a_sentence():
    cut = into_passages(reports())
    assert has_long_documents(reports())
    assert not has_long_documents(cut)
    assert is_passages(cut)
    assert cut.whole.table.equals(reports().table)
    assert (cut.text_columns, cut.date_column) == (("body",), "year")
    second = cut.table[cut.table["document number"] == "2"]
    assert set(second["year"]) == {"2004"}
    assert second["passage number"].tolist() == [str(n + 1) for n in range(len(second))]
    assert all(text.endswith(".") for text in cut.texts[:-1])
    assert document_names(cut).to_dict() == {"1": "Report", "2": "Report (2)", "3": "Document 3"}


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "word ", "Stop. ", "\n", "文。"]), st.integers(1, 900))
    )
)
def test_no_character_is_lost_and_no_passage_is_long(pieces):
    text = "x" + "".join(piece * times for piece, times in pieces)
    passages = into_passages(corpus_of([text])).texts
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(each) <= 1620 for each in passages)


def test_each_documents_mix_is_found_also_for_added_documents():
    study = Study(into_passages(reports()))
    study.add(methods.run(study.corpus, words_only(2)))
    add_documents(study, reports(seed=1))
    mix = document_mix(study.corpus, study.clustering)
    bread = study.clustering.assignments[0]
    assert mix.index.tolist() == list("123456")
    assert mix[bread].tolist() == pytest.approx([1, 0.25, 0] * 2, abs=0.1)
    assert mix.loc["2"].sum() == pytest.approx(1)


def test_passages_of_files_are_named_by_them_and_can_be_whole_again_after_saving(tmp_path):
    bodies = reports().table["body"][:2]
    files = read_uploads(
        [(f"{n}.txt", body.encode()) for n, body in zip("ab", bodies, strict=True)]
    )
    study = Study(into_passages(files))
    study.add(methods.run(study.corpus, words_only(2)))
    assert study.apply(SetAside([0, 1])).description == "Set aside 2 passages"
    save_study(study, tmp_path / "s.cedl")
    corpus = open_study(tmp_path / "s.cedl").corpus
    assert document_names(corpus).tolist() == ["a.txt", "b.txt"]
    assert corpus.whole.table.equals(files.table)
