import pytest

QUALTRICS = [
    "StartDate,Progress,Q1_1,Q1_2,Q1_3,Q1_3_TEXT,Q2",
    "Start Date,Progress,Pets? - Cat,Pets? - Dog,Pets? - Other,Pets? - Other - Text,Why?",
    ",".join(['"{""ImportId"":""QID1""}"'] * 7),
    "2024-01-02,100,Cat,Dog,,,company",
    "2024-01-03,100,,,Other,a very old and rather grumpy grey parrot,it talks",
    "2024-01-04,50,,Dog,,,walks",
]
SURVEY_MONKEY = """Respondent ID,Start Date,Pets?,,,Why?,Age
,,Cat,Dog,Other (please specify),Open-Ended Response,Response
11,2024-01-02,Cat,Dog,,company,18-29
12,2024-01-03,,,parrot,it talks,30-44
13,2024-01-04,,Dog,,walks,18-29
"""


@pytest.mark.parametrize("rows", [QUALTRICS, QUALTRICS[:2] + QUALTRICS[3:]])
def test_qualtrics_with_three_header_rows_or_two(read, rows):
    corpus = read("a.csv", "\n".join(rows))
    assert corpus.texts == ["company", "it talks", "walks"]
    assert list(corpus.table.drop(columns="Q1")) == QUALTRICS[0].split(",")
    assert corpus.table["Q1"].tolist() == ["Cat; Dog", "Other", "Dog"]
    assert (corpus.questions["Q1"], corpus.questions["Q2"]) == ("Pets?", "Why?")


def test_survey_monkey(read):
    corpus = read("a.csv", SURVEY_MONKEY)
    assert corpus.texts == ["company", "it talks", "walks"]
    assert corpus.table["Pets?"].tolist() == ["Cat; Dog", "", "Dog"]
    assert corpus.table["Pets? - Other (please specify)"].tolist() == ["", "parrot", ""]


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("id,Pets? [Cat],Pets? [Dog],Why?", "Yes", "No"),
        ("id,Pets? (choice=Cat),Pets? (choice=Dog),Why?", "Checked", "Unchecked"),
        ("id,Pets?/Cat,Pets?/Dog,Why?", "1", "0"),
        (",Pets?,,Reasons\nid,Cat,Dog,Why?", "x", ""),
    ],
)
def test_tick_columns_stay_and_are_joined_beside(read, header, yes, no):
    corpus = read(
        "a.csv", f"{header}\n1,{yes},{yes},company\n2,{no},{yes},walks\n3,{yes},{no},mice\n"
    )
    _, cat, dog, _ = header.splitlines()[-1].split(",")
    assert corpus.table.to_dict("list") == {
        "id": ["1", "2", "3"],
        cat: [yes, no, yes],
        dog: [yes, yes, no],
        "Pets?": ["Cat; Dog", "Dog", "Cat"],
        "Why?": ["company", "walks", "mice"],
    }
    assert corpus.text_columns == ("Why?",)


def test_ratings_and_plain_flags_stay_as_they_are(read):
    header = ["Rate [food]", "Rate [staff]", "urgent", "closed", "text"]
    corpus = read("a.csv", ",".join(header) + "\n1,4,1,0,too slow\n1,1,0,1,too dear\n")
    assert list(corpus.table) == header


def test_a_first_record_with_gaps_is_no_header_row(read):
    corpus = read("a.csv", "id,text,n,m\n,too slow,n/a,n/a\n2,too dear,1,2\n3,late,3,4\n")
    assert corpus.texts == ["too slow", "too dear", "late"]


def test_the_joined_column_takes_no_name_from_the_file(read):
    corpus = read("a.csv", "Pets? [Cat],Pets? [Dog],Pets?\nYes,N/A,a cat\n,No,none at all\n")
    assert corpus.table.to_dict("list") == {
        "Pets? [Cat]": ["Yes", ""],
        "Pets? [Dog]": ["N/A", "No"],
        "Pets? (2)": ["Cat", ""],
        "Pets?": ["a cat", "none at all"],
    }


@pytest.mark.parametrize("header", ["id,age,pay,comment", "Q1,Q2,Q3,Q4"])
@pytest.mark.parametrize(
    "first",
    [
        "r1,unknown,prefer not to say,Why so slow?",
        "r1,forty,a lot,Why so slow?",
        "r1,Don't know,No answer,slow",
        ",n/a,refused,",
    ],
)
def test_a_first_respondent_without_numbers_is_kept(read, header, first):
    rest = "".join(f"r{n},2{n},{n}00,the bus {n} came late\n" for n in range(2, 8))
    assert len(read("a.csv", f"{header}\n{first}\n{rest}")) == 7


def test_a_given_header_row_is_obeyed(read):
    content = "id,text,n\n,,stars\n1,too slow,1\n2,too dear,2\nTotal,,3\n"
    guessed = read("a.csv", content)
    assert len(guessed) == 2 and all("set the header row to 1" in note for note in guessed.notes)
    assert read("a.csv", content, header_row=1).table["n"].tolist() == ["stars", "1", "2", "3"]
