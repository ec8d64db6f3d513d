"""Undo and redo, through a run's edits and the changes to the whole study alike.

Each run lists its own edits. Any other change keeps the contents from before it, as a checkpoint.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cedl_core.study.edits.base import Edit
from cedl_core.study.runs import Checkpoint, Contents, StudyRun

Action = Edit | Checkpoint
"""Something that a user did. It has a `description`."""


class UndoStep(NamedTuple):
    """What undo or redo would cross next, and how to cross it."""

    action: Action | None
    take: Callable[[], Contents]


def recorded(before: Contents, after: Contents, description: str | None) -> Contents:
    """Like a new edit, any change ends what could be redone."""
    if description is None:
        return replace(after, future=())
    return replace(after, past=(*before.past, _checkpoint(description, before, after)), future=())


def undo_step(now: Contents) -> UndoStep:
    """Edits that were made after a checkpoint go first, in any run: crossing it would lose them."""
    current = now.find(now.current)
    counts = now.past[-1].edit_counts if now.past else {}
    others = now.runs[::-1] if now.past else ()
    for run in filter(None, (current, *others)):
        if len(run.edits) > counts.get(run.id, 0):
            return _in_run(now, run, run.edits[-1], StudyRun.with_undo)
    if not now.past:
        return UndoStep(None, lambda: now)
    *earlier, last = now.past
    future = (_checkpoint(last.description, now, last.contents), *now.future)
    return UndoStep(last, lambda: replace(last.contents, past=tuple(earlier), future=future))


def redo_step(now: Contents) -> UndoStep:
    """A checkpoint is crossed again once the edits that were undone after it are back."""
    current = now.find(now.current)
    counts = now.future[0].edit_counts if now.future else {}
    for run in filter(None, (current, *(now.runs if now.future else ()))):
        if run.undone and (not now.future or len(run.edits) < counts.get(run.id, 0)):
            return _in_run(now, run, run.undone[0], StudyRun.with_redo)
    if not now.future:
        return UndoStep(None, lambda: now)
    first, *later = now.future
    past = (*now.past, _checkpoint(first.description, now, first.contents))
    return UndoStep(first, lambda: replace(first.contents, past=past, future=tuple(later)))


def _in_run(
    now: Contents, run: StudyRun, edit: Edit, step: Callable[[StudyRun], StudyRun]
) -> UndoStep:
    return UndoStep(edit, lambda: replace(now.holding(step(run)), current=run.id))


def _checkpoint(description: str, left: Contents, reached: Contents) -> Checkpoint:
    counts = {run.id: len(run.edits) for run in reached.runs}
    return Checkpoint(description, replace(left, past=(), future=()), counts)
