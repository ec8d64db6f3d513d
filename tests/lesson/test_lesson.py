import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cedl_core import CedlError
from cedl_core.cocluster.fitness import tau_b
from cedl_core.lesson.generation import GeneticChoices, watch_generation
from cedl_core.lesson.stages import DOCUMENTS, Choices, read_lines, walk

ODD_LINES = [
    *DOCUMENTS[::3],
    "the of",
    "42",
    "NA",
    "Cluster 1",
    "D1",
    "价格太高",
    "<b>x</b> $y$ pie",
]


@pytest.fixture(scope="module")
def lesson():
    return walk(DOCUMENTS, Choices())


def test_the_examples_fall_into_their_three_topics(lesson):
    labels = lesson.result["In the end"].to_numpy().reshape(3, 4)
    assert [len(set(topic)) for topic in labels] == [1, 1, 1]
    assert len(set(labels[:, 0])) == 3


def test_the_stages_shown_lead_to_the_methods_own_result(lesson):
    assert [
        lesson.funnels[group].label for group in lesson.groups
    ] == lesson.clustering.row_labels()


def test_c_values_follow_equation_1(lesson):
    scores = lesson.ranked.set_index("Phrase")["C-value"]
    assert scores["supermassive black hole"] == pytest.approx(np.log2(3) * 2)
    assert scores["black hole"] == pytest.approx(np.log2(2) * (3 - 2))


def test_a_phrase_may_end_in_a_word_that_is_mostly_a_verb(lesson):
    assert lesson.ranked.set_index("Phrase").loc["football match", "Uses"] == 3


def test_the_matrices_shown_follow_from_each_other(lesson):
    pruned, second, last = (lesson.similarities[name].to_numpy() for name in ("S0 ∘ N", "S1", "S"))
    unit, places = (
        pruned / np.linalg.norm(pruned, axis=1, keepdims=True),
        lesson.coordinates.to_numpy(),
    )
    assert unit @ unit.T == pytest.approx(second, abs=1e-5)
    assert last @ places == pytest.approx(places * lesson.eigenvalues, abs=0.02)
    assert lesson.similarities["S0"].loc["D1", "rye flour"] > 0
    assert lesson.similarities["S0"].loc["D5", "rye flour"] == 0


def test_a_generation_can_be_checked_by_hand():
    shown = watch_generation(DOCUMENTS, GeneticChoices(generation=3))
    genes = np.hstack(shown.parents.strings)
    first, second = genes[shown.brood.parents.T]
    children = np.where(shown.from_second_parent, second, first) ^ shown.flipped
    assert (children == np.hstack(shown.brood.children.strings)).all()
    assert tau_b(shown.best_blocks.to_numpy()) == pytest.approx(shown.fitness.max())
    assert shown.best_blocks.to_numpy().sum() == shown.table.to_numpy().sum()


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(ODD_LINES), max_size=7),
    st.builds(Choices, **dict.fromkeys(("m", "h1", "h2", "k"), st.integers(1, 8))),
)
def test_any_edit_gives_numbers_or_a_clear_message(lines, choices):
    try:
        texts = read_lines("\n".join(lines))
        shown, generation = walk(texts, choices), watch_generation(texts, GeneticChoices())
    except CedlError:
        assert set(lines) <= {"the of", "42", "NA"}
    else:
        assert len(shown.result) == len(lines)
        for numbers in (
            shown.coordinates,
            shown.discriminants,
            shown.relevance,
            generation.fitness,
        ):
            assert np.isfinite(np.asarray(numbers)).all()


@pytest.mark.parametrize("text", ["a\n" * 25, "a" * 401])
def test_too_much_text_is_refused(text):
    with pytest.raises(CedlError, match=r"25 documents|401 characters"):
        read_lines(text)
