import pytest

from cedl_core.corpus.non_answers import BLANK, DONT_KNOW, NOT_APPLICABLE, NOTHING, non_answer

KINDS = {
    BLANK: ["", "  ", "-", "...", "\n"],
    NOTHING: [
        *("Nothing.", "NONE", "no", "No, nothing really", "I can’t think of anything, sorry"),
        *("Nothing at the moment thanks", "no comment", "Nichts", "rien à signaler", "没有"),
    ],
    DONT_KNOW: ["Don't know", "i dont know", "<DK>", "Not sure.", "??", "No idea", "Weiß nicht"],
    NOT_APPLICABLE: ["n/a", "N.A.", "NA", "Not applicable", "doesn't apply", "Prefer not to say"],
    None: [
        *("Let me out sooner.", "Everything", "ok", "Price", "10/10", "👍", ":(", "Thanks", "more"),
        *("Nothing, all good", "Nothing works", "No parking", "Not good", "No complaints"),
        *(
            "I don't know my doctor",
            "Not sure about the price",
            "none of the staff",
            "no thanks to you",
        ),
    ],
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_told_from_the_others(kind):
    assert {text: non_answer(text) for text in KINDS[kind]} == dict.fromkeys(KINDS[kind], kind)
