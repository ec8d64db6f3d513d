"""Codes a study, as a new run beside the others."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from time import perf_counter

import numpy as np

from cedl_core import methods
from cedl_core.cache import Stage, StageCache
from cedl_core.clustering import UNPLACED, Cluster, Clustering
from cedl_core.coding.codebook import Code, as_codebook
from cedl_core.coding.coder import Coder, answer_corpus
from cedl_core.methods import Run
from cedl_core.preparation import Prepared, Supplied, prepare
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.settings import Settings
from cedl_core.study.coding.recoding import (
    Outcome,
    Plan,
    as_edit,
    first_fit_key,
    learn,
    new_codebook,
)
from cedl_core.study.coding.state import codes_of, shareable_codes
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.model import Study, joined
from cedl_core.study.questions import open_question, question_of
from cedl_core.study.runs import Contents, StudyRun
from cedl_core.text.features import text_settings


def codebook_of(study: Study, clusters: Iterable[int] | None = None) -> tuple[Code, ...]:
    """The current run's codes, or its clusters as codes: all of them, or those given."""
    codes = codes_of(study.current, study.corpus.texts)
    chosen = codes if clusters is None else (study.clustering.cluster(n).number for n in clusters)
    return tuple(codes[number] for number in chosen)


def code(
    study: Study,
    codebook: Iterable[Code | str] | Mapping[str, str] = (),
    coded: str | None = None,
    checked: str | None = None,
    settings: Settings | None = None,
    cache: StageCache | None = None,
    progress: Progress = silent,
) -> StudyRun:
    """Give every row a code, or in a study of statements every answer its codes.

    `coded` names a column of codes that a person gave, to learn from. `checked` names one with a
    person's codes for a random sample, which measure the accuracy. Of `settings`, those count that
    say how texts are read. Where the codes are clusters of the current run, rows that were moved
    into them by hand stay.
    """
    started, corpus, codes = perf_counter(), study.corpus, dict(enumerate(as_codebook(codebook)))
    columns = [
        answer_corpus(corpus).column_named(name) if name else "" for name in (coded, checked)
    ]
    for name in filter(None, columns):
        if name in corpus.text_columns or columns[0] == columns[1]:
            raise CedlError(f"The column “{name}” is in use already. Choose another for the codes.")
    prepared = _prepared(study, settings, cache, progress)
    progress(Step("Coding"))
    coder = Coder(prepared, corpus)
    plan = Plan(codes, _moved_by_hand(study, coder, codes), frozenset(), *columns)
    outcome = learn(coder, plan.with_columns(coder, len(codes)))
    if (outcome.placement.assignments == UNPLACED).all():
        raise CedlError(
            "No text fits any of the codes. Describe them in the words and the language of the "
            "texts, or give them examples."
        )
    new = new_codebook(prepared, outcome)
    said = f"Coded the {corpus.noun}s with {counted(new.codes, 'code')}"
    run = Run(prepared.settings, prepared.features, _clustering(prepared, outcome, new.phrases))
    taken = {each.name for each in study.runs}
    name = next(
        n for n in ("Codes", *(f"Codes {n + 2}" for n in range(len(taken)))) if n not in taken
    )
    entry = StudyRun(run, perf_counter() - started, name, noun=corpus.noun)
    entry = entry.after(as_edit(outcome, np.flatnonzero(outcome.decided), said, new))
    study.change(lambda now: joined(now, entry, now.find(now.current)), said)
    if cache:  # A review goes on from here.
        cache.put(first_fit_key(study.current), coder.latest)
    return study.current


def _prepared(
    study: Study, settings: Settings | None, cache: StageCache | None, progress: Progress
) -> Prepared:
    """With the current run's features if they will do, so that no text is encoded again."""
    earlier = study.current.run if study.runs else None
    settings = settings or (earlier.settings if earlier else Settings())
    settings = replace(settings, method="cedl", preset="default", k=None, depth=1, seeds=())
    if earlier and text_settings(earlier.settings) == text_settings(settings):
        return replace(methods.resumed(earlier, settings, cache, progress), tree=None)
    return prepare(
        study.corpus, settings, Stage(cache or StageCache(), progress), Supplied(), False
    )


def _moved_by_hand(
    study: Study, coder: Coder, codes: Mapping[int, Code]
) -> dict[int, tuple[int, ...]]:
    if not study.runs:
        return {}
    old, places = Plan.of(study.current, coder), {code.name: n for n, code in codes.items()}
    same = {number: places[code.name] for number, code in old.codes.items() if code.name in places}
    return {
        answer: tuple(same[number] for number in own)
        for answer, own in old.decisions.items()
        if own and same.keys() >= set(own)
    }


def _clustering(
    prepared: Prepared, outcome: Outcome, phrases: Mapping[int, tuple[str, ...]]
) -> Clustering:
    features, codes = prepared.features, outcome.plan.codes
    return Clustering(
        **vars(outcome.placement),
        clusters=tuple(Cluster(n, code.name, phrases.get(n, ())) for n, code in codes.items()),
        notes=features.notes,
        resolved={
            "k": len(codes),
            "language": features.vectoriser.language.code,
            "landmarks": len(features.landmarks),
            "coded": True,
        },
    )


def share_codebook(study: Study, questions: Iterable[str], progress: Progress = silent) -> None:
    """Code these other questions with the open one's codebook, as one step to undo.

    Some of the texts that a person coded here go along as examples.
    """
    entry, home = study.current, question_of(study.contents)
    codebook, known = tuple(shareable_codes(entry, study.corpus.texts)), study.contents
    working = Study.of(known)
    for question in questions:
        open_question(working, question)
        if question_of(working.contents) != home:
            code(working, codebook, settings=entry.run.settings, progress=progress)
    open_question(working, home)

    def shared(now: Contents) -> Contents:
        if now.corpus is not known.corpus or now.others != known.others:
            raise CedlError("The study changed meanwhile, so nothing was done. Try again.")
        return replace(now, others=working.contents.others)

    study.change(shared, f"Coded other questions with the codebook of “{home}”")
