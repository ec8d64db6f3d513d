import json

import pytest

from cedl_core.corpus.model import text_account
from cedl_core.evaluation.measures import topic_codes
from cedl_core.runtime.errors import CedlError

PROSE = [f"The parcel {word} came two days late and wet" for word in "abcdefgh"]
SHORT = [f"Parcel {word} late" for word in "abcdefgh"]
PEOPLE = [f"Ann Marie {word.upper()}son" for word in "abcdefgh"]
GROUPS = ["Shipping and delivery", "Billing and payment"] * 4
ANSWERS = ["price", "NA", "none", "price", "staff", "price", "none", "slow app"]
IDS = [f"R_{n}x" for n in range(8)]
LINKS = [f"https://example.org/a/very/long/address/{n}" for n in range(8)]
DATES = [f"{n + 1} March 2021 10:00 AM" for n in range(8)]


@pytest.fixture
def table(read):
    return lambda columns, **options: read(
        "a.jsonl",
        "\n".join(
            json.dumps(dict(zip(columns, row, strict=True)))
            for row in zip(*columns.values(), strict=True)
        ),
        **options,
    )


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ({"body": PROSE, "Subject": SHORT}, ("Subject", "body")),
        ({"Subject": GROUPS, "body": PROSE}, ("body",)),
        ({"Summary": SHORT, "Description": PROSE}, ("Summary", "Description")),
        ({"reviewerName": PEOPLE, "reviewText": SHORT}, ("reviewText",)),
        ({"name": PEOPLE, "comment": PROSE}, ("comment",)),
        ({"Titel": SHORT, "Résumé": PROSE}, ("Titel", "Résumé")),
        ({"title_en": SHORT, "abstract_en": PROSE}, ("title_en", "abstract_en")),
        ({"Source title": SHORT, "Abstract": PROSE}, ("Abstract",)),
        ({"Document Title": SHORT, "Publication Title": PROSE}, ("Document Title",)),
        ({"Title": SHORT, "Journal/Book": PROSE}, ("Title",)),
        ({"title": SHORT, "x": GROUPS}, ("title",)),
        ({"a": IDS, "b": LINKS, "c": DATES, "d": GROUPS, "e": ANSWERS}, ("e",)),
        ({"category": GROUPS, "Q4": ANSWERS}, ("Q4",)),
        ({"Respondent name": PEOPLE, "Why?": ANSWERS}, ("Why?",)),
        (
            {
                "x": [
                    "I agree with this statement very strongly",
                    "I do not agree with this at all",
                ]
                * 4,
                "y": ANSWERS,
            },
            ("y",),
        ),
        ({"Response": ["Yes", "No"] * 4, "Why?": PROSE}, ("Why?",)),
        ({"Response ID": IDS, "Response Type": GROUPS, "Q1": SHORT}, ("Q1",)),
        ({"id": IDS, "text": ["same words"] * 8, "city": PEOPLE}, ("text",)),
        ({"id": IDS, "text": ["..."] * 7 + ["price"], "x": GROUPS}, ("text",)),
        ({"id": IDS, "title": SHORT, "text": [""] * 8}, ("title",)),
        (
            {
                "编号": IDS,
                "甲": ["体育", "财经"] * 4,
                "乙": [f"快递{n}天才到而且湿了" for n in range(8)],
            },
            ("乙",),
        ),
    ],
)
def test_the_text_is_found(table, columns, text):
    assert table(columns).text_columns == text


def test_id_truth_and_date_are_found(table):
    corpus = table({"Ticket ID": IDS, "text": PROSE, "Category": GROUPS, "opened": DATES})
    found = (corpus.id_column, corpus.truth_column, corpus.date_column)
    assert found == ("Ticket ID", "Category", "opened")


def test_ids_and_categories_are_never_the_text(table):
    with pytest.raises(CedlError, match=r"no column holds text.*“id”, “category”"):
        table({"id": IDS, "category": GROUPS, "when": DATES})


@pytest.mark.parametrize("name", ["text", "comment"])
def test_an_empty_text_column_is_named(table, name):
    with pytest.raises(CedlError, match=f"every text in the column “{name}” is empty"):
        table({"id": IDS, name: ["", " "] * 4, "shop": ["North", "South"] * 4})


def test_the_users_choice_wins(table):
    corpus = table({"text": PROSE, "a": ANSWERS, "b": GROUPS}, text=["A"], truth="b")
    assert (corpus.texts, corpus.truth_column) == (ANSWERS, "b")
    with pytest.raises(CedlError, match=r"no column “c”.*“text”, “a”, “b”"):
        corpus.with_columns(text="c")


def test_a_stray_space_stays_in_its_cell_and_makes_no_new_topic(table):
    topics = ["café", " café ", "cafe\u0301", "Bar", "bar", "bar", "bar", "bar"]
    corpus = table({"text": PROSE, "topic": topics})
    assert corpus.table["topic"].tolist() == topics
    assert topic_codes(corpus.table["topic"])[1] == ["Bar", "bar", "café"]
    assert "“Bar” and “bar” count as two values" in corpus.notes[0]


def test_a_second_open_question_is_pointed_out(table):
    corpus = table({"Name": PEOPLE, "Best?": SHORT, "Worst?": PROSE})
    assert corpus.text_columns == ("Worst?",)
    assert text_account(corpus) == [
        "Clustered: “Worst?”, in 8 rows.",
        "Not clustered: the text in “Best?”.",
    ]
    assert corpus.with_columns(text="Best?").unused_questions == ["Worst?"]


@pytest.mark.parametrize("rare", ["Any other comments", "comments", "What else should we know?"])
def test_a_question_that_few_answered_gives_way(table, rare):
    essays = [" ".join(PROSE[n:]) for n in range(3)] + [""] * 5
    form = {"Your name?": PEOPLE, "What went wrong?": PROSE, "Best?": SHORT[:6] + [""] * 2}
    corpus = table(form | {rare: essays})
    assert corpus.text_columns == ("What went wrong?",)
    assert {"Best?", rare} <= set(corpus.unused_questions)


def test_titles_alone_are_counted(table):
    abstracts = [*PROSE[:4], "[No abstract available]", "", "", ""]
    corpus = table({"title": [*SHORT[:7], ""], "abstract": abstracts})
    assert (corpus.summary()["with_text"], corpus.summary()["titles_alone"]) == (7, 3)
    assert text_account(corpus) == [
        "Clustered: “title” and “abstract”, in 7 of 8 rows.",
        "Rows with a title alone: 3.",
    ]


@pytest.mark.parametrize(
    ("other", "date"),
    [
        ("created_date", "publication_date"),
        ("Updated Date", "Creation Date"),
        ("editableUntil", "created_at"),
        ("ingestion_datetime", "publication_datetime"),
    ],
)
def test_the_date_is_the_works_and_not_its_records(table, other, date):
    assert table({other: DATES, date: DATES, "text": PROSE}).date_column == date
