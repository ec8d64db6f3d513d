"""What a study holds at one moment. Every change makes a new value."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self
from uuid import uuid4

import numpy as np

from cedl_core.answers.choices import AnswerChoices
from cedl_core.arrays import Indices, Matrix
from cedl_core.corpus import Corpus
from cedl_core.methods import Run, is_other_level
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.study.changes import inherited_colours
from cedl_core.study.edits.base import Edit, no_rows
from cedl_core.study.edits.clustering import EditedClustering
from cedl_core.study.edits.of_rows import DUPLICATE_EDITS
from cedl_core.study.edits.split import Refit
from cedl_core.study.reporting import Reporting
from cedl_core.study.storage.rebuilding import RecordedRun

_KEPT_RESULTS = 8


def new_id() -> str:
    return uuid4().hex


@dataclass(frozen=True, eq=False)
class StudyRun:
    """A run and its edits. `id` stays the same as it is edited and renamed."""

    fit: Run | RecordedRun = field(repr=False)
    seconds: float = 0.0
    name: str | None = None
    edits: tuple[Edit, ...] = ()
    undone: tuple[Edit, ...] = ()
    """What redo would bring back, next first."""
    number: int = 1
    id: str = field(default_factory=new_id)
    added_rows: int = 0
    """How many rows, at the end, were placed after the fit."""
    doubtful: Indices = field(default_factory=no_rows, repr=False)
    noun: str = "document"
    colours: tuple[int, ...] = field(default=(), repr=False)
    former_colours: Mapping[int, int] = field(default_factory=dict, repr=False)
    """Those of the clusters of earlier runs, by a checksum of their rows."""

    @property
    def run(self) -> Run:
        """The fit with its features, model and trace, which may have to be rebuilt first."""
        return self.fit if isinstance(self.fit, Run) else self.fit.rebuilt()

    @property
    def fitted_rows(self) -> int:
        return len(self.fit.clustering.assignments) - self.added_rows

    @property
    def clustering(self) -> EditedClustering:
        """The run's result with the edits applied."""
        return self._results[-1]

    @cached_property
    def _results(self) -> tuple[EditedClustering, ...]:
        """After each of the last few edits, so that undo seldom replays them all."""
        unedited = EditedClustering.of(self.run, self.doubtful, self.noun)
        results = deque([replace(unedited, colours=self.colours)], _KEPT_RESULTS)
        for edit in self.edits:
            results.append(edit.applied(results[-1]))
        return tuple(results)

    @property
    def title(self) -> str:
        return self.name or f"Run {self.number}"

    @property
    def is_draft(self) -> bool:
        """Nothing of the user's would be lost with it."""
        work = [each for each in self.edits + self.undone if not isinstance(each, DUPLICATE_EDITS)]
        return not (self.name or work)

    @property
    def has_levels(self) -> bool:
        """Whether its clusters are a cut of a tree. After a refit they no longer are."""
        refitted = any(isinstance(each, Refit) for each in self.edits)
        return self.fit.clustering.tree is not None and not refitted

    def shares_tree_with(self, run: Run) -> bool:
        own, other = self.fit.clustering.tree, run.clustering.tree
        if own is None or other is None or not is_other_level(run.settings, self.fit.settings):
            return False
        return np.array_equal(own.opens, other.opens) and np.array_equal(own.leaves, other.leaves)

    def at(self, level: Run) -> Self:
        """With its edits, on another cut of its tree."""
        return replace(self, fit=level)

    def coloured_like(self, earlier: "StudyRun") -> Self:
        colours, former = inherited_colours(
            earlier.clustering, self.clustering, earlier.former_colours
        )
        results = tuple(replace(each, colours=colours) for each in self._results)
        return replace(self, colours=colours, former_colours=former)._knowing(results)

    def settings_for_part(self, k: int | None = None) -> Settings:
        """For a fit on some of the rows, which may be too few to show language or boilerplate."""
        reader = self.run.features.vectoriser
        settings = replace(self.run.settings, k=k, seeds=(), encoder=reader.encoder)
        return replace(settings, language=reader.language.code, stop_words=reader.ignored)

    def after(self, edit: Edit, undone: Sequence[Edit] = ()) -> Self:
        edited = replace(self, edits=(*self.edits, edit), undone=tuple(undone))
        return edited._knowing((*self._results, edit.applied(self.clustering)))

    def with_undo(self) -> Self:
        earlier = replace(self, edits=self.edits[:-1], undone=(*self.edits[-1:], *self.undone))
        return earlier._knowing(self._results[:-1])

    def with_redo(self) -> Self:
        return self.after(self.undone[0], self.undone[1:]) if self.undone else self

    def _knowing(self, results: tuple[EditedClustering, ...]) -> Self:
        if results:
            vars(self)["_results"] = results[-_KEPT_RESULTS:]
        return self


@dataclass(frozen=True, eq=False)
class Contents:
    name: str
    corpus: Corpus
    runs: tuple[StudyRun, ...] = ()
    current: str | None = None
    """A run's id."""
    revision: int = 0
    maps: Mapping[str, Matrix] = field(default_factory=dict)
    past: "tuple[Checkpoint, ...]" = ()
    """The changes to the study as a whole, oldest first. Edits are listed by their runs."""
    future: "tuple[Checkpoint, ...]" = ()
    """Those that were undone, next first."""
    reporting: Reporting = field(default_factory=Reporting)
    answers: AnswerChoices = field(default_factory=AnswerChoices)
    others: "tuple[Contents, ...]" = ()
    """A survey's other questions, each with its own answers and runs. See `questions.py`."""

    @property
    def current_run(self) -> StudyRun:
        if (found := self.find(self.current)) is None:
            raise CedlError(f"The study “{self.name}” has no clusters yet. Cluster it first.")
        return found

    def find(self, id: str | None) -> StudyRun | None:
        return next((each for each in self.runs if each.id == id), None)

    def holding(self, run: StudyRun) -> Self:
        """With this run in place of its earlier self, or after the others."""
        rows = len(run.fit.clustering.assignments)
        if rows != len(self.corpus):
            raise CedlError(
                f"The run has {rows:,} rows, but the study “{self.name}” has "
                f"{len(self.corpus):,}. Cluster the study's corpus again."
            )
        runs = {each.id: each for each in (*self.runs, run)}
        return replace(self, runs=tuple(runs.values()))

    def beside(self, run: StudyRun) -> Self:
        """With a further run, which becomes the current one."""
        number = max((each.number for each in self.runs), default=0) + 1
        added = replace(run, number=number, id=new_id(), noun=self.corpus.noun)
        return replace(self.holding(added), current=added.id)

    def without(self, id: str) -> Self:
        runs = tuple(each for each in self.runs if each.id != id)
        last = runs[-1].id if runs else None
        return replace(self, runs=runs, current=last if self.current == id else self.current)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A change to the study as a whole, such as added rows, with the way back across it."""

    description: str
    contents: Contents
    """The study on the other side of the change, without its history."""
    edit_counts: Mapping[str, int]
    """How many edits each run had on this side. Any more were made later."""
