import pytest

from cedl_core.corpus.duplicates import find_repeats
from cedl_core.text.documents import distinct_documents


@pytest.mark.parametrize(
    "endings",
    [
        ("", ":)", ":(", ":/", ";)", ":D", "):"),
        (":-)", ":-(", "-_-", "^_^", "=)", "=("),
        ("", "))", "(("),
        ("", "👍", "👎", "🙂", "🙁"),
        ("*", "*****"),
    ],
)
def test_a_face_makes_another_answer(endings):
    texts = [f"The food {ending}" for ending in endings]
    assert len(find_repeats(texts).first_rows) == len(texts)
    assert len(distinct_documents(texts)) == len(texts)


@pytest.mark.parametrize(
    "texts",
    [
        ("Food :)", "food:)", "FOOD :)."),
        ("Food (cold)", "food: cold", "Food, cold!"),
        ("Note:done", "note done"),
        ("Food ❤", "Food ❤\ufe0f"),
    ],
)
def test_other_punctuation_does_not(texts):
    assert len(find_repeats(texts).first_rows) == 1
