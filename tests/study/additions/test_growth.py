from dataclasses import replace

import numpy as np
import pytest

from cedl_core import CedlError
from cedl_core.runtime.progress import Cancelled
from cedl_core.settings import METHODS
from cedl_core.study import (
    NEW,
    SET_ASIDE,
    AlsoIn,
    MakeCluster,
    Merge,
    Move,
    Rename,
    SetAside,
    add_documents,
    assign,
    cluster_rows,
    split,
)
from tests.planted import planted
from tests.study.studies import (
    assert_coherent,
    assert_same,
    cluster_about,
    corpus_of,
    new_study,
    rows_about,
    screen,
)

OLD = np.arange(100)


def more(sizes=(15, 15, 15, 15), seed=1):
    return corpus_of(*planted(sizes, seed))


def share_in(study, topic, cluster, first=100):
    rows = rows_about(study, topic)
    return np.mean(study.clustering.assignments[rows[rows >= first]] == cluster)


@pytest.mark.parametrize("method", METHODS)
def test_new_rows_join_their_topics_and_old_rows_stay(method):
    study = new_study(method=method, depth=2)
    before, features = study.clustering, study.current.run.features
    homes = {topic: cluster_about(study, topic) for topic in ("bread", "stars", "loans")}
    assert add_documents(study, more()).tolist() == list(range(100, 160))
    assert screen(study.clustering, OLD) == screen(before)
    assert_coherent(study.clustering)
    assert all(share_in(study, topic, home) > 0.85 for topic, home in homes.items())

    grown = study.current.run.features
    assert_same(features.of_rows(OLD), grown.of_rows(OLD))
    assert_same(features.landmark_rows, grown.landmark_rows)
    assert_same(grown.of_rows(np.arange(100, 160)), grown.vectoriser.transform(more().texts))


def test_merged_split_and_hand_made_clusters_receive_rows_at_every_step_of_their_edits():
    study = new_study()
    history = [study.clustering]

    def apply(edit):
        study.apply(edit)
        history.append(study.clustering)

    apply(Merge(list(study.clustering.labels), "All"))
    apply(MakeCluster(rows_about(study, "loans"), "Money"))
    apply(split(study, cluster_about(study, "bread"), 3))
    apply(Merge([cluster_about(study, "bread"), cluster_about(study, "stars")], "Mixed"))
    apply(Rename(cluster_about(study, "football"), "Sport"))
    study.undo()
    add_documents(study, more())
    study.redo()
    names = {label: number for number, label in study.clustering.labels.items()}
    wanted = {"loans": "Money", "football": "Sport", "bread": "Mixed", "stars": "Mixed"}
    assert all(share_in(study, topic, names[name]) > 0.85 for topic, name in wanted.items())
    assert not study.clustering.by_hand[100:].any()
    run = study.current
    for earlier in reversed(history):
        assert screen(run.clustering, OLD) == screen(earlier)
        assert_coherent(run.clustering)
        run = run.with_undo()


def test_a_cluster_made_by_hand_inside_a_fitted_one_receives_its_own_rows():
    study = new_study(k=1)
    study.apply(MakeCluster(rows_about(study, "stars")[:20], "Sky"))
    add_documents(study, more())
    assert share_in(study, "stars", 1) > 0.7
    assert share_in(study, "bread", 0) > 0.85


def test_a_repeated_answer_goes_where_it_was_put_and_others_do_not_follow():
    study = new_study()
    texts, loans = study.corpus.texts, cluster_about(study, "loans")
    study.apply(Move([0], loans))
    study.apply(SetAside([1]))
    study.apply(AlsoIn([2], loans))
    add_documents(study, corpus_of([texts[0].upper(), texts[1], texts[2], ""]))
    add_documents(study, more())
    grown = study.clustering
    assert grown.assignments[100] == loans
    assert grown.rows_marked(SET_ASIDE).tolist() == [1, 101]
    assert grown.also_in[102] == (loans,)
    assert grown.reasons[103] == "(blank)"
    assert share_in(study, "bread", cluster_about(study, "bread")) > 0.85


@pytest.mark.parametrize("redrawn", [False, True])
def test_rows_like_a_cluster_of_junk_are_set_aside(redrawn):
    study = new_study()
    study.apply(SetAside(rows_about(study, "stars")))
    if redrawn:
        study.apply(MakeCluster(rows_about(study, "loans"), "Money"))
    add_documents(study, more())
    aside = study.corpus.table["topic"][study.clustering.rows_marked(SET_ASIDE)]
    assert set(aside) == {"stars"}
    assert len(aside) >= 38


def test_an_unseen_topic_is_new_until_it_has_a_cluster_which_then_receives_more():
    study = new_study((30, 30, 30), k=3)
    add_documents(study, more((30, 30, 30, 30)))
    new = study.clustering.rows_marked(NEW)
    unseen = np.isin(new, rows_about(study, "loans"))
    assert unseen.sum() >= 27
    assert (~unseen).sum() <= 3
    study.apply(cluster_rows(study, new, k=1))
    assert not len(study.clustering.rows_marked(NEW))
    add_documents(study, more(seed=2))
    assert share_in(study, "loans", 3, first=210) > 0.85
    assert share_in(study, "bread", cluster_about(study, "bread"), first=210) > 0.85


def test_only_unknown_words_are_new_and_not_wordless():
    assert assign(new_study(), corpus_of(["zebra giraffe"])).row_labels() == [NEW]


def test_assign_leaves_the_study_and_ignores_what_is_sent_along():
    study = new_study()
    study.apply(MakeCluster(rows_about(study, "loans")[:12], "Money"))
    contents, together = study.contents, assign(study, more())
    assert study.contents is contents
    for row in (0, 50, 59):
        assert assign(study, more().select([row])).row_labels() == [together.row_labels()[row]]
    rows = add_documents(study, more())
    assert screen(study.clustering, rows) == screen(together)


def test_every_run_grows_and_an_edit_made_meanwhile_holds():
    study = new_study()
    study.rename_run(study.current, "first")
    study.add(new_study(k=1).current.run)

    def meanwhile(step):
        if step.stage.startswith("Placing") and not study.current.edits:
            study.apply(Rename(0, "Late"))

    add_documents(study, more(), meanwhile)
    assert [len(each.clustering.assignments) for each in study.runs] == [160, 160]
    assert study.clustering.labels == {0: "Late"}


def test_a_cancelled_or_impossible_addition_changes_nothing():
    def cancel(step):
        raise Cancelled

    study = new_study()
    with pytest.raises(Cancelled):
        add_documents(study, more(), cancel)
    run = study.current.run
    study.add(replace(run, clustering=replace(run.clustering, model=None)))
    with pytest.raises(CedlError, match="supplied matrices"):
        add_documents(study, more())
    assert len(study.corpus) == 100
