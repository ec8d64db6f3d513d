import random

import pandas as pd

from cedl_core.export.columnwise import (
    begins_with_letter,
    content,
    holding,
    joined,
    replaced,
    texts_of,
)


def test_a_slice_of_a_column_gives_what_its_cells_give_one_by_one():
    chance, escapes = random.Random(0), {"&": "&amp;", "\r": "", "\u2028": "\\u2028", "\0": "00"}
    for _ in range(200):
        cells = [
            "".join(chance.choices("aZ[@&,\r\0è😀\u2028", k=chance.randrange(4))) for _ in range(6)
        ]
        start, stop = sorted(chance.choices(range(7), k=2))
        texts, cells = texts_of(cells)[start:stop], cells[start:stop]
        assert bytes(content(joined(texts, "|"))).decode() == "".join(f"{c}|" for c in cells)
        assert holding(texts, ",&").tolist() == ["," in c or "&" in c for c in cells]
        assert begins_with_letter(texts).tolist() == [c[:1] in ("a", "Z") for c in cells]
        expected = [c.translate(str.maketrans(escapes)) for c in cells]
        assert replaced(texts, escapes).to_pylist() == expected


def test_numbers_are_written_as_python_writes_them():
    assert texts_of(pd.Series([1.0, None, 0.25])).to_pylist() == ["1.0", "", "0.25"]
    assert texts_of(pd.Series([1, None], dtype="Int8")).to_pylist() == ["1", ""]
