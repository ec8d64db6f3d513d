import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core.corpus import read_uploads
from cedl_core.study import into_passages

COMMON = {
    "title": "How bees dance",
    "abstract": "They point at food.",
    "year": "2021",
    "authors": "Müller; Li",
    "journal": "Insects",
    "DOI": "10.1000/abc",
    "keywords": "bees; dance",
}
EXPORTS = {
    "ris": "TY  - JOUR\nT1  - How bees\ndance\nAU  - Müller\nAU  - Li\nN2  - They point at food.\n"
    "Y1  - 2021/03//\nJO  - Insects\nDO  - https://doi.org/10.1000/abc\nKW  - bees\ndance\n"
    "VL  - 77\nER  - \n",
    "medline": "PMID- 1\nDP  - 2021 Mar\nTI  - How bees \n      dance\nLID - S1 [pii]\n"
    "LID - 10.1000/abc [doi]\nAB  - They point at food.\nAU  - Müller\nAU  - Li\nJT  - Insects\n"
    "OT  - bees\nOT  - dance\nVI  - 77\n",
    "wos_plain": "FN Web of Science\nVR 1.0\nPT J\nAU Müller\n   Li\nTI How bees\n   dance\n"
    "SO Insects\nDE bees;\n   dance\nAB They point at food.\nPY 2021\nDI 10.1000/abc\nVL 77\n"
    "ER\nEF",
    "wos_tab": "PT\tAU\tTI\tSO\tDE\tAB\tPY\tDI\tVL\nJ\tMüller; Li\tHow bees dance\tInsects\t"
    "bees; dance\tThey point at food.\t2021\t10.1000/abc\t77\t\n",
    "endnote": "%0 Journal Article\n%A Müller\n%A Li\n%T How bees dance\n%J Insects\n%D 2021\n"
    "%R 10.1000/abc\n%K bees\ndance\n%X They point at food.\n%V 77\n",
    "bibtex": '@string{ins = "Insects"}\n@Article{a,\n Title = {How {bees}\n dance}, year = 2021,\n'
    ' author = {M{\\"u}ller and Li}, journal = ins, doi = {10.1000/abc}, volume = "77",\n'
    " keywords = {bees; dance}, abstract = {They point at \\emph{food}.}}\n",
    "xml": '<?xml version="1.0"?><xml><records><record><titles><title><style>How bees dance</style>'
    "</title></titles><contributors><authors><author>Müller</author><author>Li</author></authors>"
    "</contributors><periodical><full-title>Insects</full-title></periodical><volume>77</volume>"
    "<keywords><keyword>bees</keyword><keyword>dance</keyword></keywords><dates><year>2021</year>"
    "</dates><electronic-resource-num>10.1000/abc</electronic-resource-num>"
    "<abstract>They point at food.</abstract></record></records></xml>",
}


@pytest.mark.parametrize("format", EXPORTS)
def test_each_format_named_txt_gives_the_common_columns_and_keeps_the_rest(read, format):
    corpus = read("export.txt", EXPORTS[format])
    (record,) = corpus.table.to_dict("records")
    assert corpus.format == format
    assert {name: record[name] for name in COMMON} == COMMON
    assert "77" in record.values()


def test_pubmed_xml(read):
    corpus = read(
        "a.xml",
        '<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd"><PubmedArticleSet><PubmedArticle>'
        "<MedlineCitation><PMID>1</PMID><Article><ArticleTitle>How <i>bees</i> dance</ArticleTitle>"
        '<Abstract><AbstractText Label="AIM">To see.</AbstractText><AbstractText>They point.'
        "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
    )
    assert corpus.texts == ["How bees dance\n\nTo see. They point."]


def test_a_column_can_be_chosen_by_its_tag(read):
    assert read("a.ris", EXPORTS["ris"], text="N2").texts == [COMMON["abstract"]]


def test_one_paper_from_every_database_is_one_paper():
    files = [(f"{format}.txt", content.encode()) for format, content in EXPORTS.items()]
    files.append(("a.csv", b"Article Title,Author,Publication Year\nHOW BEES DANCE.,Muller K,2021"))
    corpus = read_uploads(files)
    assert corpus.without_duplicates().table["abstract"].tolist() == [COMMON["abstract"]]
    assert corpus.text_columns == ("title", "abstract")


def test_like_titles_are_not_duplicates(read):
    corpus = read(
        "a.csv",
        "title,authors,year,pages,doi\nEditorial,Li,2020,1-2,10.1000/a\nEditorial,Li,2020,1-2,"
        "10.1000/b\nEditorial,Li,2020,90,\nEditorial,Li,2021,1-2,\nEditorial,Li,2020,90-91,\n",
    )
    assert corpus.duplicates.tolist() == [-1, -1, -1, -1, 2]


def test_bibtex_loses_no_entry_silently(read):
    corpus = read(
        "a.bib",
        "@article{a, title={50% of $5 or $6}}\n"
        "@article{a, title={Stra\\ss e \\& $\\alpha$-helix}}\n"
        "@article{b, title={Never closed,\n@article{c d, note={x}, note={y}, title={Caf\\'e}}\n"
        "@article{, title={No key}}\n",
    )
    assert corpus.texts == ["50% of $5 or $6", "Straße & α-helix", "Café", "No key"]
    assert "entry at line 3 is broken" in corpus.notes[0]


SENTENCES = st.lists(st.text("abé-:%", min_size=1, max_size=6), min_size=1, max_size=20).map(
    " ".join
)
SHAPES = {
    "a.ris": ("TY  - JOUR\nTI  - {}\n", "\n", "ER  - \n"),
    "a.nbib": ("PMID- 1\nTI  - {}\n", "\n      ", "\n"),
    "a.ciw": ("PT J\nTI {}\n", "\n   ", "ER\n"),
}


@given(
    st.sampled_from(sorted(SHAPES)),
    st.lists(st.tuples(SENTENCES, st.booleans()), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_tagged_records_come_back_wrapped_or_without_end_marks(read, name, records, line_end):
    shape, wrap, end = SHAPES[name]
    lines = textwrap.TextWrapper(20, break_on_hyphens=False).wrap
    content = "".join(shape.format(wrap.join(lines(t))) + end * ended for t, ended in records)
    assert read(name, content.replace("\n", line_end)).texts == [title for title, _ in records]


def test_a_missing_field_is_no_difference_and_the_fullest_copy_stays(read):
    corpus = read(
        "a.csv",
        "title,authors,year,doi,abstract\n"
        "Bee dances,Li J.,,,\n"
        'BEE DANCES.,"Li, Jun",2020,10.1000/a,They point at food.\n'
        "Bee dances,Jun Li,2020,,They point.\n"
        "Bee dances,Jun Wu,2020,,They do not.\n"
        "Bee dances,Li J.,2021,,A year on.\n",
    )
    assert corpus.duplicates.tolist() == [1, -1, 1, -1, -1]


@pytest.mark.parametrize("header", ["title,author,year,body", "title,author,doi,comment"])
def test_posts_with_different_texts_are_no_duplicates(read, header):
    posts = ["too slow", "too dear", "too slow"]
    rows = "".join(f"Re: fares,Ann Lee,10.2024/x,{post}\n" for post in posts)
    corpus = read("a.csv", f"{header}\n{rows}", text=["title", header.rpartition(",")[2]])
    assert corpus.duplicates.tolist() == [-1, -1, 0]


@pytest.mark.parametrize("format", ["ris", "wos_plain"])
def test_references_that_are_cut_off_say_so(read, format):
    whole = EXPORTS[format].removesuffix("EF") * 2
    assert read("a.txt", whole).notes == ()
    cut = read("a.txt", whole[:-30])
    assert len(cut) == 2 and "ends in the middle of a record" in cut.notes[0]


def test_a_record_without_its_first_line_is_counted(read):
    corpus = read("a.ris", EXPORTS["ris"] + "TI  - Ants\nER  - \n")
    assert "were left out: 1" in corpus.notes[0]


def test_the_passages_of_a_work_are_no_duplicates(read):
    abstract = " ".join(f"Hive {n} was watched for a day." for n in range(99))
    passages = into_passages(read("a.ris", EXPORTS["ris"].replace(COMMON["abstract"], abstract)))
    assert len(passages) > 1 and passages.summary()["duplicates"] == 0


@pytest.mark.parametrize("mark", ["\xa0\xa0-\xa0", "  – "])
def test_ris_that_went_through_a_word_processor(read, mark):
    corpus = read("a.ris", EXPORTS["ris"].replace("  - ", mark))
    assert (corpus.texts, corpus.notes) == (["How bees dance\n\nThey point at food."], ())
