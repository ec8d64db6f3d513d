import json

import pytest

from cedl_core.cli import main
from cedl_core.corpus import read_uploads
from cedl_core.runtime.errors import CedlError

RUSSIAN = "Автобус опять пришёл поздно, и водитель не сказал пассажирам ни слова. " * 3
KOREAN = "버스가 또 늦게 왔고 기사는 승객에게 아무 말도 하지 않았습니다. " * 3
GERMAN = "Der Bus kam wieder zu spät, und die Türen öffneten sich für niemanden. " * 3
CHINESE = "公交车又晚点了，司机没有对乘客说一句话。" * 3


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((RUSSIAN, each) for each in ("iso8859_5", "cp1251", "cp866", "koi8_r")),
        *((KOREAN, each) for each in ("iso2022_kr", "cp949")),
        (GERMAN, "cp850"),
        (CHINESE, "gb18030"),
    ],
)
def test_an_older_encoding_is_read_and_named(read, text, encoding):
    corpus = read("a.txt", text.encode(encoding))
    assert corpus.texts == [text.strip()]
    assert f"taken to be {corpus.layout.encoding}" in corpus.notes[0]


@pytest.mark.parametrize("text", [RUSSIAN, GERMAN, "it’s late"])
@pytest.mark.parametrize("place", [0, 4])
def test_a_bad_byte_harms_its_own_row_only(read, text, place):
    rows = [f'"{text.strip()}"'.encode()] * 4
    rows.insert(place, b"caf\xe9 shut")
    corpus = read("a.csv", b"\n".join([b"text", *rows]))
    assert corpus.texts.pop(place) == "caf\ufffd shut"
    assert corpus.texts == [text.strip()] * 4
    assert f"1, the first in line {place + 2}" in corpus.notes[0]


def test_the_encoding_can_be_set(tmp_path, capsys, read):
    (path := tmp_path / "a.csv").write_bytes("text\nœuf dur\n".encode("iso8859_15"))
    main(["inspect", str(path), "--json", "--encoding", "latin9"])
    assert json.loads(capsys.readouterr().out)["encoding"] == "latin9"
    assert read("a.csv", path.read_bytes(), encoding="latin9").texts == ["œuf dur"]
    for name in ("klingon", "zip"):
        with pytest.raises(CedlError, match=f"“{name}” is no encoding"):
            read("a.csv", path.read_bytes(), encoding=name)


def test_what_holds_for_many_files_is_said_once():
    corpus = read_uploads([(f"{n}.txt", RUSSIAN.encode("cp1251")) for n in range(3)])
    (note,) = corpus.notes
    assert note.startswith("0.txt and 2 more: its encoding")


def test_a_stray_control_character_does_not_make_a_text_binary(read):
    assert read("a.txt", b"Late\x03\x1b\x03 again").texts == ["Late\x03\x1b\x03 again"]
