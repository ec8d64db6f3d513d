"""Running text is split only on request, and the offer is made only where it is plain."""

import io

import docx
import pytest

from cedl_core.corpus import read_uploads

PARTS = [
    f"The {thing} was late.\n\nWe walked home instead." for thing in ["bus", "tram", "ferry", "cab"]
]


def each(shape):
    return "".join(shape.format(n=9 + n, part=part) for n, part in enumerate(PARTS))


@pytest.mark.parametrize(
    ("name", "text", "offer"),
    [
        ("a.txt", each("{part}\n-----\n"), "-----"),
        ("a.txt", each("{part}\n" + "_" * 60 + "\n"), "_____"),
        ("a.txt", each("{part}\n\n* * *\n\n"), "* * *"),
        ("a.txt", each("Interview {n}\n{part}\n\n"), "Interview 9"),
        ("a.txt", each("=== Case {n} ===\n{part}\n\n"), "=== Case 9"),
        ("a.txt", each("Review {n}: {part}\n\n"), "Review 9"),
        ("a.txt", each("Story: {part}\n\n"), "Story:"),
        ("a.txt", each("{part}\nEND OF STORY\n"), "END OF STORY"),
        ("a.md", each("{part}\n\n---\n\n"), "rule"),
    ],
)
def test_a_repeated_line_is_offered_and_splits_on_request(read, name, text, offer):
    whole = read(name, text)
    assert (len(whole), whole.layout.offer) == (1, offer)
    assert "may hold 4 documents" in whole.notes[0]
    split = read(name, text, split_at=offer)
    assert (split.texts, split.layout.split_at, split.layout.offer) == (PARTS, offer, None)


def test_styled_headings_become_titles(read):
    document = docx.Document()
    for title, part in zip("ABCD", PARTS, strict=True):
        document.add_heading(title, 2)
        document.add_paragraph(part)
    document.save(buffer := io.BytesIO())
    markdown = "".join(f"## {t}\n\n{part}\n\n" for t, part in zip("ABCD", PARTS, strict=True))
    for name, content in (("a.docx", buffer.getvalue()), ("a.md", markdown)):
        assert read(name, content).layout.offer == "heading 2"
        corpus = read(name, content, split_at="heading 2")
        assert corpus.texts == [f"{t}\n\n{part}" for t, part in zip("ABCD", PARTS, strict=True)]


def test_a_split_loses_no_words(read):
    corpus = read("a.txt", "Preface\n" + each("Case {n} (Ann)\n{part}\n"), split_at="Case 1")
    assert corpus.texts == ["Preface", *(f"(Ann)\n{part}" for part in PARTS)]
    assert list(corpus.table["part"]) == ["", "Case 9", "Case 10", "Case 11", "Case 12"]
    assert len(read("a.txt", each("{part}\n\n"), split_at="blank line")) == 8


def test_a_file_without_the_line_stays_whole_with_a_note():
    files = [("a.txt", each("{part}\n(.*\n").encode()), ("b.txt", b"Nothing here")]
    corpus = read_uploads(files, split_at="(.*")
    assert corpus.texts == [*PARTS, "Nothing here"]
    assert corpus.notes[0].startswith("b.txt: it was not split")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", each("{part}\n\n")),
        ("a.txt", each("{part}\nPage {n}\n")),
        ("a.txt", "*****NEW LIST*****\n" + each("{part}\n\n")),
        ("a.txt", each("{n}. {part}\n")),
        ("a.txt", each("Boats\n-----\n{part}\n")),
        ("a.txt", each("{part} It was 1 of 4 documents.\nEnd of Document\nAnd more.\n")),
        ("a.md", "# Boats\n\n## One\n\n" + each("{part}\n\n") + "## Two\n\nThe end."),
        ("a.html", each("<p>{part}</p>") + "<hr><p>Contact</p>"),
    ],
)
def test_ordinary_prose_is_one_document_with_no_offer(read, name, text):
    corpus = read(name, text)
    assert (len(corpus), len(corpus.table.columns), corpus.layout.offer) == (1, 1, None)


def test_labelled_fields_are_offered_at_their_first_label(read):
    assert read("a.txt", each("Type: memo\nNumber: {n}\n{part}\n\n")).layout.offer == "Type:"


def test_among_many_plain_texts_the_odd_one_is_a_document_too():
    odd = {"talk.txt": "Ann: It was late.\nBo: So it was.\n" * 3, "sums.txt": "a\tb\n1\t2\n3\t4"}
    plain = {f"{n}.txt": PARTS[n % 4] for n in range(12)}
    corpus = read_uploads([(name, text.encode()) for name, text in (plain | odd).items()])
    assert corpus.texts == [text.strip() for text in (plain | odd).values()]
    assert (corpus.format, corpus.notes) == ("txt", ())
    assert len(read_uploads([(f"{n}.txt", odd["talk.txt"].encode()) for n in range(12)])) == 72
