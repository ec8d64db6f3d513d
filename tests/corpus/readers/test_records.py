import datetime as dt
import io
import json
from xml.sax.saxutils import escape

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core.runtime.errors import CedlError

TEXTS = ["bees dance", "ants march"]
FRAME = pd.DataFrame({"id": ["a1", "a2"], "text": TEXTS})
RECORDS = FRAME.to_dict("records")


@pytest.mark.parametrize(
    "content",
    [
        *(FRAME.to_json(orient=o) for o in ("records", "columns", "index", "split", "table")),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"total": 2, "hits": {"hits": [{"_source": r} for r in RECORDS]}}),
        json.dumps({"description": "Notes on insects, gathered over many years", "data": RECORDS}),
        json.dumps({"train": RECORDS[:1], "test": RECORDS[1:]}),
        json.dumps({"a1": TEXTS[0], "a2": TEXTS[1]}),
        json.dumps([["id", "text"], *FRAME.to_numpy().tolist()]),
        json.dumps(TEXTS),
        "// notes\n" + "\n\n".join(json.dumps(record, indent=1) for record in RECORDS),
    ],
)
def test_the_records_of_any_json_shape(read, content):
    assert read("a.json", content).texts == TEXTS


def test_one_json_object_is_one_record(read):
    record = {"title": "Bees", "text": "They dance", "comments": [{"by": "a " * 30}, {"by": "b"}]}
    assert read("a.json", json.dumps(record)).texts == ["Bees\n\nThey dance"]


def test_json_values_stay_as_written(read):
    corpus = read(
        "a.jsonl",
        '{"id": 1234567890123456789, "text": ["bees", "dance"], "meta": {"v": 1.10, "ok": true}}\n'
        '{"id": 2, "meta": {"v": null}, "by": [{"name": "A"}, {"name": "B"}]}\n'
        '{"id": 3, "text": "cut \\ud83d"}',
    )
    assert corpus.table.to_dict("list") == {
        "id": ["1234567890123456789", "2", "3"],
        "text": ["bees; dance", "", "cut \ufffd"],
        "meta.v": ["1.10", "", ""],
        "meta.ok": ["true", "", ""],
        "by.name": ["", "A; B", ""],
    }


def test_a_broken_json_line_is_named(read):
    with pytest.raises(CedlError, match=r"a\.jsonl.*line 2 is not valid JSON"):
        read("a.jsonl", '{"text": "bees"}\n{"text": ants}\n')


JSON = st.recursive(
    st.none() | st.integers() | st.text("ab ", max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "columns", "data", "0", "", "a.b"]), inner)
    ),
    max_leaves=10,
)


@given(st.lists(JSON, min_size=1, max_size=3))
def test_any_json_gives_a_corpus_or_a_message(read, values):
    try:
        corpus = read("a.json", "\n".join(map(json.dumps, values)))
    except CedlError as error:
        assert "a.json" in str(error)
    else:
        assert corpus.table.columns.is_unique and any(corpus.texts)


def test_the_sheet_with_the_text_is_read_and_another_can_be_chosen(read, workbook):
    rows = [["id", "text", "day", "n"], [1, TEXTS[0], dt.date(2021, 3, 4), 2.5], [2, TEXTS[1]]]
    data = workbook(Notes=[["Read me"]], Data=[["Insects"], [], *rows])
    corpus = read("a.xlsx", data)
    assert corpus.table.iloc[0].tolist() == ["1", "bees dance", "2021-03-04", "2.5"]
    layout = corpus.layout
    assert (layout.sheet, layout.sheets, layout.header_row) == ("Data", ("Notes", "Data"), 3)
    assert read("a.xlsx", data, sheet="notes", header_row=0).texts == ["Read me"]
    with pytest.raises(CedlError, match=r"no sheet “X”.*“Notes”, “Data”"):
        read("a.xlsx", data, sheet="X")


def test_a_web_table_named_xls(read):
    assert read("a.xls", FRAME.to_html(index=False)).table.equals(FRAME)


def test_parquet(read):
    frame = FRAME.assign(
        n=pd.array([2**62 + 1, None], dtype="Int64"),
        tags=[["x", "y"], None],
        meta=[{"v": 1.0}, {"v": None}],
        day=pd.to_datetime(["2021-03-04", None]),
        kind=pd.Categorical(["p", None]),
    )
    frame.to_parquet(buffer := io.BytesIO())
    table = read("a.parquet", buffer.getvalue()).table
    assert table.to_numpy().tolist() == [
        ["a1", "bees dance", "4611686018427387905", "x; y", "1", "2021-03-04", "p"],
        ["a2", "ants march", "", "", "", "", ""],
    ]


@pytest.mark.parametrize(
    "content",
    [
        "<r><q>x</q><d><text>bees <i>dance</i></text></d><d><text>ants march</text></d></r>",
        '<r xmlns="urn:x"><all><d n="1">bees dance</d><d n="2">ants march</d></all></r>',
        '<r><row Id="1" Body="bees dance"/><row Id="2" Body="ants march"/></r>',
        "<r><a><id>1</id><text>bees dance</text></a><b><id>2</id><text>ants march</text></b></r>",
        '<r><d><field name="id">1</field><field name="text">bees dance</field></d>'
        '<d><field name="id">2</field><field name="text">ants march</field></d></r>',
        '<r><g name="x"><d><id>1</id><text>bees dance</text></d><d><id>2</id>'
        '<text>ants march</text></d></g><g name="y"/></r>',
        "<rss><channel><title>Zoo</title><item><title>bees dance</title></item>"
        "<item><title>ants march</title></item></channel></rss>",
    ],
)
def test_the_record_element_of_xml_is_found(read, content):
    assert read("a.xml", content).texts == TEXTS


@given(st.lists(st.text("ab <&é", max_size=9), min_size=1, max_size=5))
def test_any_xml_text_comes_back(read, endings):
    texts = [f"word {ending}".strip() for ending in endings]
    records = "".join(f"<d><id>{n}</id><text>{escape(t)}</text></d>" for n, t in enumerate(texts))
    assert read("a.xml", f"<r>{records}</r>").texts == texts
