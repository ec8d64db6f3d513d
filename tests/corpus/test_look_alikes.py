"""Rows that only look like copies, or like part of another row, stay rows of their own."""

import pytest

from cedl_core import CedlError
from cedl_core.corpus import read_uploads
from cedl_core.corpus.duplicates import find_repeats

ANSWERS = ["The parcel came late", "Staff were friendly", "I could not log in", "Prices went up"]


def read(*lines):
    return read_uploads([("file.csv", "\n".join(lines).encode())])


def test_a_pause_makes_another_answer():
    texts = ["No, good service", "No good service", "no. Good service!", "NO GOOD SERVICE."]
    assert find_repeats(texts).of_row.tolist() == [0, 1, 0, 1]


def test_a_series_with_one_title_author_and_year_has_no_duplicates():
    rows = [f"Weekly report of the support desk,Desk,2020,{each}" for each in (*ANSWERS, "")]
    assert (read("title,author,year,abstract", *rows).duplicates >= 0).tolist() == [0, 0, 0, 0, 1]


def test_stray_quotes_in_the_first_and_last_rows_swallow_nothing():
    rows = [f"{number},{each}" for number, each in enumerate(ANSWERS, 2)]
    assert len(read("id,comment", '1,"Big screen is broken', *rows, '9,the monitor is 24"')) == 6


def test_a_second_title_row_of_two_cells_is_no_header():
    rows = [f"{number},30,{each}" for number, each in enumerate(ANSWERS)]
    corpus = read("Survey 2024,,", "Exported on,1 May,", ",,", "id,age,comment", *rows)
    assert corpus.texts == ANSWERS


def test_a_row_in_another_encoding_spoils_no_other():
    data = "comment\nA fine café\n".encode() + "It’s “fine” – really\n".encode("cp1252")
    assert read_uploads([("file.csv", data)]).texts[0] == "A fine café"


def test_a_servers_refusal_is_no_corpus():
    with pytest.raises(CedlError, match="Please sign in"):
        read('{"error": "unauthorized", "message": "Please sign in"}')
