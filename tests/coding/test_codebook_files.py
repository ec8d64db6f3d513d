import pytest

from cedl_core import CedlError, Code
from cedl_core.coding.codebook import as_codebook, read_decisions, typed_codebook
from cedl_core.coding.files import codebook_from_bytes, codebook_table

QDC = b"""<CodeBook xmlns="urn:QDA-XML:codebook:1.0"><Codes>
<Code guid="1" name="On board" isCodable="true">
  <Code guid="2" name="Food" isCodable="true"><Description>Meals</Description></Code>
</Code>
<Code guid="3" name="Delay" isCodable="true"/><Code guid="4" name="Folder" isCodable="false"/>
</Codes></CodeBook>"""
FOOD_AND_DELAY = (Code("Food", "Meals", parent="On board"), Code("Delay"))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", b"name,description,parent\nFood,Meals,On board\nDelay,,\n"),
        ("a.csv", b"\xef\xbb\xbfName;Definition;Parent\r\nOn board;;\r\nFood;Meals;On board\r\n"
         b";;\r\n Delay ;;\r\n"),
        ("a.txt", b"On board > Food: Meals\n\nDelay\n"),
        ("a.qdc", QDC),
    ],
)  # fmt: skip
def test_every_form_gives_the_same_codebook(name, data):
    assert codebook_from_bytes(name, data) == FOOD_AND_DELAY


def test_a_downloaded_codebook_is_read_back():
    codebook = (Code("Zoo", "a, b", ("one; and more",)), Code("Ant", "", ("x", "y"), "Small"))
    data = codebook_table(codebook).to_csv(index=False).encode()
    assert codebook_from_bytes("codes.csv", data) == codebook


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"colour,size\nred,big\n", "no column “name”"),
        ("a.csv", b"name\nFood\nfood\n", "Two codes"),
        ("a.csv", b"name,description\nFood,x\n,y\n", "Code 2 has no name"),
        ("a.qdc", b"<CodeBook>", "well-formed"),
        ("a.qdpx", b"not a zip", "damaged"),
    ],
)
def test_a_bad_codebook_names_the_cause(name, data, cause):
    with pytest.raises(CedlError, match=cause):
        codebook_from_bytes(name, data)


def test_one_name_may_stand_under_two_headings():
    names = [code.name for code in typed_codebook("Food > Price\nDrink > Price\nDrink > Wine")]
    assert names == ["Food > Price", "Drink > Price", "Wine"]


def test_names_are_compared_as_words():
    wordings = [Code(name).wording for name in ("card_arrival", "GetQuote", "12", "Other")]
    assert wordings == ["card arrival", "Get Quote", "", ""]


def test_a_coded_column_may_spell_codes_otherwise_and_add_some():
    cells = ["delay; FOOD", "", "Seats", "(other)", "On board > Food"]
    codebook, decisions = read_decisions(cells, as_codebook(FOOD_AND_DELAY))
    assert [code.name for code in codebook] == ["Food", "Delay", "Seats"]
    assert decisions == {0: (1, 0), 2: (2,), 3: (), 4: (0,)}
