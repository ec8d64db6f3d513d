"""Everything that is done to a study can be undone, in the order in which it was done."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from cedl_core import CedlError, Corpus, methods
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.study import (
    DUPLICATE,
    AlsoIn,
    Ban,
    Define,
    MakeCluster,
    Merge,
    Move,
    Rename,
    SetAside,
    Study,
    StudyStore,
    add_documents,
    cluster_rows,
    refit,
    seeded,
    split,
)
from tests.planted import TOPICS, planted
from tests.study.studies import (
    assert_coherent,
    cluster_about,
    corpus_of,
    new_study,
    screen,
    words_only,
)


def state(study):
    corpus, runs = study.corpus, [(run.title, len(run.edits)) for run in study.runs]
    return study.name, corpus.table.to_dict("list"), corpus.truth_column, runs


def test_each_kind_of_change_is_undone_and_redone_after_reopening(tmp_path):
    store, study = StudyStore(home=tmp_path), new_study()
    store.keep(study)
    states = []
    for change in (
        lambda: study.apply(Rename(0, "First")),
        lambda: add_documents(study, corpus_of(*planted((5, 5), seed=1))),
        lambda: study.apply(Move([105], 0)),
        lambda: refit(study, [0]),
        lambda: study.rename_run(study.current, "Steered"),
        lambda: study.choose_columns(truth=None),
        lambda: study.remove_run(study.runs[0]),
        lambda: study.rename("Other"),
    ):
        states.append((state(study), screen(study.clustering)))
        change()
    states.append((state(study), screen(study.clustering)))
    for step, expected in [
        *(("undo", s) for s in states[-2::-1]),
        *(("redo", s) for s in states[1:]),
    ]:
        study = store.open(study.id)
        said = getattr(study, f"next_{step}").description
        assert getattr(study, step)().description == said
        assert (state(study), screen(study.clustering)) == expected
    assert study.redo() is None


def test_undoing_an_addition_waits_for_later_edits_in_other_runs():
    study = new_study()
    study.rename_run(study.current, "first")
    study.add(new_study(k=1).current.run)
    add_documents(study, corpus_of(*planted((5,), seed=1)))
    study.apply(Rename(0, "Later"))
    study.make_current(study.runs[0])
    assert study.undo().description.endswith("“Later”")
    assert study.undo().description == "Added 5 documents from planted"
    assert [len(run.clustering.scores) for run in study.runs] == [100, 100]
    study.apply(Rename(0, "Another way"))
    assert study.redo() is None


def test_duplicates_are_left_out_by_an_edit_that_keeps_rows_and_names():
    texts = planted()[0]
    study = new_study((25, 25, 25), 3, extra=[texts[0], texts[30]])
    bread, football = cluster_about(study, "bread"), cluster_about(study, "football")
    study.apply(Rename(bread, "Baking"))
    assert study.leave_out_duplicates().description == "Left out 2 duplicates"
    assert study.clustering.row_labels()[74:] == [
        study.clustering.row_labels()[74],
        *[DUPLICATE] * 2,
    ]
    assert study.apply(Move([0], football)).rows.tolist() == [0]
    study.bring_back_duplicates()
    assert study.clustering.assignments[75:].tolist() == [football, football]
    assert study.clustering.labels[bread] == "Baking"
    study.undo()
    for seed in (2, 4):  # They stay out of later runs, which are drafts all the same.
        study.add(methods.run(study.corpus, words_only(3, seed=seed)))
        assert study.clustering.rows_marked(DUPLICATE).tolist() == [75, 76]
    assert len(study.runs) == 2


class Session:
    """Does at random what a user might, and keeps its own account of the rows."""

    def __init__(self, seed, home):
        self.chance, self.store, self.rows = random.Random(seed), StudyStore(home=home), []
        self.study = Study(self.batch(12))
        self.study.add(methods.run(self.study.corpus, words_only(4, m=30)))
        self.store.keep(self.study)
        self.tables = [list(self.rows)]
        self.undone = []

    def batch(self, size):
        texts = planted([size] * 4, self.chance.randrange(10**6))[0]
        texts += ["", "zebra giraffe", texts[0], *(text for _, text in self.rows[:1])]
        rows = [(f"{self.chance.getrandbits(64):020}", text) for text in texts]
        self.rows = self.rows + rows
        return Corpus(pd.DataFrame(rows, columns=["id", "text"], dtype="str"), ("text",), "id")

    def some_rows(self):
        return self.chance.sample(range(len(self.study.corpus)), self.chance.randint(1, 12))

    def cluster(self):
        return self.chance.choice(list(self.study.clustering.labels))

    def edit(self):
        study, name = self.study, f"name {self.chance.randrange(50)}"
        self.chance.choice([
            lambda: study.apply(Rename(self.cluster(), name)),
            lambda: study.apply(Define(self.cluster(), name)),
            lambda: study.apply(Merge([self.cluster(), self.cluster()])),
            lambda: study.apply(Ban(self.chance.choice(["bread", "star", "bank"]))),
            lambda: study.apply(Move(self.some_rows(), self.cluster())),
            lambda: study.apply(MakeCluster(self.some_rows(), name)),
            lambda: study.apply(AlsoIn(self.some_rows(), self.cluster())),
            lambda: study.apply(SetAside(self.some_rows()[:2])),
            lambda: study.apply(split(study, self.cluster(), 2)),
            lambda: study.apply(cluster_rows(study, self.some_rows(), 2)),
            study.leave_out_duplicates,
            study.bring_back_duplicates,
        ])()  # fmt: skip

    def add(self):
        old = np.arange(len(self.study.corpus))
        before = screen(self.study.clustering)
        add_documents(self.study, self.batch(1))
        assert screen(self.study.clustering, old) == before
        self.tables.append(list(self.rows))

    def refit(self):
        before, pinned = self.study.clustering, {self.cluster(), self.cluster()}
        settings = words_only(len(pinned) + 3, m=30)
        if self.chance.random() < 0.5:
            settings = seeded(settings, self.chance.choice(list(TOPICS.values()))[0])
        after = refit(self.study, pinned, settings).clustering
        for number in pinned:
            assert after.labels[number] == before.labels[number]
            assert ((after.assignments == number) == (before.assignments == number)).all()

    def undo_and_redo(self):
        before = state(self.study), screen(self.study.clustering)
        if self.study.undo():
            self.study.redo()
            assert (state(self.study), screen(self.study.clustering)) == before

    def undo(self):
        if (action := self.study.undo()) and action.description.startswith("Added"):
            self.undone.append(self.tables.pop())
            self.rows = self.tables[-1]

    def redo(self):
        if (action := self.study.redo()) and action.description.startswith("Added"):
            self.tables.append(self.undone.pop())
            self.rows = self.tables[-1]

    def reopen(self):
        before = state(self.study), screen(self.study.clustering)
        self.study = self.store.open(self.study.id)
        assert (state(self.study), screen(self.study.clustering)) == before

    def check(self):
        clustering = self.study.clustering
        assert_coherent(clustering)
        assert {len(run.fit.clustering.scores) for run in self.study.runs} == {len(self.rows)}
        data = FORMATS[".csv"].content(Findings.of(self.study)).decode("utf-8-sig")
        exported = list(csv.DictReader(io.StringIO(data)))
        assert [(row["id"], row["text"]) for row in exported] == self.rows
        assert [int(row["cluster"]) for row in exported] == clustering.assignments.tolist()
        assert [row["cluster_label"] for row in exported] == clustering.row_labels()


@pytest.mark.parametrize("seed", [0, 1])
def test_hundreds_of_random_steps_lose_no_row(seed, tmp_path):
    session, done = Session(seed, tmp_path), 0
    odds = {"edit": 10, "add": 1, "refit": 1, "undo": 4, "redo": 2, "undo_and_redo": 1, "reopen": 1}
    for name in session.chance.choices(list(odds), list(odds.values()), k=200):
        contents = session.study.contents
        try:
            getattr(session, name)()
            done += 1
        except CedlError as error:
            assert name in ("edit", "refit"), error
            assert session.study.contents is contents
        session.check()
    assert done > 150
