from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core import CedlError
from cedl_core.clustering import Cluster
from cedl_core.corpus.duplicates import find_repeats
from cedl_core.study import (
    SET_ASIDE,
    AlsoIn,
    Ban,
    Define,
    MakeCluster,
    Merge,
    Move,
    Rename,
    SetAside,
    Study,
    suggest_cluster,
)
from cedl_core.study.edits.bans import Bans
from cedl_core.text.languages import Language
from tests.planted import TOPICS
from tests.study.studies import assert_coherent, corpus_of, new_study, rows_about, screen


@pytest.fixture
def study():
    """Seven rows whose clustering is written out, so that each edit can be followed by hand."""
    run = new_study().current.run
    clustering = replace(
        run.clustering,
        assignments=np.array([0, 0, 0, 1, 1, 2, -1]),
        scores=np.array([0.9, 0.6, 0.7, 0.8, 0.55, 0.95, 0]),
        runners_up=np.array([1, 2, 1, 0, 2, 1, -1]),
        also_in={1: (2,), 2: (1,), 5: (0, 1)},
        reasons={6: "(no words to cluster on)"},
        tree=None,
        subtopics={0: ("lost cards",), 1: ("fees",), 3: ("rent",)},
        clusters=(
            Cluster(0, "credit cards", ("card fee", "cash"), ("lost card", "overdraft", "cardiac")),
            Cluster(1, "loans", ("mortgage",), ("overdraft", "debt")),
            Cluster(2, "card", (), ()),
        ),
    )
    made = Study(corpus_of(["a", "b", "Mid-West", "d", "midwest", "f", ""]))
    made.add(replace(run, clustering=clustering))
    return made


def test_rename_offers_the_old_label_back(study):
    edit = study.apply(Rename(1, "  Debt \n"))
    assert study.clustering.cluster(1) == Cluster(1, "Debt", ("mortgage",), ("loans", "overdraft"))
    assert (edit.description, edit.rows.tolist()) == ("Renamed “loans” to “Debt”", [3, 4])


def test_merge_keeps_the_largest_number_and_the_users_words(study):
    study.apply(Rename(1, "Borrowing"))
    study.apply(Define(1, "Money owed."))
    edit = study.apply(Merge([1, 0]))
    merged = study.clustering
    assert merged.labels == {0: "Borrowing", 2: "card"}
    assert merged.assignments.tolist() == [0, 0, 0, 0, 0, 2, -1]
    assert merged.runners_up.tolist() == [-1, 2, -1, -1, 2, 0, -1]
    assert merged.also_in == {1: (2,), 5: (0,)}
    assert study.definitions == {0: "Money owed."}
    assert edit.description == "Merged “credit cards” and “Borrowing”"


def test_a_moved_row_is_sure_but_not_typical(study):
    study.apply(Move([1], 2))
    moved = study.clustering
    assert (moved.assignments[1], moved.scores[1], moved.runners_up[1]) == (2, 1, 0)
    assert 1 not in moved.also_in
    assert 1 not in moved.subtopics
    assert moved.rows_of(2).tolist() == [5, 1]


def test_repeats_move_together_unless_told_not_to(study):
    assert study.apply(Move([2], 2)).description == "Moved 2 documents to “card”"
    assert sorted(study.clustering.rows_of(2)) == [2, 4, 5]
    assert study.apply(Move([2], 0), with_repeats=False).rows.tolist() == [2]


def test_an_emptied_cluster_goes_and_its_number_is_never_used_again(study):
    study.apply(MakeCluster([5], "card"))
    assert study.clustering.labels == {0: "credit cards", 1: "loans", 3: "card"}
    study.apply(Move([5], 0))
    study.apply(MakeCluster([0], "own"))
    assert list(study.clustering.labels) == [0, 1, 4]


def test_a_second_cluster_is_given_and_taken(study):
    assert study.apply(AlsoIn([0, 3, 6], 1)).rows.tolist() == [0]
    study.apply(AlsoIn([5], 0, member=False))
    assert study.clustering.also_in == {0: (1,), 1: (2,), 2: (1,), 5: (1,)}


def test_junk_is_kept_and_can_come_back(study):
    study.apply(SetAside([1]))
    assert study.clustering.row_labels()[1] == SET_ASIDE
    assert study.clustering.sizes == {0: 2, 1: 2, 2: 1}
    study.apply(Move([1], 1))
    assert not len(study.clustering.rows_marked(SET_ASIDE))


def test_a_cluster_whose_every_phrase_is_banned_keeps_what_remains_of_them():
    cluster = Cluster(0, "card", ("activate my card", "virtual card"), ("card payment",))
    reworded = Bans(Language("en"), ("card",)).reworded([cluster], ())
    assert reworded == (Cluster(0, "payment", ("virtual",), ()),)


def test_a_ban_takes_whole_words_in_any_form(study):
    assert study.apply(Ban("Card")).rows.tolist() == [0, 1, 2, 5]
    banned = study.clustering
    assert banned.cluster(0) == Cluster(0, "overdraft", ("cash", "cardiac"), ("cardiac",))
    assert banned.labels[2] == "cluster 2"
    assert banned.subtopics[0] == ("lost",)


def test_a_ban_spares_the_users_names_and_repeats_no_label(study):
    study.apply(Rename(2, "my card"))
    study.apply(Ban("card"))
    study.apply(Ban("loan"))
    assert study.clustering.labels == {0: "overdraft", 1: "debt", 2: "my card"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Rename(0, " "), "cannot be empty"),
        (Rename(0, "LOANS"), "already called"),
        (Rename(9, "x"), "no cluster 9"),
        (Merge([1, 1]), "at least two"),
        (Move([], 0), "No documents"),
        (Move([7], 0), "from 0 to 6"),
        (Move([-1], 0), "from 0 to 6"),
        (Move([0], -1), "no cluster -1"),
        (AlsoIn([0], 0), "already in"),
        (SetAside(range(7)), "every document"),
        (Ban("..."), "Type the word"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(study, edit, message):
    contents = study.contents
    with pytest.raises(CedlError, match=message):
        study.apply(edit)
    assert study.contents is contents


def test_a_new_edit_ends_the_redo_tail(study):
    assert study.undo() is None
    study.apply(Rename(0, "x"))
    assert study.undo().label == "x"
    study.apply(Rename(0, "y"))
    assert study.redo() is None
    assert study.clustering.labels[0] == "y"


def test_a_new_run_replaces_a_draft_and_never_work(study):
    run = study.current.run
    study.add(run)
    assert len(study.runs) == 1
    study.apply(Rename(0, "x"))
    study.undo()
    study.add(run)
    study.rename_run(study.current, "second")
    study.add(run)
    assert [each.title for each in study.runs] == ["Run 1", "second", "Run 3"]
    study.make_current(study.runs[0])
    assert study.redo().label == "x"
    study.remove_run(study.current)
    assert study.current.title == "Run 3"
    with pytest.raises(CedlError, match="100 rows"):
        study.add(new_study().current.run)


_numbers, _names = st.integers(0, 6), st.sampled_from(["a", "b", "star", "bank loan"])
_rows = st.builds(lambda first, n: range(first, first + n), st.integers(0, 60), st.integers(1, 40))
_edits = st.one_of(
    st.builds(Rename, _numbers, _names),
    st.builds(Define, _numbers, _names),
    st.builds(Merge, st.lists(_numbers, min_size=2, max_size=3)),
    st.builds(Ban, _names),
    st.builds(Move, _rows, _numbers),
    st.builds(MakeCluster, _rows, _names),
    st.builds(AlsoIn, _rows, _numbers, st.booleans()),
    st.builds(SetAside, _rows),
)


@given(st.lists(_edits, min_size=4, max_size=12))
def test_any_edits_stay_coherent_and_undo_and_redo_exactly(edits):
    study = new_study(depth=2)
    screens = [screen(study.clustering)]
    for edit in edits:
        try:
            study.apply(edit)
        except CedlError:
            continue
        assert_coherent(study.clustering)
        screens.append(screen(study.clustering))
    for expected in screens[-2::-1]:
        study.undo()
        assert screen(study.clustering) == expected
    for expected in screens[1:]:
        study.redo()
        assert screen(study.clustering) == expected


def test_a_suggested_label_comes_from_what_sets_the_rows_apart():
    study = new_study(k=1)
    made = suggest_cluster(study, rows_about(study, "loans"))
    assert any(word in made.label for phrase in TOPICS["loans"] for word in phrase.split())
    assert made.phrases
    study.apply(Ban(made.label))
    assert suggest_cluster(study, rows_about(study, "loans")).label != made.label


def test_rows_without_words_still_get_a_label():
    study = new_study(extra=["", "123"])
    study.apply(suggest_cluster(study, [100, 101]))
    assert study.clustering.row_labels()[100:] == ["cluster 4"] * 2


def test_spellings_of_one_answer_are_listed_once():
    spellings = ["Midwest", "MID WEST", " mid-west.", "Mídwest!", "Mid–West", "mid\u200bwest"]
    repeats = find_repeats(["South", *spellings, "south"])
    rows, counts = repeats.once(np.array([3, 0, 1, 2, 4, 5, 6]))
    assert (rows.tolist(), counts.tolist()) == ([3, 0], [6, 1])


@pytest.mark.parametrize(
    "pair",
    [
        *[("1.5", "15"), ("-5", "5"), ("1 2", "12"), ("C#", "C"), ("C++", "C"), ("5%", "5")],
        *[("👍", "👎"), (":)", ":("), ("?", ""), ("कम", "काम"), ("мой", "мои"), ("かき", "かぎ")],
    ],
)
def test_different_answers_stay_apart(pair):
    assert find_repeats(pair).of_row.tolist() == [0, 1]


def test_undo_goes_back_any_distance(study):
    for turn in range(30):
        study.apply(Rename(0, str(turn)))
    for turn in reversed(range(30)):
        assert study.clustering.labels[0] == str(turn)
        study.undo()
    assert study.clustering.labels[0] == "credit cards"
