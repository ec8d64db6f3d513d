"""A corpus with its runs and their edits."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import RLock
from typing import Any, Protocol, Self

from cedl_core.arrays import Matrix
from cedl_core.corpus import Corpus
from cedl_core.errors import CedlError
from cedl_core.methods import Run
from cedl_core.study.edited import Edited
from cedl_core.study.edits import Edit, one_line
from cedl_core.study.repeats import Repeats, find_repeats
from cedl_core.study.row_edits import RowEdit, checked_rows
from cedl_core.study.runs import Contents, StudyRun, new_id

Change = Callable[[Contents], Contents]

_MOST_MAPS = 12


class Keeper(Protocol):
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
        self.keeper: Keeper | None = None
        self._lock = RLock()
        self._repeats: tuple[Corpus, Repeats] | None = None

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
        contents = self.contents
        if (found := contents.find(contents.current)) is None:
            raise CedlError(f"The study “{self.name}” has no clusters yet. Cluster it first.")
        return found

    @property
    def clustering(self) -> Edited:
        return self.current.clustering

    @property
    def definitions(self) -> Mapping[int, str]:
        return self.clustering.definitions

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

        self._commit(mapped)

    def add(self, run: Run, seconds: float = 0.0, name: str | None = None) -> StudyRun:
        """Make this the current run. The one before is kept if it is named or edited."""

        def added(contents: Contents) -> Contents:
            old = contents.find(contents.current)
            kept = contents.without(old.id) if old and old.is_draft else contents
            return kept.beside(StudyRun(run, seconds, one_line(name or "") or None))

        with self._lock:
            self.change(added)
            return self.current

    def make_current(self, run: StudyRun) -> None:
        self.change(lambda now: replace(now.holding(now.find(run.id) or run), current=run.id))

    def rename_run(self, run: StudyRun, name: str | None) -> None:
        self._change_run(run, lambda now: replace(now, name=one_line(name or "") or None))

    def remove_run(self, run: StudyRun) -> None:
        self.change(lambda now: now.without(run.id))

    def rename(self, name: str) -> None:
        self.change(lambda now: replace(now, name=one_line(name) or now.corpus.name))

    def choose_columns(self, **roles: Any) -> None:
        """Choose the `id`, `truth` or `date` column. Other text would need a new study."""
        if "text" in roles:
            raise CedlError("A study's text columns are fixed. Start a new study to change them.")
        self.change(lambda now: replace(now, corpus=now.corpus.with_columns(**roles)))

    def apply(self, edit: Edit, with_repeats: bool = True) -> Edit:
        """Edit the current run. Returns the edit as recorded, with its rows and description."""
        if isinstance(edit, RowEdit):
            rows = checked_rows(edit.rows, len(self.corpus))
            edit = replace(edit, rows=self.repeats.including(rows) if with_repeats else rows)
        run = self._edit_current(lambda now: now.after(edit.recorded(now.clustering)))
        return run.edits[-1]

    def undo(self) -> Edit | None:
        """Returns the edit that was undone, if there was one."""
        return self._edit_current(StudyRun.with_undo).undone[0] if self.current.edits else None

    def redo(self) -> Edit | None:
        return self._edit_current(StudyRun.with_redo).edits[-1] if self.current.undone else None

    def keep_in(self, keeper: Keeper) -> None:
        with self._lock:
            keeper.create(self.contents)
            self.keeper = keeper

    def refresh(self) -> None:
        """Take up what another tab or process has saved. Cheap when there is nothing."""
        # A thread that is saving will take it up itself, and a page need not wait for that.
        if self.keeper and self._lock.acquire(blocking=False):
            try:
                self.contents = self.keeper.latest(self.contents)
            finally:
                self._lock.release()

    def change(self, change: Change) -> None:
        """Change the latest contents, and save them if the study has a keeper."""
        self._commit(lambda now: replace(change(now), revision=now.revision + 1))

    def _commit(self, change: Change) -> None:
        with self._lock:
            known = self.contents
            self.contents = self.keeper.commit(known, change) if self.keeper else change(known)

    def _change_run(self, run: StudyRun, change: Callable[[StudyRun], StudyRun]) -> None:
        # If another tab has replaced the run meanwhile, it comes back, so that no work is lost.
        self.change(lambda now: now.holding(change(now.find(run.id) or run)))

    def _edit_current(self, change: Callable[[StudyRun], StudyRun]) -> StudyRun:
        """The run that the user was looking at, even if another tab has turned to another."""
        with self._lock:
            seen = self.current
            self.change(
                lambda now: replace(now.holding(change(now.find(seen.id) or seen)), current=seen.id)
            )
            return self.current
