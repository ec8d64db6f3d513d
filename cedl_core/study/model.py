"""A corpus with its runs and their edits."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import RLock
from typing import Any, Protocol, Self

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.corpus import Corpus
from cedl_core.corpus.duplicates import Repeats, find_repeats
from cedl_core.labelling.coverage import coverage
from cedl_core.methods import Run
from cedl_core.runtime.errors import CedlError
from cedl_core.study import history
from cedl_core.study.edits.base import Edit, members, one_line
from cedl_core.study.edits.clustering import DUPLICATE, EditedClustering
from cedl_core.study.edits.of_rows import (
    BringBackDuplicates,
    LeaveOutDuplicates,
    RowEdit,
    checked_rows,
)
from cedl_core.study.history import Action
from cedl_core.study.reporting import Reporting
from cedl_core.study.runs import Contents, StudyRun, new_id

Change = Callable[[Contents], Contents]

_MOST_MAPS = 12


class Storage(Protocol):
    """Saves a study as it changes. Others may be changing the same study."""

    def create(self, contents: Contents) -> None: ...

    def latest(self, known: Contents) -> Contents: ...

    def commit(self, known: Contents, change: Change) -> Contents:
        """Make the change to the latest contents, and save the result."""


class Study:
    """Safe to share between threads. A change that fails leaves the study as it was."""

    def __init__(self, corpus: Corpus, name: str | None = None) -> None:
        self.id = new_id()
        self.contents = Contents(name or corpus.name, corpus)
        self.storage: Storage | None = None
        self._lock = RLock()
        self._repeats: tuple[Corpus, Repeats] | None = None
        self._coverage: tuple[EditedClustering, dict[int, float]] | None = None

    @classmethod
    def of(cls, contents: Contents) -> Self:
        study = cls(contents.corpus)
        study.contents = contents
        return study

    @property
    def name(self) -> str:
        return self.contents.name

    @property
    def corpus(self) -> Corpus:
        return self.contents.corpus

    @property
    def runs(self) -> tuple[StudyRun, ...]:
        return self.contents.runs

    @property
    def revision(self) -> int:
        """Rises with every change that a user makes."""
        return self.contents.revision

    @property
    def current(self) -> StudyRun:
        return self.contents.current_run

    @property
    def clustering(self) -> EditedClustering:
        return self.current.clustering

    @property
    def coverage(self) -> Mapping[int, float]:
        """By cluster number, the share of its rows that say its label."""
        return {number: self.coverage_of(number) for number in self.clustering.labels}

    def coverage_of(self, number: int) -> float:
        contents, known = self.contents, self._coverage
        clustering = contents.current_run.clustering
        if known is None or known[0] is not clustering:
            known = self._coverage = clustering, {}
        if number not in known[1]:
            label, rows = clustering.cluster(number).label, members(clustering, [number])
            known[1][number] = coverage(label, rows, clustering.features, contents.corpus.texts)
        return known[1][number]

    @property
    def definitions(self) -> Mapping[int, str]:
        return self.clustering.definitions

    @property
    def holds_work(self) -> bool:
        """Whether it has more than the same rows and settings would give again."""
        changed = self.name != self.corpus.name or self.contents.answers.holds_work
        changed = changed or bool(self.contents.others)
        return changed or len(self.runs) > 1 or not all(run.is_draft for run in self.runs)

    @property
    def repeats(self) -> Repeats:
        corpus, known = self.corpus, self._repeats
        if known is None or known[0] is not corpus:
            known = self._repeats = corpus, find_repeats(corpus.texts)
        return known[1]

    @property
    def maps(self) -> Mapping[str, Matrix]:
        return self.contents.maps

    def keep_map(self, key: str, points: Matrix) -> None:
        """Keep a layout of the documents, so that reopening need not compute it again."""

        def mapped(now: Contents) -> Contents:
            others = [(name, each) for name, each in now.maps.items() if name != key]
            return replace(now, maps=dict([*others, (key, points)][-_MOST_MAPS:]))

        self.keep(mapped)

    def keep(self, change: Change) -> None:
        """Save something that was computed. It is no change of the user's, so is not undone."""
        self._commit(change)

    def add(self, run: Run, seconds: float = 0.0, name: str | None = None) -> StudyRun:
        """Make this the current run. The one before is kept if it is named or edited.

        Another level of the current run's tree takes its edits along, unless it is given a name.
        """
        name = one_line(name or "") or None

        def added(contents: Contents) -> Contents:
            old = contents.find(contents.current)
            if old and not name and old.has_levels and old.shares_tree_with(run):
                return _at_level(contents, old, replace(old.at(run), seconds=seconds))
            kept = contents.without(old.id) if old and old.is_draft else contents
            return joined(kept, StudyRun(run, seconds, name), old)

        with self._lock:
            self.change(added, f"Added the run “{name}”" if name and self.runs else None)
            return self.current

    def add_behind(self, run: Run, seconds: float, name: str) -> None:
        """A further run to compare with. The current one stays so."""

        def added(now: Contents) -> Contents:
            both = joined(now, StudyRun(run, seconds, name), now.current_run)
            return replace(both, current=now.current)

        self.change(added, f"Added the run “{name}”")

    def make_current(self, run: StudyRun) -> None:
        self._revise(lambda now: replace(now.holding(now.find(run.id) or run), current=run.id))

    def rename_run(self, run: StudyRun, name: str | None) -> None:
        name = one_line(name or "") or None
        # If another tab has replaced the run meanwhile, it comes back, so that no work is lost.
        self.change(
            lambda now: now.holding(replace(now.find(run.id) or run, name=name)),
            f"Renamed the run “{run.title}”" + (f" to “{name}”" if name else ""),
        )

    def remove_run(self, run: StudyRun) -> None:
        self.change(lambda now: now.without(run.id), f"Removed the run “{run.title}”")

    def rename(self, name: str) -> None:
        name = one_line(name) or self.corpus.name
        self.change(lambda now: replace(now, name=name), f"Renamed the study to “{name}”")

    def choose_columns(self, **roles: Any) -> None:
        """Choose the `id`, `truth`, `date` or `weight` column. Other text needs a new study."""
        if "text" in roles:
            raise CedlError("A study's text columns are fixed. Start a new study to change them.")

        def chosen(corpus: Corpus) -> Corpus:
            whole = corpus.whole
            if whole and all(name in (None, *whole.table) for name in roles.values()):
                whole = whole.with_columns(**roles)
            return replace(corpus.with_columns(**roles), whole=whole)

        said = f"Changed the {' and '.join(roles)} column"
        self.change(lambda now: replace(now, corpus=chosen(now.corpus)), said)

    @property
    def reporting(self) -> Reporting:
        return self.contents.reporting

    def choose_reporting(self, reporting: Reporting) -> None:
        """Keep these crosstabs, and these columns to examine, for every export."""
        if reporting != self.reporting:
            same = reporting.crosstabs == self.reporting.crosstabs
            said = "Changed the columns examined" if same else "Changed the report’s crosstabs"
            self.change(lambda now: replace(now, reporting=reporting), said)

    def apply(self, edit: Edit, with_repeats: bool = True) -> Edit:
        """Edit the current run. Returns the edit as recorded, with its rows and description."""
        if isinstance(edit, RowEdit):
            rows = checked_rows(edit.rows, len(self.corpus))
            edit = replace(edit, rows=self.with_repeats(rows) if with_repeats else rows)

        def edited(now: Contents) -> Contents:
            run = now.current_run
            return replace(now.holding(run.after(edit.recorded(run.clustering))), future=())

        with self._lock:
            self._revise(self._as_seen(edited))
            return self.current.edits[-1]

    def with_repeats(self, rows: Indices) -> Indices:
        """These rows and those that give the same answer, but for duplicates that are left out."""
        left_out = self.clustering.rows_marked(DUPLICATE)
        return np.union1d(rows, np.setdiff1d(self.repeats.including(rows), left_out))

    def leave_out_duplicates(self) -> Edit:
        """They stay in the table, in no cluster, here and in the runs that follow."""
        repeating = np.flatnonzero(self.corpus.duplicates >= 0)
        rows = np.setdiff1d(repeating, self.clustering.rows_marked(DUPLICATE))
        if not len(rows):
            raise CedlError("There are no duplicates to leave out.")
        return self.apply(LeaveOutDuplicates(rows), with_repeats=False)

    def bring_back_duplicates(self) -> Edit:
        rows = self.clustering.rows_marked(DUPLICATE)
        if not len(rows):
            raise CedlError("No duplicates are left out.")
        return self.apply(BringBackDuplicates(rows, self.corpus.duplicates[rows]), False)

    @property
    def next_undo(self) -> Action | None:
        return history.undo_step(self.contents).action

    @property
    def next_redo(self) -> Action | None:
        return history.redo_step(self.contents).action

    def undo(self) -> Action | None:
        """Take back the last edit, addition or other change, and return it, if there was one."""
        return self._step(history.undo_step)

    def redo(self) -> Action | None:
        return self._step(history.redo_step)

    def rebuild(self) -> None:
        """Compute now, and save, what the current run of another release's study lacks."""
        entry = self.current
        built = replace(entry, fit=entry.run)
        self._commit(
            lambda now: now.holding(built) if now.find(entry.id) is entry else replace(now)
        )

    def save_in(self, storage: Storage) -> None:
        with self._lock:
            storage.create(self.contents)
            self.storage = storage

    def refresh(self) -> None:
        """Take up what another tab or process has saved. Cheap when there is nothing."""
        # A thread that is saving will take it up itself, and a page need not wait for that.
        if self.storage and self._lock.acquire(blocking=False):
            try:
                self.contents = self.storage.latest(self.contents)
            finally:
                self._lock.release()

    def change(self, change: Change, description: str | None = None) -> None:
        """Change the latest contents, and save them. With a description, it can be undone."""
        self._revise(lambda now: history.recorded(now, change(now), description))

    def _step(self, find: Callable[[Contents], history.UndoStep]) -> Action | None:
        taken: list[Action | None] = [None]

        def stepped(now: Contents) -> Contents:
            taken[0], take = find(now)
            return take()

        if find(self.contents).action:
            self._revise(self._as_seen(stepped))
        return taken[0]

    def _as_seen(self, change: Change) -> Change:
        """On the run that the user was looking at, even if another tab has turned to another."""
        seen = self.contents.find(self.contents.current)
        if seen is None:
            return change

        def as_seen(now: Contents) -> Contents:
            found = now.find(seen.id) or seen
            # The numbers of the clusters are those of the level that was on screen.
            found = found if found.fit.settings == seen.fit.settings else found.at(seen.run)
            return change(replace(now.holding(found), current=seen.id))

        return as_seen

    def _revise(self, change: Change) -> None:
        self._commit(lambda now: replace(change(now), revision=now.revision + 1))

    def _commit(self, change: Change) -> None:
        with self._lock:
            known = self.contents
            self.contents = self.storage.commit(known, change) if self.storage else change(known)


def joined(contents: Contents, run: StudyRun, like: StudyRun | None) -> Contents:
    """With a further run as the current one. It has the colours and left-out rows of `like`."""
    if like and like.shares_tree_with(run.run):
        run = replace(run, added_rows=like.added_rows, doubtful=like.doubtful)
    contents = contents.beside(run)
    if like is None:
        return contents
    run = contents.current_run
    if len(rows := like.clustering.rows_marked(DUPLICATE)):
        run = run.after(LeaveOutDuplicates(rows).recorded(run.clustering))
    return contents.holding(run.coloured_like(like))


def _at_level(contents: Contents, old: StudyRun, level: StudyRun) -> Contents:
    """A named run is kept for comparing, so it stays at its own level."""
    if not old.name:
        return contents.holding(level.coloured_like(old))
    beside = contents.beside(replace(level, name=None).coloured_like(old))
    said = f"Went from “{old.name}” to another level" if old.edits else None
    return history.recorded(contents, beside, said)
