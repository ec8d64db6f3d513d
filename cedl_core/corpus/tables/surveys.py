"""Survey exports: several header rows, and one tick column for each option of a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from cedl_core.corpus.tables.cells import (
    JOINER,
    Row,
    count_words,
    figure_columns,
    filled,
    is_figure,
    is_no_answer,
)
from cedl_core.corpus.tables.column_names import is_known, is_question, name_words

_TICKED = {"1", "x", "y", "yes", "true", "checked", "selected", "✓", "✔", "oui", "ja", "sí", "si"}
_UNTICKED = {"", "0", "n", "no", "false", "unchecked", "not selected", "n/a", "-99", "non", "nein"}
_WHOLE_ANSWER = {"Response", "Open-Ended Response"}  # SurveyMonkey, where there is no option
_OPTION_IN_NAME = re.compile(r"(.+?)(?: \[(.+)\]| \(choice=(.+)\)|(?<=\?)(?: - |/)(.+))", re.DOTALL)


@dataclass(frozen=True)
class Column:
    name: str
    wording: str = ""  # the question in full, where the name is only its code
    question: str = ""  # the name of the question, where the column may be one of its options
    option: str = ""
    cells: Sequence[str] = ()
    closed: bool = False  # it holds ticks, or the options that were ticked
    derived: bool = False


def read_headings(
    above: Row, header: Row, below: Sequence[Row], guess: bool
) -> tuple[list[Column], int]:
    """Each column, as yet without cells, and how many of the rows below belong to the header.

    Without `guess`, only rows that Qualtrics itself marks do.
    """
    cells = [filled(row) for row in below]
    if len(cells) > 1 and is_import_row(cells[1]):
        return _coded(header, cells[0]), 2
    if cells and is_import_row(cells[0]):
        return _plain(above, header), 1
    if guess and len(cells) > 1 and _is_wording_row(filled(header), cells[0], cells[1:]):
        return _coded(header, cells[0]), 1
    if guess and len(cells) > 1 and _is_option_row(filled(header), cells[0], cells[1:]):
        return _spanned(header, cells[0]), 1
    return _plain(above, header), 0


def is_import_row(row: dict[int, str]) -> bool:
    return bool(row) and all(re.match(r"\{\W*ImportId", cell) for cell in row.values())


def _is_wording_row(
    header: dict[int, str], row: dict[int, str], below: Sequence[dict[int, str]]
) -> bool:
    """Whether a row words each column's question, as Qualtrics does even for numbers and dates."""
    if not header.keys() <= row.keys() or any(map(is_figure, row.values())):
        return False
    over_figures = {row[place]: header[place] for place in figure_columns(below) & header.keys()}
    if len(over_figures) < 2 or any(map(is_no_answer, over_figures)):
        return False
    # A respondent may give words for numbers too, but not words that name the column.
    return any(
        is_question(cell) or name_words(cell) == name_words(name) or _names_a_field(cell)
        for cell, name in over_figures.items()
    )


def _names_a_field(cell: str) -> bool:
    return is_known(cell) and cell[0].isupper()


def _is_option_row(
    header: dict[int, str], row: dict[int, str], below: Sequence[dict[int, str]]
) -> bool:
    """A row of options or units is blank under the first column, which is otherwise filled."""
    if not row or not header or min(header) in row or any(min(header) not in r for r in below):
        return False
    if not _WHOLE_ANSWER.isdisjoint(row.values()):
        return True
    if any(map(is_figure, row.values())):
        return False
    if row.keys() - header.keys():
        return True
    worded = filter(count_words, row.values())
    return row.keys() <= figure_columns(below) and not any(map(is_no_answer, worded))


def _plain(above: Row, header: Row) -> list[Column]:
    groups = filled(above) if len(filled(above)) > 1 or not filled(above[:1]) else {}
    headings, group = [], ""
    for place, name in enumerate(map(str.strip, header)):
        group = groups.get(place, group)
        if split := _OPTION_IN_NAME.fullmatch(name[:1000]):
            headings.append(Column(name, "", split[1], split[2] or split[3] or split[4]))
        else:
            headings.append(Column(name, "", group, name))
    return headings


def _coded(header: Row, wordings: dict[int, str]) -> list[Column]:
    headings = []
    for place, name in enumerate(map(str.strip, header)):
        wording = wordings.get(place, "")
        code = re.fullmatch(r"(.+)_\d+", name)
        option = re.split(" - " if " - " in wording else "-", wording)[-1].strip()
        headings.append(
            Column(name, wording if wording != name else "", code[1] if code else "", option)
        )
    return headings


def _spanned(header: Row, options: dict[int, str]) -> list[Column]:
    questions = filled(header)
    headings, question = [], ""
    for place in range(max(len(header), max(options) + 1)):
        question = questions.get(place, question)
        option = options.get(place, "")
        spans = place not in questions or (place + 1 in options and place + 1 not in questions)
        if option and spans and option not in _WHOLE_ANSWER:
            headings.append(Column(f"{question} - {option}", "", question, option))
        else:
            headings.append(Column(questions.get(place, "")))
    return headings


def with_joined_ticks(columns: Sequence[Column]) -> list[Column]:
    """After each question's tick columns, add one that lists what was ticked."""
    extended = []
    for question, group in groupby(columns, key=lambda column: column.question):
        members = list(group)
        marked = [replace(m, closed=bool(question) and _holds_ticks(m)) for m in members]
        options = [member for member in marked if member.closed]
        answers = _ticked_options(options) if len(options) > 1 else []
        if any(answers):
            wording = options[0].wording.removesuffix(options[0].option).rstrip(" -")
            joined = Column(question, wording, cells=answers, closed=True, derived=True)
            members = [*marked, joined]
        extended += members
    return extended


def _holds_ticks(column: Column) -> bool:
    option = column.option.casefold()
    marks = {cell.strip().casefold() for cell in set(column.cells)} - _UNTICKED
    is_free_text = re.search(r"specify|\btext\b", option) and not marks
    return not is_free_text and marks <= _TICKED | {option}


def _ticked_options(options: Sequence[Column]) -> list[str]:
    return [JOINER.join(filter(None, row)) for row in zip(*map(_ticked, options), strict=True)]


def _ticked(column: Column) -> list[str]:
    option = column.option
    unticked = _UNTICKED - {option.casefold()}
    return ["" if cell.strip().casefold() in unticked else option for cell in column.cells]
