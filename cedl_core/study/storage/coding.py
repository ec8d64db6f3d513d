"""The records of a codebook and of the checked rows. Their keys are part of the format."""

from cedl_core.coding.codebook import Code
from cedl_core.study.edits.recode import NewCodebook, Recode
from cedl_core.study.storage.database import Record


def recode_record(edit: Recode) -> Record:
    """All but its placement."""
    return {
        "kind": "recode",
        "by_hand": edit.by_hand,
        "codebook": edit.codebook and _codebook_record(edit.codebook),
        "checked": list(edit.checked.items()),
        "sampled": edit.sampled,
        "weak": sorted(edit.weak),
        "is_review": edit.is_review,
        "followers": edit.followers,
    }


def _codebook_record(codebook: NewCodebook) -> Record:
    codes = [
        {
            "number": number,
            "name": code.name,
            "description": code.description,
            "examples": code.examples,
            "parent": code.parent,
            "phrases": codebook.phrases.get(number, ()),
        }
        for number, code in codebook.codes.items()
    ]
    return {"codes": codes, "coded": codebook.coded_column, "checked": codebook.checked_column}


def recode_fields(record: Record) -> Record:
    return {
        "by_hand": record["by_hand"],
        "codebook": record["codebook"] and _codebook(record["codebook"]),
        "checked": {answer: tuple(codes) for answer, codes in record["checked"]},
        "sampled": record["sampled"],
        "weak": frozenset(record["weak"]),
        "is_review": record["is_review"],
        "followers": record["followers"],
    }


def _codebook(record: Record) -> NewCodebook:
    listed = {each["number"]: each for each in record["codes"]}
    codes = {
        number: Code(each["name"], each["description"], tuple(each["examples"]), each["parent"])
        for number, each in listed.items()
    }
    phrases = {number: tuple(each["phrases"]) for number, each in listed.items()}
    return NewCodebook(codes, phrases, record["coded"], record["checked"])
