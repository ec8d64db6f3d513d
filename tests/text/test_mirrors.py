import random

import pandas as pd
import pytest

from cedl_core import CEDL, CedlError, Settings, methods, read_corpus
from cedl_core.cli import main
from cedl_core.evaluation.measures import f_measure
from cedl_core.text.mirrors import ignoring_values, mirrored_column

HOTELS = ["Grand Meridian Palace", "Harbour Lodge", "Alpine Summit Chalet"]
REMARKS = {
    "a": ["cold breakfast", "stale breakfast", "tiny breakfast", "late breakfast"],
    "b": ["noisy room", "dusty room", "dark room", "damp room"],
}


def write_reviews(path, spelled=True):
    rows = [
        {"review": f"{hotel * spelled} had a {remark} {when}", "hotel": hotel, "kind": kind}
        for hotel in HOTELS
        for kind, remarks in REMARKS.items()
        for remark in remarks
        for when in ("again", "too", "for us")
    ]
    table = pd.DataFrame(rows)
    table["guest"] = random.Random(0).choices(["solo", "family"], k=len(table))
    table.to_csv(path, index=False)
    return path


def test_a_mirrored_column_is_named_and_can_be_ignored(tmp_path):
    corpus = read_corpus(write_reviews(tmp_path / "in.csv"), text="review")
    assert mirrored_column(CEDL(k=3).fit(corpus).clustering_, corpus) == "hotel"
    found = methods.run(corpus, ignoring_values(Settings(k=2), corpus, "hotel")).clustering
    assert f_measure(corpus.table["kind"].tolist(), found.assignments) == 1
    assert not found.notes


def test_a_name_inside_a_value_is_ignored_too(tmp_path):
    rows = [("late flight", "qantas-airways"), ("lost bag", "Lufthansa Cargo")]
    pd.DataFrame(rows, columns=["text", "airline"]).to_csv(tmp_path / "in.csv", index=False)
    corpus = read_corpus(tmp_path / "in.csv", text="text")
    ignored = set(ignoring_values(Settings(), corpus, "airline").stop_words)
    assert {"qantas", "Lufthansa"} <= ignored and not {"airways", "Cargo"} & ignored


def test_the_texts_own_name_for_a_value_is_ignored_and_its_topic_is_not(tmp_path):
    rows = [
        (f"{name} {remark} {when}", value)
        for name, value, kind in [("NorthwayAir", "Northway", "a"), ("flyzed", "Zed", "b")]
        for remark in REMARKS[kind]
        for when in ("again", "too")
    ]
    pd.DataFrame(rows, columns=["text", "airline"]).to_csv(tmp_path / "in.csv", index=False)
    corpus = read_corpus(tmp_path / "in.csv", text="text")
    ignored = ignoring_values(Settings(), corpus, "airline").stop_words
    assert set(ignored) == {"Northway", "Zed", "northwayair", "flyzed"}


def test_a_topic_column_that_the_texts_do_not_spell_gets_no_note(tmp_path):
    corpus = read_corpus(write_reviews(tmp_path / "in.csv", spelled=False), text="review")
    found = methods.run(corpus, Settings(k=2)).clustering
    assert f_measure(corpus.table["kind"].tolist(), found.assignments) == 1
    assert not found.notes


def test_answers_that_are_nothing_but_their_code_get_no_note(tmp_path):
    words = ["parking", "staff", "price"]
    rows = [(f"{lead} {word}", word) for word in words for lead in ("", "my", "our", "more")]
    pd.DataFrame(rows, columns=["answer", "about"]).to_csv(tmp_path / "in.csv", index=False)
    corpus = read_corpus(tmp_path / "in.csv", text="answer")
    assert not methods.run(corpus, Settings(k=3)).clustering.notes


def test_the_command_line_names_the_option_which_ends_the_note(tmp_path, capsys):
    given = ["cluster", str(write_reviews(tmp_path / "in.csv")), "--text", "review", "-k", "3"]
    assert main([*given, "--out", str(tmp_path / "a.csv")]) == 0
    assert '--ignore-values "hotel"' in capsys.readouterr().err
    assert main([*given, "--out", str(tmp_path / "b.csv"), "--ignore-values", "hotel"]) == 0
    assert "repeat the column" not in capsys.readouterr().err


@pytest.mark.parametrize(("column", "said"), [("hostel", "no column"), ("review", "text itself")])
def test_a_wrong_column_is_refused(tmp_path, column, said):
    corpus = read_corpus(write_reviews(tmp_path / "in.csv"), text="review")
    with pytest.raises(CedlError, match=said):
        ignoring_values(Settings(), corpus, column)
