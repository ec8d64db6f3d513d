import io
import textwrap

import docx
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core.corpus import read_uploads
from cedl_core.runtime.errors import CedlError

ANSWERS = [f"The queue at session {n} was {'very ' * (n % 5)}long" for n in range(12)]
PAGE = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources"
    b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
    b"4 0 obj<</Length 42>>stream\nBT /F 12 Tf 10 100 Td (Bees dance) Tj ET\nendstream endobj\n"
    b"trailer<</Root 1 0 R>>"
)
LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


def with_blank_page(pdf):
    pdf.new_page(200, 200)
    pdf.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_list_of_answers_is_split_into_lines(read):
    corpus = read("a.txt", "\n".join(ANSWERS))
    assert (corpus.texts, corpus.layout.lines) == (ANSWERS, True)
    assert len(read("a.txt", "\n".join(ANSWERS), lines=False)) == 1


@pytest.mark.parametrize(
    "content",
    ["\n\n".join(ANSWERS), textwrap.fill(" and ".join(ANSWERS * 2), 60), "\n".join(ANSWERS[:3])],
)
def test_what_may_be_one_text_stays_one_with_a_note(read, content):
    corpus = read("a.txt", content)
    assert corpus.texts == [content]
    assert "turn on “lines”" in corpus.notes[0]
    assert read("a.txt", content, lines=True).texts == list(filter(None, content.split("\n")))


def test_each_of_several_text_files_is_one_document():
    data = "\n".join(ANSWERS).encode()
    corpus = read_uploads([("a.txt", data), ("b.txt", data)])
    assert (len(corpus), corpus.notes) == (2, ())


def test_pdf_pages_without_text_are_counted(read):
    corpus = read("a.pdf", with_blank_page(pypdfium2.PdfDocument(PAGE)))
    assert corpus.texts == ["Bees dance"]
    assert "1 of its 2 pages" in corpus.notes[0]


def test_a_scanned_locked_or_damaged_pdf_is_named_and_the_rest_is_read():
    corpus = read_uploads(
        [
            ("scan.pdf", with_blank_page(pypdfium2.PdfDocument.new())),
            ("locked.pdf", PAGE.replace(b"trailer<<", b"trailer<<" + LOCK)),
            ("cut.pdf", PAGE[:30]),
            ("good.pdf", PAGE),
        ]
    )
    assert corpus.texts == ["Bees dance"]
    causes = [("scan.pdf", "scanned"), ("locked.pdf", "password"), ("cut.pdf", "damaged")]
    for note, (name, cause) in zip(corpus.notes, causes, strict=True):
        assert note.startswith(name) and cause in note


def test_word_tables_are_read_in_place(read):
    document = docx.Document()
    document.add_paragraph("Bees ").add_run("dance").bold = True
    document.add_table(1, 1).cell(0, 0).text = "Ants march"
    document.add_paragraph("Wasps sting")
    document.save(buffer := io.BytesIO())
    assert read("a.docx", buffer.getvalue()).texts == ["Bees dance\n\nAnts march\n\nWasps sting"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.html",
            "<title>Zoo</title><nav>Home</nav><h1>Bees</h1><script>a()</script>"
            "<p>They\n<b>d</b>ance &amp; sting",
        ),
        ("a.htm", "<div>" * 1000 + "Bees<br>They dance &amp; sting"),
        ("a.md", "# Bees\n\nThey [dance](https://example.org) & *sting* ![](a.png)"),
        ("a.md", "---\ntitle: Bees\ndraft: true\n---\nThey dance & sting"),
    ],
)
def test_markup_is_not_text(read, name, content):
    assert read(name, content).texts == ["Bees\n\nThey dance & sting"]


@given(st.lists(st.tuples(st.text("ab é*\n", max_size=20), st.integers(0, 99)), min_size=1))
def test_iramuteq_texts_and_variables_come_back(read, records):
    texts = [f"mot{text}".replace("\n*", "\n").strip() for text, _ in records]
    ages = [str(age) for _, age in records]
    content = "".join(f"\n**** *age_{a} *sexe_f\n{t}\n" for t, a in zip(texts, ages, strict=True))
    corpus = read("a.txt", content)
    assert (corpus.texts, corpus.table["age"].tolist()) == (texts, ages)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.csv", b"id,text\n", "header but no rows"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        ("a.json", b"[]", "no records"),
        ("a.ris", b"Please sign in", "no records"),
        ("a.csv", b"<!-- a\nb -->\n<!DOCTYPE html><p>Sign in", "web page.*sign-in"),
        ("a.ris", b"<head><title>Sign in</title></head>", "web page"),
        ("a.xls", b"<html><table><tr><td><input type='password'>", "web page"),
        ("a.js", b"let bees = 1", "Save its text as docx"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as docx"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.parquet", b"PAR1\x15 cut short", "damaged"),
        ("a.gz", b"\x1f\x8b\x08 cut short", "damaged"),
        ("a.xml", b"<a><b></a>", "line 1"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(read, name, content, cause):
    with pytest.raises(CedlError, match=f"^a.*{cause}"):
        read(name, content)
