import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core.runtime.errors import CedlError

ROWS = [
    ["id", "text", "topic", "score"],
    ["007", "Le café est très bon, mais l’addition est salée", "food", "3"],
    ["1234567890123456789", 'He said "never again"; then left\nfor good', "staff", "-5"],
    ["008", "NA", "food", "4"],
    ["009", "The waiter forgot our order twice", "staff", "1"],
]


def written(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return buffer.getvalue()


SAVED = {
    "plain": written(ROWS),
    "semicolons": written(ROWS, delimiter=";"),
    "tabs": written(ROWS, delimiter="\t"),
    "bars": written(ROWS, delimiter="|"),
    "carets": written(ROWS, delimiter="^"),
    "hashes": written(ROWS, delimiter="#"),
    "titles as wide as the table": written([list("ABCD"), ["By", "Ann", "of", "Sales"], *ROWS]),
    "all quoted": written(ROWS, quoting=csv.QUOTE_ALL),
    "escaped quotes": written(ROWS, doublequote=False, escapechar="\\"),
    "Windows": written(ROWS).replace("\n", "\r\n").encode("cp1252"),
    "old Mac": written(ROWS).replace("\n", "\r").encode("mac_roman"),
    "doubled line ends": written(ROWS, lineterminator="\r\r\n"),
    "BOM": written(ROWS).encode("utf-8-sig"),
    "UTF-16": written(ROWS, delimiter="\t").encode("utf-16"),
    "hint for Excel": "sep=;\n" + written(ROWS, delimiter=";"),
    "title": written([["Guest survey, spring"], [], *ROWS]),
    "bare title with a comma": "Guest survey, spring\n" + written(ROWS),
    "bare title over semicolons": "Guest survey, spring\n" + written(ROWS, delimiter=";"),
    "padded title": written([["Guest responses", "", "", ""], *ROWS]),
    "export details": written([["Date", "2024-01-02"], ["Source", "Till"], [], *ROWS]),
    "group names": written([["Answer", "", "Coding", ""], *ROWS]),
    "units": written([ROWS[0], ["", "", "", "stars"], *ROWS[1:]]),
    "totals": written([*ROWS, ["Total", "", "", "3"]]),
    "blank rows": written([*ROWS[:2], [], ["", "", "", ""], *ROWS[2:], [" "]]),
    "trailing separator": written([[*row, ""] for row in ROWS]),
    "header again": written([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "code fence": f"```csv\n{written(ROWS)}```\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(read, way):
    table = read("guests.CSV", SAVED[way]).table
    assert [list(table), *table.to_numpy().tolist()] == ROWS


@given(
    st.lists(st.text('ab é,;\t"\n|', max_size=12), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_cells_come_back(read, cells, separator):
    rows = [[str(n), f"word {cell}", cell] for n, cell in enumerate(cells)]
    corpus = read("a.csv", written([["id", "text", "n"], *rows], delimiter=separator))
    assert corpus.table["text"].tolist() == [row[1] for row in rows]
    assert corpus.layout.separator == separator


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("answer\nprice\n\nNA\nnone\n\n", ["price", "", "NA", "none"]),
        ('answer\nprice\n""\n', ["price", ""]),
        ("answer\nslow, and dear\nfine, thanks\nok\n", ["slow, and dear", "fine, thanks", "ok"]),
        ("Why?\nslow, dear\nfine, ok\nbad, late\n", ["slow, dear", "fine, ok", "bad, late"]),
        ("Q1\nslow,dear\nfine\nbad\nlate\n", ["slow,dear", "fine", "bad", "late"]),
        ("What is good, and why?\nthe food\nthe view\n", ["the food", "the view"]),
        (
            "The app is far too slow\nI like it a lot\n",
            ["The app is far too slow", "I like it a lot"],
        ),
        ("price\nstaff\nprice\n", ["price", "staff", "price"]),
        ("1,too slow\n2,too dear\n", ["too slow", "too dear"]),
        (
            "ham\tsee you at six\nspam\twin a car\nham\tok then\n",
            ["see you at six", "win a car", "ok then"],
        ),
        (",text\n0,too slow\n1,too dear\n", ["too slow", "too dear"]),
        (",Q1\na,too slow\nb,too dear\nc,fine\n", ["too slow", "too dear", "fine"]),
        ("id,text\n1,\n2,too dear\n3,\n", ["", "too dear", ""]),
        ("text,2019,2020\ntoo slow,1,2\ntoo dear,3,4\n", ["too slow", "too dear"]),
        ('id, text\n1, "slow, dear"\n2, fine\n', ["slow, dear", "fine"]),
        ("id,text,n\n1,slow, dear, late,4\n2,fine,5\n", ["slow, dear, late", "fine"]),
        ("id,text\n1,costs 1,000 now\n2,fine\n", ["costs 1,000 now", "fine"]),
        ('id\ttext\n1\t"Great" phone\n2\tfine\n', ['"Great" phone', "fine"]),
        ('id,text\n1,"a "big" one, really"\n2,fine\n', ['a "big" one, really', "fine"]),
    ],
)
def test_no_row_or_word_is_lost(read, content, texts):
    assert read("a.csv", content).texts == texts


def test_an_open_quotation_mark_swallows_no_rows(read):
    corpus = read("a.csv", 'id,text\n1,"too slow\n2,too dear\n3,"late, again"\n')
    assert corpus.texts == ['"too slow', "too dear", "late, again"]
    assert "line 2 has a stray quotation mark" in corpus.notes[0]


def test_cells_beyond_the_header_are_kept_and_pointed_out(read):
    corpus = read("a.csv", "text,n\ntoo slow,1\ntoo dear,2,3\n")
    assert corpus.table["column 3"].tolist() == ["", "3"]
    assert "more cells than the header" in corpus.notes[0]


def test_repeated_and_missing_names_become_unique(read):
    assert list(read("a.csv", "text,n,n,,n (2)\ntoo slow,1,2,3,4\n").table) == [
        *("text", "n", "n (3)", "column 4", "n (2)")
    ]


def test_the_layout_is_reported_and_can_be_corrected(read):
    found = read("a.csv", SAVED["title"])
    assert (found.layout.header_row, found.layout.separator) == (3, ",")
    assert "row 3" in found.notes[0]
    assert read("a.csv", "a b~c\nd e~f\n", separator="~", header_row=0).texts == ["a b", "d e"]
    assert len(read("a.csv", "1,too slow\n2,too dear\n", header_row=1)) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [({"header_row": 99}, "no row 99"), ({"separator": "::"}, "one character")],
)
def test_an_impossible_layout_is_refused(read, options, message):
    with pytest.raises(CedlError, match=message):
        read("a.csv", SAVED["plain"], **options)


@pytest.mark.parametrize("way", ["plain", "UTF-16", "semicolons"])
def test_a_table_named_txt_is_a_table(read, way):
    assert read("export.txt", SAVED[way]).table["id"].tolist() == [row[0] for row in ROWS[1:]]


def test_utf_16_without_a_mark_is_not_said_to_be_utf_8(read):
    data = "id,text\n1,the bread was stale\n2,the queue was long\n".encode("utf-16-le")
    found = read("a.csv", data)
    assert read("a.csv", data, encoding=found.layout.encoding).texts == found.texts


def test_a_header_that_may_be_an_answer_is_pointed_out(read):
    assert "“price” was read as its header" in read("a.csv", "price\nstaff\nqueues\n").notes[0]
    assert read("a.csv", "answer\nstaff\nqueues\n").notes == ()


@pytest.mark.parametrize("separator", "\t,;")
def test_rows_between_two_stray_quotation_marks_are_rows(read, separator):
    texts = ['"so slow', "too dear", 'a pipe of 2"', "fine", "late"]
    rows = [f"r{n}{separator}{text}\n" for n, text in enumerate(texts)]
    corpus = read("a.csv", f"id{separator}text\n{''.join(rows)}")
    assert corpus.texts == texts
    assert "line 2 has a stray quotation mark" in corpus.notes[0]


@pytest.mark.parametrize("text", ["Hi\nwell, no\nthanks, Ann", "It cost\n2,000 euros"])
def test_line_breaks_in_a_quoted_cell_make_no_rows(read, text):
    corpus = read("a.csv", written([["id", "text"], ["1", text], ["2", "fine"]]))
    assert (corpus.texts, corpus.notes) == ([text, "fine"], ())


@pytest.mark.parametrize("line", ["thanks for that ^AB", "mail me@example.org", "Ann: hello"])
def test_a_mark_in_every_answer_is_no_separator(read, line):
    assert read("a.csv", "text\n" + f"{line}\n" * 5).texts == [line] * 5


def test_a_header_that_may_lie_lower_is_pointed_out(read):
    rows = "".join(f"{n},de bus {n} was laat\n" for n in range(9))
    assert (
        "row 2 was read as a record" in read("a.csv", f"Enquete,Mei\nVolg,Mening\n{rows}").notes[0]
    )


def test_a_table_that_is_cut_short_is_pointed_out(read):
    assert "cut short" in read("a.csv", SAVED["plain"][:-20]).notes[0]


def test_a_wide_table_is_read_whole(read):
    rows = [["text", *(f"q{n}" for n in range(1500))], *[["too slow", *"12" * 750]] * 3]
    table = read("a.csv", written(rows)).table
    assert [list(table), *table.to_numpy().tolist()] == rows
