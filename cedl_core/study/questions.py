"""A survey's several open questions in one study.

One question is open: its answers are the study's corpus, and its runs are the study's. The others
wait in `Contents.others`, each with its own runs, until they are opened.
"""

from collections.abc import Sequence
from dataclasses import replace

from cedl_core.answers.statements import into_statements, is_statements
from cedl_core.corpus import Corpus
from cedl_core.corpus.passages import into_passages, is_passages
from cedl_core.runtime.errors import CedlError
from cedl_core.study.model import Study
from cedl_core.study.runs import Contents

_ROLES = ("id", "date", "weight")


def question_of(contents: Contents) -> str:
    return " + ".join(_uncut(contents).text_columns)


def questions_of(study: Study) -> list[str]:
    """Those that have been opened, in the order of their columns."""
    contents = study.contents
    return [question_of(each) for each in in_order([contents, *contents.others])]


def possible_questions(study: Study) -> list[str]:
    """Those, and the other columns that hold text."""
    return list(dict.fromkeys([*questions_of(study), *_uncut(study.contents).unused_questions]))


def in_order(questions: Sequence[Contents]) -> list[Contents]:
    columns = list(_uncut(questions[0]).table)
    return sorted(questions, key=lambda each: columns.index(_uncut(each).text_columns[0]))


def open_question(study: Study, question: str) -> None:
    """Turn to this column. A new one has no run yet, and is cut as the open one is."""
    if question not in questions_of(study):
        question = _uncut(study.contents).column_named(question)
    if question != question_of(study.contents):
        study.change(lambda now: turned_to(now, question), f"Turned to the question “{question}”")


def turned_to(now: Contents, question: str) -> Contents:
    known = {question_of(each): each for each in now.others}
    target = _like(now, known.pop(question) if question in known else _new(now, question))
    left = [replace(now, past=(), future=(), others=())] * bool(now.runs)
    return replace(
        now,
        corpus=target.corpus,
        runs=target.runs,
        current=target.current,
        maps=target.maps,
        answers=target.answers,
        others=(*known.values(), *left),
    )


def other_questions(contents: Contents) -> list[Study]:
    """Each of the others as a study to read from. A change to it is not kept."""
    alike = (_like(contents, each) for each in contents.others)
    return [Study.of(replace(each, name=contents.name)) for each in alike]


def answers_to(question: Contents, more: Corpus) -> Corpus:
    """Rows to be added, with the text of another question."""
    columns = _uncut(question).text_columns
    try:
        named = tuple(map(more.column_named, columns))
    except CedlError as error:
        raise CedlError(
            f"{error} The study has that question too. If nobody answered it, add an empty column."
        ) from error
    return replace(more, text_columns=named, text_is_guessed=False)


def _uncut(contents: Contents) -> Corpus:
    return contents.corpus.whole or contents.corpus


def _new(now: Contents, column: str) -> Contents:
    whole = _uncut(now)
    offered = tuple(dict.fromkeys([*whole.open_questions, *whole.text_columns, column]))
    corpus = replace(whole, open_questions=offered).with_columns(text=column)
    if is_statements(now.corpus):
        corpus = into_statements(corpus)
    return Contents(now.name, into_passages(corpus) if is_passages(now.corpus) else corpus)


def _like(now: Contents, other: Contents) -> Contents:
    """With the choices that hold for the whole survey."""
    corpus, roles = other.corpus, {r: getattr(now.corpus, f"{r}_column") for r in _ROLES}
    roles = {role: name for role, name in roles.items() if name is None or name in corpus.table}
    if any(getattr(corpus, f"{role}_column") != name for role, name in roles.items()):
        whole = corpus.whole and corpus.whole.with_columns(**roles)
        corpus = replace(corpus.with_columns(**roles), whole=whole)
    answers = replace(other.answers, base=now.answers.base, rating=now.answers.rating)
    return replace(other, corpus=corpus, answers=answers)
