"""Steering the next fit: pinned clusters, seeds, and a study of chosen rows."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from cedl_core.errors import CedlError
from cedl_core.progress import Progress, silent
from cedl_core.settings import Seed, Settings
from cedl_core.study.edited import NEW
from cedl_core.study.edits import members, one_line, quoted
from cedl_core.study.model import Study
from cedl_core.study.row_edits import checked_rows, counted
from cedl_core.study.runs import StudyRun
from cedl_core.study.split_edit import Refit
from cedl_core.study.splitting import cluster_again

_MOST_EXAMPLES = 50
"""Every example becomes a landmark, and a lasso can hold thousands."""


def refit(
    study: Study,
    pinned: Iterable[int],
    settings: Settings | None = None,
    progress: Progress = silent,
) -> StudyRun:
    """Cluster all but the pinned clusters again, as a new current run beside the old.

    `settings.k` counts the pinned clusters too. What is set aside stays aside.
    """
    started, entry = perf_counter(), study.current
    before, settings = entry.clustering, settings or steered_settings(entry)
    held = sorted({before.cluster(each).number for each in pinned})
    free = members(before, [each for each in before.labels if each not in held])
    rows = np.union1d(free, before.rows_marked(NEW))
    if not len(rows):
        raise CedlError("Every cluster is pinned, so nothing is left to refit. Unpin some.")
    k = max((settings.k or 0) - len(held), 0) or None
    # A seed whose cluster is pinned has done its work, and would grow a twin.
    kept = {before.labels[each].casefold() for each in held}
    seeds = tuple(each for each in settings.seeds if each.phrase.casefold() not in kept)
    found = cluster_again(study, entry, rows, replace(settings, k=k, seeds=seeds), progress)
    edit = Refit(**{each.name: getattr(found, each.name) for each in fields(found)})
    names = ", ".join(quoted(before, each) for each in held) or "nothing"
    said = f"Pinned {names} and refitted the other {counted(edit.rows)}"
    said += f", with the seeds {', '.join(map(seed_title, seeds))}" if seeds else ""
    steered = entry.after(replace(edit, description=said))
    steered = replace(steered, name=None, seconds=entry.seconds + perf_counter() - started)
    study.change(lambda now: now.beside(steered))
    return study.current


def steered_settings(entry: StudyRun) -> Settings:
    """The run's, with the seeds of its last refit."""
    fits = [entry.run.settings, *(each.settings for each in entry.edits if isinstance(each, Refit))]
    return replace(fits[0], seeds=fits[-1].seeds)


def seed_title(seed: Seed) -> str:
    return f"“{seed.phrase}”" if seed.phrase else f"like “{seed.examples[0][:40]}”"


def seeded(settings: Settings, phrase: str = "", examples: Sequence[str] = ()) -> Settings:
    """With one more seed. It takes the place of an earlier one with the same phrase."""
    seed = Seed(one_line(phrase), tuple(each for each in examples if each.strip()))
    if not (seed.phrase or seed.examples):
        raise CedlError("A seed needs a phrase, or documents that have some text.")
    others = [
        each
        for each in settings.seeds
        if each != seed and not (seed.phrase and each.phrase.casefold() == seed.phrase.casefold())
    ]
    return replace(settings, seeds=(*others, seed))


def seed_examples(study: Study, rows: ArrayLike) -> tuple[str, ...]:
    """The rows' distinct texts, or a fair sample of many."""
    documents = study.current.run.features.documents
    chosen = np.unique(documents.of_row[checked_rows(rows, len(study.corpus))])
    return tuple(study.corpus.texts[row] for row in documents.rows[chosen[:_MOST_EXAMPLES]])


def study_of(study: Study, rows: ArrayLike) -> Study:
    """A new study of these rows alone, with all their columns and no run yet."""
    chosen = checked_rows(rows, len(study.corpus))
    return Study(study.corpus.select(chosen), f"{study.name} ({counted(chosen)})")
